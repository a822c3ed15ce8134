import type { CommandEntry, CommandGroup } from "../../command.ts";

const task: CommandEntry[] = [
  { usage: "list", aliases: ["$0", "ls"], summary: "List the tasks", load: () => import("./list.ts") },
  { usage: "add [text..]", summary: "Add a task at the end of the list", load: () => import("./add.ts") },
  { usage: "done <task>", summary: "Mark a task as done, on your word", load: () => import("./done.ts") },
  { usage: "remove <task>", aliases: ["rm"], summary: "Take a task off the list", load: () => import("./remove.ts") },
  { usage: "templates", summary: "List the templates for new tasks", load: () => import("./templates.ts") },
];

export const tasksCommands: CommandGroup = {
  title: "Work on the task list",
  commands: [
    {
      usage: "plan [description..]",
      summary: "Have the agent turn a description, or the specs, into tasks",
      load: () => import("./plan.ts"),
    },
    { usage: "task", aliases: ["tasks"], summary: "List, add, finish and remove tasks", subcommands: task },
  ],
};
