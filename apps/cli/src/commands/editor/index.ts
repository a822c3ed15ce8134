import type { CommandGroup } from "../../command.ts";

export const editorCommands: CommandGroup = {
  title: "Editors and shells",
  commands: [
    {
      usage: "completion <shell>",
      summary: "Print the completion script for bash, zsh or fish",
      load: () => import("./completion.ts"),
    },
    { usage: "schema [file]", summary: "Have an editor complete the config files", load: () => import("./schema.ts") },
    { usage: "bridge", summary: "Serve an editor over JSON-RPC on stdio", load: () => import("./bridge.ts") },
  ],
};
