import type { CommandGroup } from "../../command.ts";

export const recoveryCommands: CommandGroup = {
  title: "Come back, and go back",
  commands: [
    {
      usage: "report",
      summary: "Show what was done, what is blocked, and what to do next",
      load: () => import("./report.ts"),
    },
    {
      usage: "unblock <task>",
      summary: "Reopen a blocked task, with its saved work if wanted",
      load: () => import("./unblock.ts"),
    },
    {
      usage: "snapshot [name]",
      summary: "Record the project as it is, or list the snapshots",
      load: () => import("./snapshot.ts"),
    },
    {
      usage: "rollback <name>",
      summary: "Return to a snapshot; this too can be undone",
      load: () => import("./rollback.ts"),
    },
    {
      usage: "diagnose",
      aliases: ["doctor"],
      summary: "Find what would trouble a run, with remedies",
      load: () => import("./diagnose.ts"),
    },
  ],
};
