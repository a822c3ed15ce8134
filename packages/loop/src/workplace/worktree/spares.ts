import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { shortHash } from "@ralph/core/state/entries";
import { isOwned, lanes, spareWorktrees } from "@ralph/core/state/journal";
import { git } from "@ralph/core/system/git";
import { insideRoot } from "@ralph/core/system/paths";
import { isSameProcess, ownIdentity } from "@ralph/core/system/process-identity";
import type { Workspace } from "@ralph/core/workspace";
import { unfinishedOperation } from "../../git/repair.ts";
import { deleteWorktree, worktreesInside } from "../../git/worktree.ts";
import type { WorktreeLane } from "../../journal/worktree-lane.ts";
import type { Project } from "../../project.ts";
import type { SetUpRecord } from "./set-up-record.ts";

/**
 * The worktrees that a run's tasks have finished with, for its next tasks and for the queue's checks. Each keeps
 * its path and its index, because installed packages hold absolute paths, and a set-up may have used the index.
 */
export class Spares {
  /** By folder, for the worktrees that this run has set up. */
  readonly setUps = new Map<string, SetUpRecord>();
  readonly #workspace: Workspace;
  readonly #folder: string;
  readonly #free: { id: string; dir: string; index?: number }[] = [];
  /** The lanes that have been given one, which still has the last task's files. */
  readonly #borrowers = new Set<string>();

  constructor({ workspace, config }: Project) {
    this.#workspace = workspace;
    this.#folder = resolve(workspace.root, config.parallel.worktree_root);
  }

  /** Only a worker's worktree is used again. A loop's is named after that loop. */
  covers({ dir }: WorktreeLane): boolean {
    return dirname(dir) === this.#folder;
  }

  mayKeep(lane: WorktreeLane): boolean {
    if (!this.covers(lane) || lane.worktree.stage !== "ready" || !existsSync(join(lane.dir, ".git"))) return false;
    const isMidway = (unfinishedOperation(lane.dir) ?? "merge") !== "merge";
    return !isMidway && worktreesInside(this.#workspace.root, lane.dir).length === 0;
  }

  /** Takes the lane's worktree, and leaves it its branch. The caller has saved whatever is in the folder alone. */
  async keep(lane: WorktreeLane): Promise<void> {
    const workspace = this.#workspace;
    const { dir } = lane;
    const { index } = lane.worktree;
    const [id, path] = [shortHash(dir), insideRoot(workspace.root, dir) ?? dir];
    // At every moment the lane, this record or both name the folder, so that no crash can strand it.
    spareWorktrees.put(workspace, { id, path, index, owner: ownIdentity() });
    const next = join(this.#folder, lane.id);
    lane.changeFolder(existsSync(next) ? `${next}-${Date.now()}` : next);
    await git(dir, ["update-ref", "--no-deref", "HEAD", "HEAD"]);
    this.#free.push({ id, dir, index });
  }

  /** Gives a spare to a lane that has no worktree. False where that does not apply, or there is none. */
  lend(lane: WorktreeLane): boolean {
    const spare = lane.worktree.stage === "absent" && !existsSync(lane.dir) && this.#free.pop();
    if (!spare) return false;
    lane.changeFolder(spare.dir, spare.index);
    spareWorktrees.remove(this.#workspace, spare.id);
    this.#borrowers.add(lane.id);
    return true;
  }

  /** True once after `lend`. */
  wasLentTo({ id }: WorktreeLane): boolean {
    return this.#borrowers.delete(id);
  }

  /** Removes this run's spares, and those of runs that have died. Gives what is left of the folders that it may not delete. */
  async removeAll(): Promise<string[]> {
    const workspace = this.#workspace;
    this.#free.length = 0;
    const inUse = lanes.all(workspace).map(({ dir }) => dir);
    const unwanted = spareWorktrees
      .all(workspace)
      .filter((spare) => isSameProcess(spare.owner, ownIdentity()) || !isOwned(spare));
    const remains = unwanted.map(async ({ id, path }) => {
      const dir = resolve(workspace.root, path);
      const left = inUse.includes(dir) ? null : await deleteWorktree(workspace.root, dir);
      spareWorktrees.remove(workspace, id);
      return left ?? [];
    });
    return (await Promise.all(remains)).flat();
  }
}
