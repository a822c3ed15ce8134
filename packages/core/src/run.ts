import { EventEmitter, on } from "node:events";
import { BridgeClient } from "./bridge/client.ts";
import type { BridgeEvent } from "./bridge/events.ts";
import { RalphError } from "./errors.ts";
import { messageOf } from "./system/errno.ts";
import { resolveWorkspace } from "./workspace.ts";

export type { BridgeEvent };

export interface RunOptions {
  agent?: string;
  /** Work on this task alone. */
  taskId?: string;
  maxIterations?: number;
  /** A path from the root. */
  listFile?: string;
  /** As for `--config`: files, or settings such as "loop.max_cost_usd=20". */
  config?: readonly string[];
  /** An `AbortSignal`. It stops the run, whose last events still come. */
  signal?: {
    readonly aborted: boolean;
    addEventListener(type: "abort", listener: () => void): void;
    removeEventListener(type: "abort", listener: () => void): void;
  };
  /** What starts Ralph. Default: `["ralph"]`, from PATH. */
  command?: readonly string[];
}

/**
 * Runs a loop in the checkout at `root`, and gives its events. The last is `run_stopped`, also where the run was
 * refused. Leaving the iteration early stops the run and keeps its work, as does the end of this process.
 */
export async function* runLoop(root: string, options: RunOptions = {}): AsyncGenerator<BridgeEvent, void, undefined> {
  const { agent, taskId, maxIterations, listFile, config = [], signal, command = ["ralph"] } = options;
  const inbox = new EventEmitter();
  const arrivals = on(inbox, "news");
  const client = new BridgeClient({
    command,
    commandSetting: 'the option "command"',
    flags: [...config.map((word) => `--config=${word}`), ...(listFile ? [`--prd-file=${listFile}`] : [])],
    cwd: resolveWorkspace(root).root,
    env: process.env,
    onEvent: (event) => inbox.emit("news", event),
    onExit: (why) => inbox.emit("news", why),
  });
  const stop = (): void => void client.close();
  client.request("run", { agent, taskId, maxIterations }).catch((error) => inbox.emit("news", messageOf(error)));
  signal?.addEventListener("abort", stop);
  if (signal?.aborted) stop();
  try {
    for await (const [news] of arrivals as AsyncIterable<[BridgeEvent | string]>) {
      if (typeof news === "string")
        throw new RalphError(news, { hint: "Check the options, and that `ralph --version` works." });
      if (news.type !== "bridge_started") yield news;
      if (news.type === "run_stopped") return;
    }
  } finally {
    signal?.removeEventListener("abort", stop);
    await client.close();
  }
}
