import { existsSync, lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { RalphError } from "../errors.ts";
import { isAlive, isSameProcess, type JudgedProcess, nameProcess } from "../system/process-identity.ts";
import { findProcess, sendSignal } from "../system/process-tree.ts";
import { checkoutOf, isInside } from "./checkouts.ts";
import { liveFile } from "./live-status.ts";
import { pruneLoops } from "./prune.ts";
import { type LoopRecord, runningLoops, stopMarker } from "./registry.ts";

/** "gently" is the loop's own way: at once for ours, after the iteration for ralph-orchestrator's. */
export type StopMode = "gently" | "now" | "after-iteration" | "force";

export interface Stopped {
  outcome: "stopped" | "killed" | "requested";
  /** The other loops of its process, which end with it: the workers of a parallel run. */
  alongWith: string[];
}

const STOP_WAIT_MS = 60_000;
const KILL_WAIT_MS = 10_000;
/** For a process that lives on after its loop, such as an editor's bridge. */
const EXIT_WAIT_MS = 3000;

/** Null where the loop is not running. Unless the outcome is "requested", the loop is gone when this returns. */
export async function stopLoop(projectRoot: string, loopId: string, mode: StopMode): Promise<Stopped | null> {
  const running = runningLoops(projectRoot);
  const record = running.find(({ id }) => id === loopId);
  if (!record?.process) return null;
  const { process } = record;
  const alongWith = running
    .filter((loop) => isSameProcess(loop.process, process) && loop.id !== loopId)
    .map(({ id }) => id);
  const foreignCheckout = record.foreign ? checkoutOfForeign(projectRoot, record) : null;

  if (mode === "after-iteration" && !record.foreign) {
    for (const id of [loopId, ...alongWith]) leaveMarker(liveFile(projectRoot, id, "stop"));
    return { outcome: "requested", alongWith };
  }
  if (foreignCheckout && (mode === "gently" || mode === "after-iteration")) {
    leaveMarker(stopMarker(foreignCheckout));
    return { outcome: "requested", alongWith };
  }
  const force = mode === "force";
  const visible = findProcess(process);
  const signalled = visible && sendSignal(visible.pid, force ? "SIGKILL" : record.foreign ? "SIGTERM" : "SIGUSR2");
  if (!signalled && !record.foreign) leaveMarker(liveFile(projectRoot, loopId, force ? "kill" : "stop-now"));
  await waitForEnd(projectRoot, loopId, process, force);
  // A killed loop cannot take itself off the lists.
  if (force) await pruneLoops(projectRoot);
  return { outcome: force ? "killed" : "stopped", alongWith };
}

/** Null where its worktree is gone. An entry that points out of the project may be a copy of another's. */
function checkoutOfForeign(projectRoot: string, { id, pid, worktreePath }: LoopRecord): string | null {
  if (!worktreePath) return projectRoot;
  const checkout = checkoutOf(projectRoot, worktreePath);
  if (checkout || isInside(projectRoot, worktreePath)) return checkout;
  throw new RalphError(`Loop ${id} is said to work in ${worktreePath}, which is no part of ${projectRoot}.`, {
    hint: `Ralph has not touched it. Stop it from its own project, or end process ${pid} yourself.`,
  });
}

function leaveMarker(path: string): void {
  const folder = dirname(path);
  mkdirSync(folder, { recursive: true });
  if (lstatSync(folder).isSymbolicLink()) {
    throw new RalphError(`${folder} is a link, and Ralph does not write through it.`, {
      hint: "Stop the loop with --force instead.",
    });
  }
  rmSync(path, { force: true });
  writeFileSync(path, "");
}

async function waitForEnd(projectRoot: string, id: string, process: JudgedProcess, force: boolean): Promise<void> {
  const isListed = (): boolean =>
    existsSync(projectRoot) && runningLoops(projectRoot).some((loop) => isSameProcess(loop.process, process));
  const limitMs = force ? KILL_WAIT_MS : STOP_WAIT_MS;
  if (!(await waitWhile(() => isAlive(process) && isListed(), limitMs))) {
    throw new RalphError(`Loop ${id} has not stopped after ${limitMs / 1000} seconds. It is ${nameProcess(process)}.`, {
      hint: force
        ? "It cannot be killed from here. End it where it runs, as the user who started it."
        : "`ralph loops stop --force` kills it.",
    });
  }
  await waitWhile(() => isAlive(process), EXIT_WAIT_MS);
}

async function waitWhile(condition: () => boolean, limitMs: number): Promise<boolean> {
  const deadline = performance.now() + limitMs;
  while (condition()) {
    if (performance.now() > deadline) return false;
    await sleep(25);
  }
  return true;
}
