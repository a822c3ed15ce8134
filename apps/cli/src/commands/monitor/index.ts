import type { CommandGroup } from "../../command.ts";

export const monitorCommands: CommandGroup = {
  title: "Watch in a browser",
  commands: [
    {
      usage: "monitor",
      summary: "Follow the loops on this machine and on your VMs in one page",
      load: () => import("./monitor.ts"),
    },
  ],
};
