import { randomUUID } from "node:crypto";
import { chmodSync, existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, relative } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { sandboxRecordOf } from "@ralph/core/sandbox/record";
import { ensureRalphGitignore } from "@ralph/core/scaffold/gitignore";
import { watchSettings } from "@ralph/core/state/held-settings";
import { lanes, runNotes } from "@ralph/core/state/journal";
import { attemptOf, sourceKey } from "@ralph/core/state/lane";
import { Ledger } from "@ralph/core/state/ledger";
import { storePath } from "@ralph/core/state/store";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { keepAwake } from "@ralph/core/system/keep-awake";
import { isSameProcess, ownIdentity } from "@ralph/core/system/process-identity";
import { sweepScratch } from "@ralph/core/system/scratch";
import { showLife } from "@ralph/core/system/show-life";
import { shellQuote } from "@ralph/core/system/text";
import { trackerLabelOf } from "@ralph/core/task-list/tracker-file";
import { type Emit, type Listener, warn } from "../events.ts";
import { createExecutor } from "../exec/executor.ts";
import { Backups } from "../journal/backups.ts";
import { mayTouchCheckout, withNotesLock } from "../journal/locks.ts";
import type { Environment } from "../project.ts";
import { readSettings } from "../settings.ts";
import { clearUpAfterCrashes, sweepHalfWritten } from "../workplace/after-crash.ts";
import { announce } from "./listeners/announce.ts";
import { createMonitorFeed } from "./listeners/monitor-feed.ts";
import { createNotifier } from "./listeners/notify.ts";
import { leaveSandbox, sandboxFor } from "./open-sandbox.ts";
import type { RunRequest } from "./request.ts";
import type { Run } from "./run.ts";
import type { Job } from "./source.ts";
import { createWatch, endWatchOfSettings, hasOtherRuns } from "./watchdog.ts";
import { wireRun } from "./wire.ts";

export interface Opening extends Job {
  loopId: string;
  primary: boolean;
  /** What `ralph loops` shows for it. */
  label: string;
  worktreePath?: string;
  /** It only merges, so `ralph status` goes on showing the last run's tasks. */
  mergesOnly?: boolean;
}

type Cleanup = () => unknown;

export interface OpenRun {
  run: Run;
  close(): Promise<void>;
}

/** Sets up everything that a run stands on, calls `body`, and takes it all down again whatever happens. */
export async function withRun<T>(request: RunRequest, opening: Opening, body: (run: Run) => Promise<T>): Promise<T> {
  const { run, close } = await openRun(request, opening);
  try {
    return await body(run);
  } finally {
    await close();
  }
}

