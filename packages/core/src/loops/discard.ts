import { RalphError } from "../errors.ts";
import { appendMergeEvent, readMergeQueue, readMergeRecords } from "../merge-queue/queue.ts";
import { storePath } from "../state/store.ts";
import { forgetLane, homeOfLoop, projectLanes } from "../state/worktree-lanes.ts";
import { git, splitNul, tryGit } from "../system/git.ts";
import { lockHolder, withLock } from "../system/lock.ts";
import { makeWritable } from "../system/remove-folder.ts";
import { saveSubmodules } from "../system/submodules.ts";
import type { Workspace } from "../workspace.ts";
import { refTip } from "./branch.ts";
import { loopBranch } from "./checkouts.ts";
import { appendHistory } from "./history.ts";
import { isSettled } from "./list.ts";
import { foreignProcess } from "./liveness.ts";
import { pruneLoops } from "./prune.ts";
import { foreignLoop, refuseBesideForeignLoop } from "./registry.ts";
import type { ResolvedLoop } from "./resolve.ts";
import { type Stopped, stopLoop } from "./stop.ts";
import { commitOfWorktree, discardedRef, findWork, type LoopWork, noWorkOfItsOwn } from "./work.ts";

export interface Discarded {
  stopped: Stopped | null;
  /** The refs that now hold its work. */
  saved: string[];
}

const REASON = "discarded by the user";

/** Throws where the loop cannot be discarded, so that nobody is asked in vain. Changes nothing. */
export async function checkDiscardable(loop: ResolvedLoop): Promise<LoopWork> {
  const work = await findWork(loop);
  const hasWork = work.listedWorktree !== null || work.tip !== null;
  const hasEntry = loop.status !== "ended" && loop.status !== "running" && !isSettled(loop);
  if (loop.primary || !(hasWork || hasEntry)) throw noWorkOfItsOwn(loop);
  if (foreignLoop(loop.project)?.id !== loop.id) refuseBesideForeignLoop(loop.project);
  if (loop.status === "merging" && mergerLives(loop)) {
    throw new RalphError(`Loop ${loop.id} is being merged.`, { hint: "Wait for the merge to end." });
  }
  return work;
}

/** Stops the loop, saves its branch and uncommitted work under a ref, and only then removes worktree and branch. */
export async function discardLoop(loop: ResolvedLoop): Promise<Discarded> {
  const { project, id } = loop;
  await checkDiscardable(loop);
  const stopped = await stopLoop(project, id, "now");
  refuseBesideForeignLoop(project);
  const workspace = homeOfLoop(project, id);
  const saved = await withLock(storePath(workspace, "merge"), () => removeUnmerged(loop, workspace));
  appendHistory(project, id, { kind: "loop_discarded", reason: REASON });
  await pruneLoops(project);
  return { stopped, saved };
}

/** Under the merge lock, so that a running loop cannot merge what is half removed. */
async function removeUnmerged(loop: ResolvedLoop, workspace: Workspace): Promise<string[]> {
  const { project, id } = loop;
  const entry = readMergeQueue(project).entries.find(({ loopId }) => loopId === id);
  // Looked up again, because a loop can commit, merge or tidy up as it stops.
  const work = await findWork(loop);
  if (entry?.state === "merged" && !work.tip && !work.listedWorktree) {
    throw new RalphError(`Loop ${id} has been merged in the meantime.`, { hint: "`git revert` undoes a merge." });
  }
  const saved = await saveWork(loop, work);
  if (work.worktree) {
    const inSubmodules = await saveSubmodules(work.worktree, workspace, { uncommitted: true });
    saved.push(...inSubmodules.map(({ path, ref }) => `${ref} (in ${path})`));
    makeWritable(work.worktree, { recursive: true });
  }
  if (work.listedWorktree) await git(project, ["worktree", "remove", "--force", work.listedWorktree]);
  if (work.tip) await git(project, ["branch", "-D", loopBranch(id)]);
  forgetLane(workspace, id);
  if (entry && !isSettled({ status: entry.state }))
    appendMergeEvent(project, id, { type: "discarded", reason: REASON });
  return saved;
}

function mergerLives({ project, id }: ResolvedLoop): boolean {
  // Ralph merges under a lock. The pid in the queue, which may be a container's, is only for ralph-orchestrator's merges.
  const own = projectLanes(project).find(({ lane }) => lane.id === id);
  if (own) return lockHolder(storePath(own.workspace, "merge")) !== null;
  const merging = readMergeRecords(project).records.findLast(({ loopId }) => loopId === id);
  return Boolean(merging && foreignProcess(Number(merging.event.pid), merging.ts, () => true));
}

async function saveWork({ project, id }: ResolvedLoop, { worktree, tip }: LoopWork): Promise<string[]> {
  if (worktree) await refuseNestedRepositories(worktree);
  const latest = worktree ? await commitOfWorktree(worktree, `Save the uncommitted work of ${id}`) : tip;
  if (!latest) return [];
  // With a detached HEAD, the branch can hold commits that the worktree does not.
  const tipIsApart = tip && !(await tryGit(project, ["merge-base", "--is-ancestor", tip, latest])).ok;
  const saved: string[] = [];
  for (const commit of tipIsApart ? [latest, tip] : [latest]) {
    let ref = discardedRef(id);
    for (let copy = 2; await refTip(project, ref); copy++) ref = `${discardedRef(id)}-${copy}`;
    await git(project, ["update-ref", ref, commit, ""]);
    saved.push(ref);
  }
  return saved;
}

/** A commit holds only a pointer to a repository inside the worktree, so removing that would lose its files. */
async function refuseNestedRepositories(worktree: string): Promise<void> {
  const changes = await git(worktree, ["status", "--porcelain=v2", "-z", "--untracked-files=all", "--no-renames"]);
  const nested = splitNul(changes).flatMap(
    (line) => /^(?:\? (.*\/)|1 .. S(?:\S+ ){6}(.*))$/s.exec(line)?.slice(1) ?? [],
  );
  const path = nested.find(Boolean);
  if (!path) return;
  throw new RalphError(`${worktree}/${path} is a repository of its own, whose changes Ralph cannot save.`, {
    hint: "Move or delete it, then discard the loop again. Nothing was removed.",
  });
}
