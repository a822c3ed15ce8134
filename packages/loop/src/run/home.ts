import { processQueue } from "../delivery/queue.ts";
import type { Emit } from "../events.ts";
import { readStatus } from "../git/status.ts";
import { tendOwnFiles } from "../iteration/inspect.ts";
import { settleOtherTicks } from "../iteration/other-ticks.ts";
import { mayTouchHome } from "../journal/checkout-lock.ts";
import { guardList } from "../tasks/list-guard.ts";
import type { Run } from "./run.ts";
import { inPlaceLane, onErrand, openSite } from "./site.ts";

/**
 * Between iterations: looks after Ralph's files and the task list, and lands what waits to be merged.
 * True where the checkout may have changed.
 */
export async function tendHome(run: Run, emit: Emit): Promise<boolean> {
  if (!mayTouchHome(run)) return false;
  await tendOwnFiles(run, emit);
  const marks = await guardList(run.ledger, emit, { leave: [] });
  if (marks.others.length > 0) {
    const site = { ...openSite(run, inPlaceLane(run)), emit };
    const changes = site.lane.work?.lastChanges ?? [];
    const status = await readStatus(run.workspace.root);
    await onErrand(site, "ticks", (bench) => settleOtherTicks(bench, marks, { ...status, changes }, site.lane.work));
  }
  return processQueue(run, emit);
}
