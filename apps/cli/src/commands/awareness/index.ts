import type { CommandGroup } from "../../command.ts";

export const awarenessCommands: CommandGroup = {
  title: "See and steer every loop",
  commands: [],
};
