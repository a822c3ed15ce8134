import { existsSync, lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { RalphError } from "../errors.ts";
import { isAlive, type ProcessIdentity } from "../system/process-identity.ts";
import { sendSignal } from "../system/process-tree.ts";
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
/** For a process that lives on after its loop, such as an editor's bridge. */
const EXIT_WAIT_MS = 3000;

/** Null where the loop is not running. Unless the outcome is "requested", the loop is gone when this returns. */
export async function stopLoop(projectRoot: string, loopId: string, mode: StopMode): Promise<Stopped | null> {
  const running = runningLoops(projectRoot);
  const record = running.find(({ id }) => id === loopId);
  if (!record?.process) return null;
  const alongWith = running.filter(({ id, pid }) => pid === record.pid && id !== loopId).map(({ id }) => id);
  const foreignCheckout = record.foreign ? checkoutOfForeign(projectRoot, record) : null;

  if (mode === "after-iteration" && !record.foreign) {
    for (const id of [loopId, ...alongWith]) leaveMarker(liveFile(projectRoot, id, "stop"));
    return { outcome: "requested", alongWith };
  }
  if (foreignCheckout && (mode === "gently" || mode === "after-iteration")) {
    leaveMarker(stopMarker(foreignCheckout));
    return { outcome: "requested", alongWith };
  }
  sendSignal(record.pid, mode === "force" ? "SIGKILL" : record.foreign ? "SIGTERM" : "SIGUSR2");
  await waitForEnd(projectRoot, record, record.process);
  // A killed loop cannot take itself off the lists.
  if (mode === "force") await pruneLoops(projectRoot);
  return { outcome: mode === "force" ? "killed" : "stopped", alongWith };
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

async function waitForEnd(projectRoot: string, { id, pid }: LoopRecord, process: ProcessIdentity): Promise<void> {
  const isListed = (): boolean => existsSync(projectRoot) && runningLoops(projectRoot).some((loop) => loop.pid === pid);
  if (!(await waitWhile(() => isAlive(process) && isListed(), STOP_WAIT_MS))) {
    throw new RalphError(`Loop ${id} (process ${pid}) has not stopped after ${STOP_WAIT_MS / 1000} seconds.`, {
      hint: "`ralph loops stop --force` kills it.",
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