/** The same, for a caller that closes it later. */
export async function openRun(request: RunRequest, opening: Opening): Promise<OpenRun> {
  const cleanups: Cleanup[] = [];
  async function close(): Promise<void> {
    for (const cleanup of cleanups) {
      try {
        await cleanup();
      } catch {
        // Each step is tried, so that a full disk does not leave an agent running or a loop listed.
      }
    }
  }
  try {
    return { run: await setUpRun(request, opening, (cleanup) => cleanups.unshift(cleanup)), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function setUpRun(request: RunRequest, opening: Opening, defer: (cleanup: Cleanup) => void): Promise<Run> {
  const { workspace, config, env } = request;
  const { loopId, source, primary, label, worktreePath } = opening;
  // For the time before the loop is announced, and after it has ended.
  const tell: Emit = (event) => request.listener(event, 0);
  const onTrouble = (text: string): void => warn(tell, text);

  let run: Run | undefined;
  defer(keepAwake(env));
  showLife(workspace);
  // What a run in the sandbox has left to be merged is checked in it too.
  const isConfined = config.sandbox.enabled ?? (opening.mergesOnly === true && sandboxRecordOf(workspace) !== null);
  const sandbox = isConfined
    ? await sandboxFor(request, source.file, (event) => (run?.loop.emit ?? tell)(event))
    : null;
  defer(() => sandbox?.close({ isLast: !hasOtherRuns(workspace, loopId) }));
  await sandbox?.open().catch((error: unknown) => {
    if (!(error instanceof RalphError) || trackerLabelOf(source) === null) throw error;
    const why = "Tasks from a tracker run in the sandbox, unless [sandbox] has enabled = false.";
    throw new RalphError(error.message, { hint: `${error.hint}\n${why}` });
  });
  sandbox?.guardProject();
  if (!sandbox && !hasOtherRuns(workspace, loopId)) leaveSandbox(request, tell);
  const crashedRuns = await clearUpAfterCrashes(workspace, mayTouchCheckout({ workspace, primary }), tell);
  const crashed = crashedRuns.length > 0;
  const settings = readSettings(request);
  const { living, log } = settings.files;
  sweepHalfWritten(request, [...settings.files.settings, ...living, log, source.file ?? log]);
  if (crashed) sweepScratch(tmpdir());
  const backups = new Backups(workspace, settings.files);
  for (const root of new Set([workspace.root, workspace.projectRoot])) ensureRalphGitignore(root);
  if (!existsSync(log)) writeAtomic(log, "");
  for (const file of backups.sync()) warn(tell, `Restored ${file}, which had been cut short.`);

  await withNotesLock(workspace, () => watchSettings(workspace, settings.files.settings));

  const tag = randomUUID();
  const exec = createExecutor(withRalphOnPath(request), tag, sandbox?.launch);
  const ledger = new Ledger(workspace, source);
  const watch = createWatch(request, { id: loopId, tag, source: sourceKey(source) }, exec);
  const current = mayTouchCheckout({ workspace, primary }) && !opening.mergesOnly;
  const corrupt = await ledger.begin(watch.begin, { current });
  defer(async () => {
    watch.close();
    await endWatchOfSettings(workspace, loopId);
    // An iteration that could not be closed, as on a full disk, is recovered like a crash.
    if (lanes.all(workspace).some((lane) => attemptOf(lane) && isSameProcess(lane.owner, ownIdentity()))) return;
    runNotes.remove(workspace, loopId);
    if (runNotes.all(workspace).length + lanes.all(workspace).length === 0) run?.copies.discardAll();
  });
  // With --loop-id, the note under a crashed run's id is now this run's.
  for (const id of crashedRuns) if (id !== loopId) await withNotesLock(workspace, () => runNotes.remove(workspace, id));

  const feed = createMonitorFeed(env, () => run?.agents.costUsd ?? null, onTrouble);
  // Its own executor, since the last notification outlives the run's processes.
  const notify = createNotifier({ workspace, exec: createExecutor(env), notify: config.notify }, onTrouble);
  const listener: Listener = (event, worker) => {
    request.listener(event, worker);
    feed.take(event, worker);
    notify(event);
  };
  const loop = await announce({ workspace, listener }, { id: loopId, prompt: label, worktreePath });
  defer(() => {
    const reason = run?.lifetime.ending?.reason ?? "error";
    return loop.close(reason === "completed" ? "completion_promise" : reason);
  });
  defer(feed.close);
  // First, since `ralph loops stop` returns once the loop is off the list.
  defer(exec.dispose);
  run = wireRun(request, opening, { settings, backups, crashed, exec, ledger, loop, listener });

  const keptAs = corrupt && relative(workspace.root, corrupt);
  if (keptAs) warn(loop.emit, `.ralph/state.json was corrupt. It is kept as ${keptAs}, and the state was rebuilt.`);
  return run;
}

/** Agents find `ralph` on their PATH however Ralph itself was started. */
function withRalphOnPath({ workspace, env, ralphArgv }: Environment): NodeJS.ProcessEnv {
  const bin = storePath(workspace, "bin", "ralph");
  writeAtomic(bin, `#!/bin/sh\nexec ${ralphArgv.map(shellQuote).join(" ")} "$@"\n`, { durable: false });
  chmodSync(bin, 0o755);
  return { ...env, PATH: `${dirname(bin)}${delimiter}${env.PATH ?? ""}`, RALPH_BIN: bin };
}
