import { randomBytes } from "node:crypto";
import { cpSync, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { loopBranch } from "@ralph/core/loops/checkouts";
import { IN_PLACE, type Lane, lanes } from "@ralph/core/state/journal";
import { tryGit } from "@ralph/core/system/git";
import { ownIdentity } from "@ralph/core/system/process-identity";
import { oneLine } from "@ralph/core/system/text";
import type { Task } from "@ralph/core/task-list/task";
import { type CheckResult, runCheck } from "../checks/command.ts";
import { gistOf } from "../checks/gates.ts";
import { untrackedIn } from "../git/checkout.ts";
import { commitOf, isAncestor, safeName } from "../git/refs.ts";
import { readStatus } from "../git/status.ts";
import { insideRoot } from "../guard/own-files.ts";
import { park } from "../iteration/block.ts";
import { recoverLane } from "../iteration/recover.ts";
import { findEntry, type Run, type Site, saveLane } from "../run/run.ts";
import { onErrand, openSite } from "../run/site.ts";
import { openVoice } from "../run/voice.ts";
import { addWorktree, branchRef, removeWorktree } from "./git-worktree.ts";
import { removeCopies } from "./list-copy.ts";

export function newLane(run: Run, id: string, dir: string, servesLoop: boolean): Lane {
  const worktree = {
    target: run.branch,
    ready: false,
    servesLoop,
    passed: [],
    litter: [],
    merge: null,
    mergeDetail: null,
    trying: null,
    landing: null,
  };
  return { id, dir, source: run.source, owner: ownIdentity(), work: null, holds: null, iteration: 0, worktree };
}

export function newTaskLane(run: Run, task: Task, all: readonly Lane[]): Lane {
  const name = safeName(task.id);
  const id = `task-${name}-${randomBytes(2).toString("hex")}`;
  const folder = resolve(run.workspace.root, run.config.parallel.worktree_root);
  const inUse = existsSync(join(folder, name)) || all.some((lane) => lane.dir === join(folder, name));
  return newLane(run, id, join(folder, inUse ? id : name), false);
}

/** Opens a task's worktree as a loop of its own, so that it can be listed, followed and steered. */
export async function enterWorktree(run: Run, lane: Lane, task: Task, worker: number): Promise<Site> {
  await makeWorktree(run, lane);
  return openSite(run, lane, await openVoice(run, { id: lane.id, prompt: task.title, worktreePath: lane.dir }, worker));
}

/** The last commit of the target branch that is known to be good: an agent in the checkout may have made others. */
function goodTip({ workspace }: Run, target: string): string {
  const inPlace = lanes.get(workspace, IN_PLACE)?.work?.baseline;
  return inPlace?.branch === target ? inPlace.head : `refs/heads/${target}`;
}

/** Makes the lane's worktree unless it is there. */
export async function makeWorktree(run: Run, lane: Lane): Promise<void> {
  const { worktree } = lane;
  if (!worktree || (worktree.ready && existsSync(join(lane.dir, ".git")))) return;
  worktree.ready = false;
  lanes.put(run.workspace, lane);
  await addWorktree(run.workspace.root, lane, goodTip(run, worktree.target));
}

export async function runSetup(site: Site): Promise<CheckResult | null> {
  const command = site.run.config.parallel.setup_command?.trim();
  return command ? onErrand(site, `setup-${site.lane.id}`, (bench) => runCheck(bench, "setup", command)) : null;
}

/** Copies the listed files and runs the set-up command, once. */
export async function prepareWorktree(site: Site): Promise<void> {
  const { run, lane } = site;
  if (!lane.worktree || lane.worktree.ready) return;
  const { root } = run.workspace;
  for (const file of run.config.parallel.copy_files) {
    const path = insideRoot(root, file);
    if (!path)
      throw new RalphError(`copy_files names ${file}, which is not inside the project.`, {
        hint: "Give a path from the project's root.",
      });
    if (existsSync(join(root, path)))
      cpSync(join(root, path), join(lane.dir, path), { recursive: true, force: false, verbatimSymlinks: true });
  }
  const setup = await runSetup(site);
  if (setup?.cutShort) return;
  if (setup && !setup.passed) {
    throw new RalphError(
      `The set-up command \`${setup.command}\` failed in a new worktree: ${oneLine(gistOf(setup.output))}`,
      {
        hint: "Mend setup_command under [parallel] in .ralph/ralph.toml, or list the ignored files that it needs under copy_files.",
      },
    );
  }
  if (setup || run.config.parallel.copy_files.length > 0)
    lane.worktree.litter = untrackedIn(await readStatus(lane.dir));
  lane.worktree.ready = true;
  saveLane(site);
}

/** Before an iteration: a loop's worktree that holds nothing of its own catches up with its target. */
export async function refreshWorktree(site: Site): Promise<void> {
  const { run, lane, checkout } = site;
  await prepareWorktree(site);
  await recoverLane(site);
  if (!lane.worktree?.servesLoop || lane.work || lane.worktree.passed.length > 0) return;
  const tip = await commitOf(lane.dir, goodTip(run, lane.worktree.target));
  const head = await commitOf(lane.dir, "HEAD");
  if (!tip || !head || tip === head || !(await isAncestor(lane.dir, head, tip))) return;
  removeCopies(site);
  // It fails where a person's edits in the worktree are in the way; the merge then brings the two together.
  await tryGit(lane.dir, ["checkout", "--quiet", "-B", loopBranch(lane.id), tip]);
  checkout.remember(null);
}

/** Lets go of a lane. Its worktree stays for as long as it holds anything unmerged. */
export async function leaveWorktree(site: Site): Promise<void> {
  const { run, lane } = site;
  const { workspace } = run;
  if (lane.work && !lane.work.attempt && findEntry(site.ledger.read().entries, lane.work.key)?.task.status !== "open")
    await park(site, lane.work);
  if (site.loopId !== run.loopId) {
    run.steering.forget(site.presence.eventsFile);
    await site.close(lane.work ? "stopped" : "ended");
  }
  // Whoever merges the lane writes to it too.
  const current = lanes.get(workspace, lane.id);
  if (current?.worktree) {
    const unused = !current.work && !current.worktree.merge && current.worktree.passed.length === 0;
    if (unused && (await holdsNothing(site, current))) await dropLane(run, current);
    else lanes.put(workspace, { ...current, owner: null, holds: current.work?.key ?? null });
  }
  run.busyLanes.delete(lane.id);
}

/** A person may have attached to the worktree and left something there. */
async function holdsNothing({ run, checkout }: Site, lane: Lane): Promise<boolean> {
  if (!lane.worktree?.ready || !existsSync(lane.dir)) return isMerged(run, lane);
  const { entries } = await readStatus(lane.dir);
  const dirty = entries.some(({ path, kind }) => kind !== "untracked" && !checkout.own.has(path));
  return !dirty && (await isMerged(run, lane));
}

async function isMerged({ workspace }: Run, lane: Lane): Promise<boolean> {
  const tip = await commitOf(workspace.root, branchRef(lane));
  return !tip || isAncestor(workspace.root, tip, `refs/heads/${lane.worktree?.target}`);
}

export async function dropLane({ workspace }: Run, lane: Lane): Promise<void> {
  // Noted first, so that a half-deleted worktree is never taken for an agent's work.
  if (lane.worktree) lanes.put(workspace, { ...lane, worktree: { ...lane.worktree, ready: false } });
  await removeWorktree(workspace.root, lane);
  lanes.remove(workspace, lane.id);
}
