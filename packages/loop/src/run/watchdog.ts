import { spawn } from "node:child_process";
import { sandboxRecordOf } from "@ralph/core/sandbox/record";
import { stopWatchingSettings } from "@ralph/core/state/held-settings";
import { type RunNote, runNotes } from "@ralph/core/state/journal";
import { undoCrashedPlans } from "@ralph/core/state/undo-plan";
import { rememberCheckout } from "@ralph/core/system/process-folder";
import { isAlive, ownIdentity } from "@ralph/core/system/process-identity";
import { trackProcessTree } from "@ralph/core/system/process-tree";
import type { Workspace } from "@ralph/core/workspace";
import { createExecutor, type Executor } from "../exec/executor.ts";
import { undoCrashedSwaps } from "../git/swap.ts";
import { withNotesLock } from "../journal/locks.ts";
import type { Environment } from "../project.ts";
import { type Addressee, notifyOfKill } from "./listeners/notify.ts";

const BEAT_MS = 2000;
/** Generous, since a busy machine delays a beat. */
const BEAT_HOLDS_MS = 30_000;

/** It names no program and no path, so that `pkill -f ralph` or `pkill node` spares the one who cleans up. */
const WATCH_SCRIPT = 'read -r word || exec "$WATCHDOG_NODE" "$WATCHDOG_SCRIPT" __reap';

/** Settled at the start, since the agent may have edited the config by the time they are carried out. */
interface Orders {
  workspace: Workspace;
  loopId: string;
  tag: string;
  notify: Addressee["notify"];
  name: string | undefined;
}

type WatchedRun = Pick<RunNote, "id" | "tag" | "source">;

/** Sees to it that nothing which a killed run had started outlives it. */
interface Watch {
  /** Puts the run on record. From here on, an end without `close` counts as a crash. */
  begin(): void;
  close(): void;
}

export function createWatch(environment: Environment, run: WatchedRun, exec: Executor): Watch {
  const { workspace } = environment;
  let dismiss: (() => void) | undefined;
  let timer: NodeJS.Timeout | undefined;

  const note = (members: RunNote["members"]): void =>
    runNotes.put(workspace, { ...run, owner: ownIdentity(), members, quietMs: Date.now() + BEAT_HOLDS_MS });
  function beat(): void {
    try {
      note(exec.processes());
    } catch {
      // The earlier note stands. If the disk is full, the next write of state says so.
    }
  }
  return {
    begin() {
      note([]);
      dismiss = startWatchdog(environment, run);
      timer = setInterval(beat, BEAT_MS).unref();
    },
    close() {
      clearInterval(timer);
      dismiss?.();
    },
  };
}

/**
 * Starts a shell that waits on a pipe from this process. If the pipe closes without a word, this
 * process was killed, and the shell becomes `ralph __reap`. Gives the function that dismisses it.
 */
function startWatchdog({ workspace, config, ralphArgv, env }: Environment, { id, tag }: WatchedRun): () => void {
  const orders: Orders = { workspace, loopId: id, tag, notify: config.notify, name: config.core.project_name };
  const [node, script] = ralphArgv;
  const child = spawn("/bin/sh", ["-c", WATCH_SCRIPT], {
    cwd: "/",
    env: { ...env, WATCHDOG_NODE: node, WATCHDOG_SCRIPT: script, WATCHDOG_ORDERS: JSON.stringify(orders) },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // Without it, the next run still ends what a crash left.
  child.on("error", () => {}).unref();
  child.stdin?.on("error", () => {});
  return () => child.stdin?.end("done\n");
}

export const hasOtherRuns = (workspace: Workspace, loopId: string): boolean =>
  runNotes.all(workspace).some(({ id, owner }) => id !== loopId && isAlive(owner));

/** Unless another run is going, a change to the config is the user's own from here on. */
export function endWatchOfSettings(workspace: Workspace, loopId: string): Promise<void> {
  return withNotesLock(workspace, () => {
    if (!hasOtherRuns(workspace, loopId)) stopWatchingSettings(workspace);
  });
}

/** What the watchdog does: ends all that a killed run had started, notes when that was over, and tells the user. */
export async function reap(
  { WATCHDOG_ORDERS = "", ...env }: NodeJS.ProcessEnv,
  onReaped: (workspace: Workspace) => void,
): Promise<void> {
  const { workspace, loopId, tag, notify, name }: Orders = JSON.parse(WATCHDOG_ORDERS);
  rememberCheckout(workspace);
  await trackProcessTree({ tag, members: runNotes.get(workspace, loopId)?.members }).end();
  const record = sandboxRecordOf(workspace);
  if (record) (await import("@ralph/core/sandbox/links")).removeNewLinks(record, workspace.root);
  notifyOfKill({ notify, workspace, exec: createExecutor(env) }, loopId, name);
  // The project may have been deleted, or the next run may have taken over already.
  if (!runNotes.get(workspace, loopId)) return;
  await undoCrashedSwaps(workspace, () => {});
  await endWatchOfSettings(workspace, loopId);
  await withNotesLock(workspace, () => {
    const note = runNotes.get(workspace, loopId);
    if (note) runNotes.put(workspace, { ...note, quietMs: Date.now() });
    undoCrashedPlans(workspace);
  });
  onReaped(workspace);
}
