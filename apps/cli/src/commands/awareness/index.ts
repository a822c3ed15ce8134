import type { CommandEntry, CommandGroup } from "../../command.ts";

const loops: CommandEntry[] = [
  { usage: "list", aliases: ["$0"], summary: "List loops", load: () => import("./loops/list.ts") },
  { usage: "stop [id]", summary: "Stop a loop and its agent", load: () => import("./loops/stop.ts") },
  { usage: "logs [id]", summary: "Show or follow a loop's events", load: () => import("./loops/logs.ts") },
  { usage: "history [id]", summary: "Show a loop's iterations and merges", load: () => import("./loops/history.ts") },
  { usage: "diff <id>", summary: "Show what a worktree loop changed", load: () => import("./loops/diff.ts") },
  { usage: "attach <id>", summary: "Open a shell in a loop's worktree", load: () => import("./loops/attach.ts") },
  { usage: "merge <id>", summary: "Merge a worktree loop's branch", load: () => import("./loops/merge.ts") },
  { usage: "retry <id>", summary: "Try a merge that needs review again", load: () => import("./loops/retry.ts") },
  { usage: "process", summary: "Merge everything that is queued", load: () => import("./loops/process.ts") },
  {
    usage: "discard <id>",
    summary: "Remove a worktree loop, saving its work",
    load: () => import("./loops/discard.ts"),
  },
  { usage: "prune", summary: "Forget stale loops and vanished projects", load: () => import("./loops/prune.ts") },
];

const projects: CommandEntry[] = [
  { usage: "list", aliases: ["$0"], summary: "List known projects", load: () => import("./projects/list.ts") },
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

export const awarenessCommands: CommandGroup = {
  title: "See and steer every loop",
  commands: [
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
  ],
};
