import type { CommandGroup } from "../../command.ts";

export const loopCommands: CommandGroup = {
  title: "Run the loop",
  commands: [
    {
      usage: "run",
      summary: "Work through the task list, or a prompt, until it is done",
      load: () => import("./run.ts"),
    },
    { usage: "step", summary: "Run one iteration", load: () => import("./step.ts") },
    {
      usage: "status [task]",
      summary: "Show progress, what is running, and what is blocked",
      load: () => import("./status.ts"),
    },
    { usage: "demo", summary: "Watch a whole run in a scratch repository", load: () => import("./demo.ts") },
    {
      usage: "__demo-agent",
      summary: "The demo's scripted agent",
      hidden: true,
      load: () => import("../../demo/scripted-agent.ts"),
    },
    {
      usage: "__reap",
      summary: "End what a killed run left",
      hidden: true,
      load: () => import("./reap.ts"),
    },
  ],
};
