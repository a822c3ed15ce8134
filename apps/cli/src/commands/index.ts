import type { CommandGroup } from "../command.ts";
import { awarenessCommands } from "./awareness/index.ts";
import { editorCommands } from "./editor/index.ts";
import { guidanceCommands } from "./guidance/index.ts";
import { loopCommands } from "./loop/index.ts";
import { monitorCommands } from "./monitor/index.ts";
import { recoveryCommands } from "./recovery/index.ts";
import { setupCommands } from "./setup/index.ts";
import { tasksCommands } from "./tasks/index.ts";

export const COMMAND_GROUPS: CommandGroup[] = [
  setupCommands,
  loopCommands,
  tasksCommands,
  awarenessCommands,
  monitorCommands,
  guidanceCommands,
  recoveryCommands,
  editorCommands,
];
