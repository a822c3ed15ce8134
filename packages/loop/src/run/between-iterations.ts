import type { Emit } from "../events.ts";
import { readStatus } from "../git/status.ts";
import { settleOtherTicks } from "../iteration/other-ticks.ts";
import { mayTouchCheckout } from "../journal/locks.ts";
import { guardList } from "../tasks/list-guard.ts";
import { restoreOwnFiles } from "../workplace/inspect.ts";
import { withLog } from "../workplace/workplace.ts";
import { openInPlace } from "./open-lane.ts";
import type { Run } from "./run.ts";

/** Looks after Ralph's files and the task list, and lands what waits to be merged. True where the checkout may have changed. */
export async function maintainCheckout(run: Run, emit: Emit): Promise<boolean> {
  const { workspace, ledger, guards, queue } = run;
  if (!mayTouchCheckout(run)) return false;
  await restoreOwnFiles({ emit }, guards);
  const marks = await guardList(ledger, emit, { leave: [] });
  if (marks.others.length > 0) {
    const { place } = openInPlace(run, { emit });
    const { work } = place.lane;
    const tree = { head: (await readStatus(workspace.root)).head, changes: work?.lastChanges ?? [] };
    await withLog(place, "ticks", (context) => settleOtherTicks(place, context, marks, tree, work));
  }
  return queue.process(emit);
}

/** After merges, so that the user finds the checkout's installed packages in step with its lock files. */
export async function installInCheckout(run: Run): Promise<void> {
  if (mayTouchCheckout(run) && !run.lifetime.signal.aborted) await openInPlace(run).place.prepare();
}
