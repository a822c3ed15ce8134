import type { CommandGroup } from "../../command.ts";

export const editorCommands: CommandGroup = {
  title: "Editors and shells",
  commands: [],
};
