import { tryGit } from "@ralph/core/system/git";
import { oneLine } from "@ralph/core/system/text";
import { endTrial } from "../../delivery/trial.ts";
import { warn } from "../../events.ts";
import { isAncestor } from "../../git/refs.ts";
import { unfinishedOperation } from "../../git/repair.ts";
import { differingPaths } from "../../git/status.ts";
import { recoverLane } from "../../iteration/recover.ts";
import { type Site, saveLane } from "../../run/run.ts";
import { withdrawCopies } from "./file-copies.ts";
import { goodTip } from "./good-tip.ts";
import { inWorktree, type WorktreeSite } from "./lane.ts";
import { isManifest, neverPassedGates, prepareWorktree, setUp } from "./prepare.ts";

/** Gets a worktree ready for an iteration, whatever state it was left in. */
export async function refreshWorktree(site: Site): Promise<void> {
  if (!inWorktree(site)) return;
  const { lane, checkout } = site;
  const isNew = lane.worktree.stage === "absent";
  if (!(await prepareWorktree(site))) return;
  await endTrial(site);
  await recoverLane(site);
  if (!lane.work && !isNew) await catchUpWithTarget(site);
  checkout.remember(null);
}

/** The next task may depend on what others have merged since. */
async function catchUpWithTarget(site: WorktreeSite): Promise<void> {
  const { run, lane, emit } = site;
  const { dir, worktree } = lane;
  const redGates = neverPassedGates(run);
  const tip = await goodTip(run.workspace, worktree.target);
  if (tip && !(await isAncestor(dir, tip, "HEAD"))) {
    await withdrawCopies(site);
    const merge = await tryGit(dir, ["merge", "--quiet", "--ff", "--no-edit", "--no-autostash", tip]);
    if (!merge.ok) {
      if (unfinishedOperation(dir) === "merge") await tryGit(dir, ["merge", "--abort"]);
      const why = oneLine(merge.stderr || merge.stdout, 200);
      return warn(emit, `This worktree goes on without the newest commits of ${worktree.target}: ${why}`);
    }
    if ((await differingPaths(dir, "ORIG_HEAD", "HEAD")).some(isManifest)) await setUp(site);
  }
  worktree.redGates = redGates;
  saveLane(site);
}
