import type { CommandGroup } from "../../command.ts";

export const editorCommands: CommandGroup = {
  title: "Editors and shells",
  commands: [{ usage: "bridge", summary: "Serve an editor over JSON-RPC on stdio", load: () => import("./bridge.ts") }],
};
