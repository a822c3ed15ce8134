import { existsSync } from "node:fs";
import { RalphError } from "@ralph/core/errors";
import type { Attempt, Work } from "@ralph/core/state/lane";
import { passedKeys } from "@ralph/core/state/lane";
import type { Task } from "@ralph/core/task-list/task";
import { isAncestor } from "../git/refs.ts";
import { unmarkBare } from "../git/repair.ts";
import { readStatus, untrackedIn } from "../git/status.ts";
import { relinkWorktree } from "../git/worktree.ts";
import { recordQueued } from "../journal/merge-log.ts";
import type { WorktreeLane } from "../journal/worktree-lane.ts";
import { findEntry } from "../tasks/entries.ts";
import { findMovedList } from "../tasks/list-guard.ts";
import { commitClaim, tidyCommits } from "./commit.ts";
import { findSealedCommit, sortOutLeftovers } from "./cut-off.ts";
import { installIfDue } from "./follow-tree.ts";
import { inspectCheckout } from "./inspect.ts";
import { noteHiddenFiles } from "./permissions.ts";
import { setAside } from "./set-aside.ts";
import type { Guards, Inspection, Launcher, OpenLane, Workplace } from "./workplace.ts";
import { catchUpWithTarget } from "./worktree/catch-up.ts";
import { endMerge } from "./worktree/end-merge.ts";
import { goodTip } from "./worktree/good-tip.ts";
import { isCheckedOut, prepareWorktree, setUp } from "./worktree/prepare.ts";
import { removeIfUnused } from "./worktree/remove.ts";
import { collectCopies, handOutCopies, listCopyIn, removeLinksToCopies } from "./worktree/shared-files.ts";
import type { Spares } from "./worktree/spares.ts";

export interface OpenWorktree extends OpenLane<WorktreeLane> {
  /** Without them, a worktree is made for each lane and removed with it. */
  spares?: Spares;
}

export type Worktree = Workplace & OpenWorktree;

/** A git worktree on a branch of its own. It gets copies of Ralph's files, and its commits hold none of them. */
export function inWorktree(open: OpenWorktree, guards: Guards, launcher: Launcher): Worktree {
  const { workspace, lane, checkout, ledger } = open;
  /** The lane's task, as the agent's copy of the list has it. */
  let taskInCopy: Task | null = null;

  async function prepare(): Promise<boolean> {
    const isNew = lane.worktree.stage === "absent";
    if (!(await prepareWorktree(place))) return false;
    await endMerge(open);
    if (!lane.work && !isNew) await catchUpWithTarget(place);
    await installIfDue(place, () => setUp(place));
    if (!isNew) checkout.remember(null);
    return true;
  }

  async function inspect(work: Work, attempt: Attempt): Promise<Inspection> {
    await unmarkBare(workspace, open.emit);
    removeLinksToCopies(open, attempt.startedMs);
    if (relinkWorktree(workspace.root, lane.dir)) return inspectCheckout({ ...open, guards }, work, attempt);
    const hint = "Run again: it is made anew from its branch.";
    throw new RalphError(`The worktree ${lane.dir} was removed during the iteration.`, { hint });
  }

  /** They were red when it began, and the work that fixes them may have been merged since. They count at the merge. */
  async function excusedGates(): Promise<string[]> {
    const { redGates, target } = lane.worktree;
    const tip = redGates.length > 0 && (await goodTip(workspace, target));
    return tip && !(await isAncestor(lane.dir, tip, "HEAD")) ? redGates : [];
  }

  async function leave(): Promise<void> {
    // Whoever merges the lane writes to it too, and may have removed it.
    if (!lane.reload()) return;
    const { work } = lane;
    // Nobody will take up a task that was meanwhile finished, blocked or removed by hand.
    const isUnwanted = work && !lane.attempt && findEntry(ledger, work.key)?.task.status !== "open";
    if (isUnwanted && isCheckedOut(open)) await setAside(open, work, null);
    if (lane.worktree.job && findEntry(ledger, lane.record.holds)?.task.status !== "open") lane.finishTask();
    if (await removeIfUnused(open)) return;
    if (lane.worktree.queue?.status === "manual") recordQueued(workspace, lane);
    lane.release();
  }

  const place: Worktree = {
    ...open,
    launcher,
    get taskFile() {
      return listCopyIn(open);
    },
    prepare,
    async beforeAgent() {
      taskInCopy = await handOutCopies(open);
      return noteHiddenFiles({ ...open, guards });
    },
    inspect,
    readMarks(work, { survey }) {
      const isGone = !existsSync(place.taskFile ?? lane.dir);
      if (isGone)
        work.listMovedTo = findMovedList(ledger, [work.key, ...passedKeys(lane.record)], lane.dir, survey.changes);
      return collectCopies(open, taskInCopy);
    },
    excusedGates,
    async commit(claim, context) {
      const result = await commitClaim(place, claim, context, { isWanted: () => false, writtenSince: [] });
      await unmarkBare(workspace, open.emit);
      if ("status" in result) {
        lane.note({ litter: untrackedIn(result.status) });
        checkout.remember(result.status);
      }
      return result;
    },
    async withdrawClaim(work) {
      if (work.lastHead !== work.baseline.head) await tidyCommits(checkout, work, () => false);
    },
    setAside: (work, failure) => setAside(open, work, failure),
    async findCommit(work, attempt, seal) {
      const found = await findSealedCommit(checkout, work, attempt, seal);
      if (found) lane.note({ litter: untrackedIn(await readStatus(lane.dir)) });
      return found;
    },
    sortOutLeftovers: (work, attempt) => sortOutLeftovers(place, work, attempt),
    leave,
  };
  return place;
}
