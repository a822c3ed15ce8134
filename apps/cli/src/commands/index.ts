// Every command, in the order of the help.
import type { CommandEntry } from "../command.ts";

const task: CommandEntry[] = [
  { usage: "list", isDefault: true, aliases: ["ls"], summary: "List the tasks", load: () => import("./task/list.ts") },
  {
    usage: "add [text..]",
    summary: "Add a task at the end of the list",
    restates: true,
    load: () => import("./task/add.ts"),
  },
  {
    usage: "edit <task>",
    summary: "Correct a task, also during a run",
    restates: true,
    load: () => import("./task/edit.ts"),
  },
  {
    usage: "done <task> [text..]",
    summary: "Mark a task as done, on your word",
    restates: true,
    load: () => import("./task/done.ts"),
  },
  {
    usage: "remove <task>",
    aliases: ["rm"],
    summary: "Take a task off the list",
    restates: true,
    load: () => import("./task/remove.ts"),
  },
  { usage: "templates", summary: "List the templates for new tasks", load: () => import("./task/templates.ts") },
];

const loops: CommandEntry[] = [
  { usage: "list", isDefault: true, summary: "List loops", load: () => import("./loops/list.ts") },
  { usage: "stop [id]", summary: "Stop a loop and its agent", restates: true, load: () => import("./loops/stop.ts") },
  { usage: "logs [id]", summary: "Show or follow a loop's events", load: () => import("./loops/logs.ts") },
  { usage: "history [id]", summary: "Show a loop's iterations and merges", load: () => import("./loops/history.ts") },
  { usage: "diff <id>", summary: "Show what a worktree loop changed", load: () => import("./loops/diff.ts") },
  { usage: "attach <id>", summary: "Open a shell in a loop's worktree", load: () => import("./loops/attach.ts") },
  {
    usage: "merge <id>",
    summary: "Merge a worktree loop's branch",
    restates: true,
    load: () => import("./loops/merge.ts"),
  },
  {
    usage: "retry <id>",
    summary: "Try a merge again that waits or needs review",
    restates: true,
    load: () => import("./loops/retry.ts"),
  },
  {
    usage: "process",
    summary: "Merge everything that is queued",
    restates: true,
    load: () => import("./loops/process.ts"),
  },
  {
    usage: "discard <id>",
    summary: "Remove a worktree loop, saving its work",
    restates: true,
    load: () => import("./loops/discard.ts"),
  },
  {
    usage: "prune",
    summary: "Forget stale loops and vanished projects",
    restates: true,
    load: () => import("./loops/prune.ts"),
  },
];

const projects: CommandEntry[] = [
  { usage: "list", isDefault: true, summary: "List known projects", load: () => import("./projects/list.ts") },
  { usage: "add [path]", summary: "Make a project known", load: () => import("./projects/add.ts") },
  {
    usage: "remove <project>",
    summary: "Forget a project; its files stay",
    load: () => import("./projects/remove.ts"),
  },
];

const memory: CommandEntry[] = [
  { usage: "add [content]", summary: "Store a memory", load: () => import("./memory/add.ts") },
  { usage: "list", summary: "List memories", load: () => import("./memory/list.ts") },
  { usage: "search [query]", summary: "Find memories by text or tag", load: () => import("./memory/search.ts") },
  { usage: "show <id>", summary: "Show one memory in full", load: () => import("./memory/show.ts") },
  { usage: "delete <id>", summary: "Delete a memory", load: () => import("./memory/delete.ts") },
  { usage: "prime", summary: "Print memories as a prompt gets them", load: () => import("./memory/prime.ts") },
  { usage: "init", summary: "Make an empty memories file", load: () => import("./memory/init.ts") },
];

