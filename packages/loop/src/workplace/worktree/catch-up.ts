import { gateCommands } from "@ralph/core/config/gates";
import { tryGit } from "@ralph/core/system/git";
import { oneLine } from "@ralph/core/system/text";
import { warn } from "../../events.ts";
import { isAncestor } from "../../git/refs.ts";
import { unfinishedOperation } from "../../git/repair.ts";
import { differingPaths } from "../../git/status.ts";
import { neverPassedGates } from "../../tasks/entries.ts";
import { moveSubmodules, noteMovedFiles } from "../follow-tree.ts";
import type { Worktree } from "../worktree.ts";
import { goodTip } from "./good-tip.ts";
import { withdrawCopies } from "./shared-files.ts";

/** The next task may depend on what others have merged since. */
export async function catchUpWithTarget(place: Worktree): Promise<void> {
  const { workspace, config, lane, ledger, emit } = place;
  const { dir, worktree } = lane;
  const redGates = neverPassedGates(ledger, gateCommands(config));
  const tip = await goodTip(workspace, worktree.target);
  if (tip && !(await isAncestor(dir, tip, "HEAD"))) {
    await withdrawCopies(place);
    const merge = await tryGit(dir, ["merge", "--quiet", "--ff", "--no-edit", "--no-autostash", tip]);
    if (!merge.ok) {
      if (unfinishedOperation(dir) === "merge") await tryGit(dir, ["merge", "--abort"]);
      const why = oneLine(merge.stderr || merge.stdout, 200);
      return warn(emit, `This worktree goes on without the newest commits of ${worktree.target}: ${why}`);
    }
    noteMovedFiles(workspace, lane.id, await differingPaths(dir, "ORIG_HEAD", "HEAD"));
    await moveSubmodules(place);
  }
  lane.note({ redGates });
}
