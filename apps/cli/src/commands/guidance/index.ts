import type { CommandGroup } from "../../command.ts";

export const guidanceCommands: CommandGroup = {
  title: "Guide the agent",
  commands: [
    { usage: "scan", summary: "Find what will box the agent in", load: () => import("./scan.ts") },
    { usage: "forbid [text..]", summary: "Tell every iteration what not to do", load: () => import("./forbid.ts") },
    {
      usage: "encourage [text..]",
      summary: "Tell every iteration what is welcome",
      load: () => import("./encourage.ts"),
    },
  ],
};
