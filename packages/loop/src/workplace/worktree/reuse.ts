import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { loopBranch } from "@ralph/core/loops/checkouts";
import { fileStamp, namesIn, statsOf } from "@ralph/core/system/files";
import { git, splitNul, tryGit } from "@ralph/core/system/git";
import { joinNul } from "@ralph/core/system/git-snapshot";
import { removeFolder } from "@ralph/core/system/remove-folder";
import { submodulesOf } from "@ralph/core/system/submodules";
import { hasHook } from "../../git/commit.ts";
import { foldersAbove } from "../../git/obstacles.ts";
import { gitDirOf } from "../../git/repair.ts";
import { differingPaths } from "../../git/status.ts";
import { relinkWorktree } from "../../git/worktree.ts";
import { isManifest } from "../follow-tree.ts";
import type { OpenWorktree } from "../worktree.ts";
import { intactPaths, type SetUpRecord } from "./set-up-record.ts";

/**
 * Clears a spare worktree of its last task, and checks out the lane's branch, which is made at `start` if one is
 * given. The lane is then `ready`, unless the set-up is due again. False where it has to be made anew after all.
 */
export async function reuseWorktree(place: OpenWorktree, start: string | null): Promise<boolean> {
  const { workspace, lane, spares } = place;
  const { dir } = lane;
  if (!relinkWorktree(workspace.root, dir)) return false;
  const setUp = spares?.setUps.get(dir);
  // As after `git sparse-checkout`, which no checkout undoes.
  if ((statsOf(join(gitDirOf(dir), "config.worktree"))?.mtimeMs ?? 0) > (setUp?.endedMs ?? 0)) return false;

  const intact = setUp ? (await intactPaths(dir, setUp)).filter((path) => !isOutdatedCopy(place, path, setUp)) : [];
  const kept = await removeUntracked(dir, intact);
  const submodules = await emptySubmodules(place);
  if (!kept || submodules === null) return false;
  const branch = loopBranch(lane.id);
  const where = start ? ["--no-track", "-b", branch, start] : [branch];
  if (!(await tryGit(dir, ["checkout", "--quiet", "--force", ...where, "--"])).ok) return false;

  const isReady = setUp?.prints.size === kept.length && submodules === 0 && (await fitsLockFiles(place, setUp));
  const paths = kept.map((path) => (statsOf(join(dir, path))?.isDirectory() ? `${path}/` : path));
  const setupFiles = Object.fromEntries(paths.map((path) => [path, fileStamp(join(dir, path))]));
  lane.note({ stage: isReady ? "ready" : "checked_out", setupFiles });
  if (isReady && start) await foretellStatus(place, start, paths);
  return true;
}

/** Spares the task's baseline a look at every file, where nothing but ignored `paths` can lie beside the commit. */
async function foretellStatus({ lane, checkout }: OpenWorktree, head: string, paths: string[]): Promise<void> {
  if (head.startsWith("refs/") || (await hasHook(lane.dir, "post-checkout"))) return;
  const check = ["check-ignore", "--no-index", "-z", "--stdin"];
  const ignored = paths.length > 0 ? splitNul((await tryGit(lane.dir, check, { stdin: joinNul(paths) })).stdout) : [];
  if (ignored.length < paths.length) return;
  checkout.remember({
    head,
    branch: loopBranch(lane.id),
    entries: [],
    ignored,
    nested: [],
    readAtMs: performance.now(),
  });
}

/** The user has edited a file such as .env since it was copied. */
function isOutdatedCopy({ workspace }: OpenWorktree, path: string, { endedMs }: SetUpRecord): boolean {
  const original = statsOf(join(workspace.root, path));
  return Boolean(original?.isFile() && original.mtimeMs > endedMs);
}

async function fitsLockFiles({ config, lane }: OpenWorktree, { commit }: SetUpRecord): Promise<boolean> {
  if (!config.parallel.setup_command?.trim()) return true;
  return commit !== null && !(await differingPaths(lane.dir, commit, "HEAD")).some(isManifest);
}

/** Removes all that git does not track, ignored or not, but for `wanted`. Gives those of them that it found; null where something would not go. */
async function removeUntracked(dir: string, wanted: readonly string[]): Promise<string[] | null> {
  const [keep, onTheWay] = [new Set(wanted), new Set(wanted.flatMap(foldersAbove))];
  const paths = splitNul(await git(dir, ["ls-files", "-z", "--others", "--directory"]));
  const kept: string[] = [];
  // The list grows as folders are opened.
  for (const listed of paths) {
    const path = listed.replace(/\/$/, "");
    if (keep.has(path)) kept.push(path);
    else if (onTheWay.has(path) && statsOf(join(dir, path))?.isDirectory())
      paths.push(...namesIn(join(dir, path)).map((name) => `${path}/${name}`));
    else if (!(await removeFolder(join(dir, path)))) return null;
  }
  return kept;
}

/** They have branches, stashes and ignored files of their own, so they are cloned again. Gives how many there are. */
async function emptySubmodules({ workspace, lane }: OpenWorktree): Promise<number | null> {
  const submodules = await submodulesOf(lane.dir, workspace);
  for (const { dir } of submodules) {
    if (!(await removeFolder(dir))) return null;
    mkdirSync(dir, { recursive: true });
  }
  return (await removeFolder(join(gitDirOf(lane.dir), "modules"))) ? submodules.length : null;
}
