import { existsSync } from "node:fs";
import { RalphError } from "@ralph/core/errors";
import { loopBranch } from "@ralph/core/loops/checkouts";
import { appendMergeEvent } from "@ralph/core/merge-queue/queue";
import { dueInstalls } from "@ralph/core/state/journal";
import type { TreeAndHead } from "@ralph/core/state/lane";
import { forgetLane } from "@ralph/core/state/worktree-lanes";
import { listSome, oneLine } from "@ralph/core/system/text";
import { warn } from "../../events.ts";
import { commitOf, isAncestor } from "../../git/refs.ts";
import type { Status } from "../../git/status.ts";
import { branchRef, removeWorktree } from "../../git/worktree.ts";
import { recordedState } from "../../journal/merge-log.ts";
import { remark } from "../../tasks/remarks.ts";
import type { OpenWorktree } from "../worktree.ts";
import { saveIgnoredWork } from "./ignored-work.ts";
import { findLeftovers, saveInnerWork, saveLeftovers } from "./leftovers.ts";
import { isCheckedOut } from "./prepare.ts";
import { isHandedOut, withdrawCopies } from "./shared-files.ts";
import type { Spares } from "./spares.ts";

/** Removes the lane and its branch, unless it has a task in hand or unmerged commits. Its worktree goes too, or becomes a spare. */
export async function removeIfUnused(place: OpenWorktree): Promise<boolean> {
  const { workspace, lane, spares } = place;
  const { root } = workspace;
  const { queue, passed, target, job } = lane.worktree;
  if (lane.work || job || queue || passed.length > 0) return false;

  let safe = lane.state.phase === "landed" ? lane.state.checked : null;
  if (!safe) {
    const tip = await commitOf(root, branchRef(lane));
    if (tip && !(await isAncestor(root, tip, `refs/heads/${target}`))) return false;
    safe = { tree: "HEAD", head: tip ?? "" };
  }
  const reasonToStay = await saveWhatIsLeft(place, safe);
  if (reasonToStay) {
    warn(place.emit, `Kept the worktree ${lane.dir}: ${reasonToStay}.`);
  } else {
    if (spares?.mayKeep(lane)) await spares.keep(lane);
    // Noted first, so that a half-deleted worktree is never taken for somebody's work.
    lane.note({ stage: "absent" });
    const left = await removeWorktree(root, lane);
    if (left) await remarkOnRemains(place, left);
  }
  forgetLane(workspace, lane.id);
  return true;
}

/** Makes a spare of the worktree of a lane whose work is all on its branch. The lane stays. */
export async function giveUpWorktree(place: OpenWorktree): Promise<void> {
  const { workspace, lane, checkout, spares } = place;
  if (lane.state.phase !== "idle" || !spares?.mayKeep(lane) || !isCheckedOut(place)) return;
  // Right after a commit this is known already. The copies in it are about to be withdrawn.
  const status = await checkout.status();
  const known = { ...status, entries: status.entries.filter(({ path }) => !isHandedOut(place, path)) };
  const head = status.branch === loopBranch(lane.id) ? status.head : await commitOf(workspace.root, branchRef(lane));
  if (!head || (await saveWhatIsLeft(place, { tree: "HEAD", head }, known))) return;
  await spares.keep(lane);
  dueInstalls.remove(workspace, lane.id);
}

export async function removeSpares(teller: Teller, spares: Spares): Promise<void> {
  for (const left of await spares.removeAll()) await remarkOnRemains(teller, left);
}

type Teller = Pick<OpenWorktree, "ledger" | "emit">;

const remarkOnRemains = (teller: Teller, folder: string): Promise<void> =>
  remark(teller, `${folder} is what is left of a worktree: Ralph may not delete its files. Remove it as their owner.`);

/** Gives why the folder has to stay, if it does. */
async function saveWhatIsLeft(place: OpenWorktree, safe: TreeAndHead, known?: Status): Promise<string | null> {
  const { lane } = place;
  if (!isCheckedOut(place)) {
    return lane.worktree.stage !== "absent" && existsSync(lane.dir) ? "git no longer knows it" : null;
  }
  await withdrawCopies(place);
  const { changed, untracked, ignored, repositories, hasCommits } = await findLeftovers(lane, safe, known);
  if (repositories.length > 0) return `it holds a repository of its own (${listSome(repositories)})`;
  const paths = [...changed, ...untracked];
  if (paths.length > 0 || hasCommits) await saveLeftovers(place, paths);
  await saveIgnoredWork(place, ignored);
  return saveInnerWork(place).then(
    () => null,
    (error: unknown) => {
      if (error instanceof RalphError)
        return `the work in a repository inside it could not be saved (${oneLine(error.message)})`;
      throw error;
    },
  );
}

/** Someone has deleted or renamed the lane's branch. Its tasks are open again, and its folder is theirs. */
export function forgetBranchlessLane({ workspace, lane, emit }: OpenWorktree): void {
  const reason = `the branch ralph/${lane.id} is gone`;
  const state = recordedState(workspace, lane.id);
  if (state && state !== "merged" && state !== "discarded") {
    appendMergeEvent(workspace.projectRoot, lane.id, { type: "discarded", reason });
    warn(emit, `Took ${lane.id} off the merge queue: ${reason}.`);
  }
  forgetLane(workspace, lane.id);
}
