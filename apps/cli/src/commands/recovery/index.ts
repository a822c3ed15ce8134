import type { CommandGroup } from "../../command.ts";

export const recoveryCommands: CommandGroup = {
  title: "Go back",
  commands: [],
};
