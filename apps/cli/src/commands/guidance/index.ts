import type { CommandEntry, CommandGroup } from "../../command.ts";

function listCommands(list: "forbidden" | "encouraged"): CommandEntry[] {
  const load = (name: "addCommand" | "listCommand" | "removeCommand") => async () => ({
    command: (await import("./guidance-lists.ts"))[name](list),
  });
  return [
    {
      usage: "add [text..]",
      aliases: ["$0"],
      summary: "Add an item (the word add is optional)",
      load: load("addCommand"),
    },
    { usage: "list", aliases: ["ls"], summary: "Show the items", load: load("listCommand") },
    {
      usage: "remove [item..]",
      aliases: ["rm"],
      summary: "Remove an item, by text or number",
      load: load("removeCommand"),
    },
  ];
}

export const guidanceCommands: CommandGroup = {
  title: "Guide the agent",
  commands: [
    { usage: "scan", summary: "Find what will box the agent in", load: () => import("./scan.ts") },
    { usage: "forbid", summary: "Tell every iteration what not to do", subcommands: listCommands("forbidden") },
    { usage: "encourage", summary: "Tell every iteration what is welcome", subcommands: listCommands("encouraged") },
  ],
};
