import type { CommandGroup } from "../../command.ts";

export const loopCommands: CommandGroup = {
  title: "Run the loop",
  commands: [],
};
