import type { Config } from "@ralph/core/config/schema";
import type { Loop } from "@ralph/core/loops/list";
import { readLiveStatus } from "@ralph/core/loops/live-status";
import { runningLoops } from "@ralph/core/loops/registry";
import { NoTaskListError } from "@ralph/core/state/status";
import { type ListStatus, listStatus } from "@ralph/core/task-list/suggest";
import type { Context } from "../context.ts";
import { NO_STATUS } from "../views/status.ts";
import { type ListArgs, projectLedger } from "./ledger.ts";

export function statusOrEmpty(context: Context, args: ListArgs, config: Config): ListStatus {
  try {
    return listStatus(projectLedger(context, args, config), config);
  } catch (error) {
    if (error instanceof NoTaskListError) return NO_STATUS;
    throw error;
  }
}

/** The project's running loops, each with what it is doing. */
export function loopsAtWork({ workspace }: Context): Pick<Loop, "id" | "live">[] {
  const { projectRoot } = workspace();
  return runningLoops(projectRoot).map(({ id }) => ({ id, live: readLiveStatus(projectRoot, id) }));
}
