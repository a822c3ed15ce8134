import type { CommandGroup } from "../../command.ts";

export const setupCommands: CommandGroup = {
  title: "Set up",
  commands: [
    {
      usage: "init",
      summary: "Set up .ralph/, with the project's own checks as gates",
      load: () => import("./init.ts"),
    },
    {
      usage: "config [key]",
      summary: "Show each setting, and the file that it came from",
      load: () => import("./config.ts"),
    },
  ],
};
