import { unlessMissing } from "@ralph/core/system/errno";
import { resolveWorkspace } from "@ralph/core/workspace";
import { reap } from "@ralph/loop/run/watchdog";
import { defineCommand } from "../../command.ts";

const required = { type: "string", demandOption: true } as const;

export const command = defineCommand({
  options: (parser) => parser.positional("root", required).positional("loop", required).positional("tag", required),
  run: ({ root, loop, tag }) =>
    reap(
      unlessMissing(() => resolveWorkspace(root)),
      loop,
      tag,
    ),
});
