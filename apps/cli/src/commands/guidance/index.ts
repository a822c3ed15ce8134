import type { CommandGroup } from "../../command.ts";

export const guidanceCommands: CommandGroup = {
  title: "Guide the agent",
  commands: [],
};