export const COMMANDS: CommandEntry[] = [
  // Set up
  {
    usage: "init",
    summary: "Set up .ralph/, with the project's own checks as gates",
    load: () => import("./init.ts"),
  },
  {
    usage: "config [key]",
    summary: "Show each setting, and the file that it came from",
    restates: true,
    load: () => import("./config.ts"),
  },

  // Run the loop
  {
    usage: "run",
    summary: "Work through the task list, or a prompt, until it is done",
    load: () => import("./run.ts"),
  },
  { usage: "step", summary: "Run one iteration", load: () => import("./step.ts") },
  {
    usage: "status [task]",
    summary: "Show progress, what is running, and what is blocked",
    load: () => import("./status.ts"),
  },
  { usage: "demo", summary: "Watch a whole run in a scratch repository", load: () => import("./demo.ts") },
  {
    usage: "__demo-agent",
    summary: "The demo's scripted agent",
    hidden: true,
    load: () => import("../demo/scripted-agent.ts"),
  },
  {
    usage: "__reap",
    summary: "End what a killed run left",
    hidden: true,
    load: () => import("./reap.ts"),
  },

  // Work on the task list
  {
    usage: "plan [description..]",
    summary: "Have the agent turn a description, or the specs, into tasks",
    restates: true,
    load: () => import("./plan.ts"),
  },
  { usage: "task", aliases: ["tasks"], summary: "List, add, edit, finish and remove tasks", subcommands: task },

  // See and steer every loop
  { usage: "loops", summary: "List, follow and stop loops, in any project", subcommands: loops },
  { usage: "projects", summary: "List, add and remove known projects", subcommands: projects },
  { usage: "events", summary: "Show what loops and agents reported", load: () => import("./events.ts") },
  {
    usage: "emit <topic> [payload]",
    summary: "Send an event or guidance to a loop",
    load: () => import("./emit.ts"),
  },
  {
    usage: "tools",
    summary: "Tools for agents: memories",
    subcommands: [{ usage: "memory", summary: "Notes that outlast an iteration", subcommands: memory }],
  },
  { usage: "clean", summary: "Remove scratch files, old logs and archives", load: () => import("./clean.ts") },
  { usage: "worker", summary: "Do tasks for runs on other machines", load: () => import("./worker.ts") },

  // Watch in a browser
  {
    usage: "monitor",
    summary: "Follow the loops on this machine and on your VMs in one page",
    load: () => import("./monitor.ts"),
  },

  // Guide the agent
  { usage: "scan", summary: "Find what will box the agent in", load: () => import("./scan.ts") },
  { usage: "forbid [text..]", summary: "Tell every iteration what not to do", load: () => import("./forbid.ts") },
  {
    usage: "encourage [text..]",
    summary: "Tell every iteration what is welcome",
    load: () => import("./encourage.ts"),
  },

  // Come back, and go back
  {
    usage: "report",
    summary: "Show what was done, what is blocked, and what to do next",
    restates: true,
    load: () => import("./report.ts"),
  },
  {
    usage: "answer <task> [text..]",
    summary: "Answer a blocked task's question, and let it go on",
    restates: true,
    load: () => import("./answer.ts"),
  },
  {
    usage: "unblock <task>",
    summary: "Reopen a blocked task, with its saved work if wanted",
    restates: true,
    load: () => import("./unblock.ts"),
  },
  {
    usage: "snapshot [name]",
    summary: "Record the project as it is, or list the snapshots",
    load: () => import("./snapshot.ts"),
  },
  {
    usage: "rollback <name>",
    summary: "Return to a snapshot; this too can be undone",
    restates: true,
    load: () => import("./rollback.ts"),
  },
  {
    usage: "diagnose",
    aliases: ["doctor"],
    summary: "Find what would trouble a run, with remedies",
    load: () => import("./diagnose.ts"),
  },

  // Editors and shells
  {
    usage: "completion <shell>",
    summary: "Print the completion script for bash, zsh or fish",
    load: () => import("./completion.ts"),
  },
  {
    usage: "schema [file]",
    summary: "Have an editor complete the config files",
    load: () => import("./schema.ts"),
  },
  {
    usage: "bridge",
    summary: "Serve an editor over JSON-RPC on stdio",
    restates: true,
    load: () => import("./bridge.ts"),
  },
  {
    usage: "mcp",
    summary: "Let an assistant see and steer loops, as an MCP server on stdio",
    load: () => import("./mcp.ts"),
  },
];
