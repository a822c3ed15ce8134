import type { CommandGroup } from "../../command.ts";

export const setupCommands: CommandGroup = {
  title: "Set up",
  commands: [],
};
