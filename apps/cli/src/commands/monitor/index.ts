import type { CommandGroup } from "../../command.ts";

export const monitorCommands: CommandGroup = {
  title: "Watch in a browser",
  commands: [],
};
