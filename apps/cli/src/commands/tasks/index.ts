import type { CommandGroup } from "../../command.ts";

export const tasksCommands: CommandGroup = {
  title: "Work on the task list",
  commands: [],
};
