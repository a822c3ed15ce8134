import { tryGit } from "@ralph/core/system/git";
import { findObstacle } from "../../delivery/obstacle.ts";
import { copyOfBase } from "../../delivery/pull-request/branches.ts";
import { commitOf } from "../../git/refs.ts";
import { differingPaths, readStatus } from "../../git/status.ts";
import { Lane } from "../../journal/lane.ts";
import { moveSubmodules, noteMovedFiles } from "../../workplace/follow-tree.ts";
import type { Run } from "../run.ts";

/** Fast-forwards the checkout to the forge's branch, unless anything of the user's is in the way. No task depends on it. */
export async function followBase({ workspace, source, primary, loop }: Run, base: string): Promise<void> {
  const { root } = workspace;
  const lane = Lane.inPlace(workspace, source);
  if (!primary || lane.work) return;
  const [status, tip] = await Promise.all([readStatus(root), commitOf(root, `refs/heads/${copyOfBase(base)}`)]);
  if (!tip || !status.head || tip === status.head) return;
  const paths = await differingPaths(root, status.head, tip);
  if (findObstacle(workspace, base, status, paths)) return;
  const merge = ["-c", "core.hooksPath=/dev/null", "merge", "--quiet", "--ff-only", "--no-autostash", tip];
  if (!(await tryGit(root, merge)).ok) return;
  noteMovedFiles(workspace, lane.id, paths);
  await moveSubmodules({ workspace, lane, emit: loop.emit });
}
