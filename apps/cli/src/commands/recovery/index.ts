import type { CommandGroup } from "../../command.ts";

export const recoveryCommands: CommandGroup = {
  title: "Come back, and go back",
  commands: [
    {
      usage: "unblock <task>",
      summary: "Reopen a blocked task, with its saved work if wanted",
      load: () => import("./unblock.ts"),
    },
  ],
};
