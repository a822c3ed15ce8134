import { randomUUID } from "node:crypto";
import { chmodSync, existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, relative } from "node:path";
import { ensureRalphGitignore } from "@ralph/core/scaffold/gitignore";
import { lanes, runNotes, sourceKey } from "@ralph/core/state/journal";
import { Ledger } from "@ralph/core/state/ledger";
import { storePath } from "@ralph/core/state/store";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { withoutGitLocation } from "@ralph/core/system/git";
import { isSameProcess, ownIdentity } from "@ralph/core/system/process-identity";
import { withTag } from "@ralph/core/system/process-tree";
import { sweepScratch } from "@ralph/core/system/scratch";
import { showLife } from "@ralph/core/system/show-life";
import { listSome, shellQuote } from "@ralph/core/system/text";
import { AgentPool } from "../agent/pool.ts";
import { type Emit, type Listener, warn } from "../events.ts";
import { FileCopies } from "../git/file-copies.ts";
import { Backups } from "../journal/backups.ts";
import { mayTouchHome } from "../journal/checkout-lock.ts";
import { Steering } from "../prompt/steering.ts";
import type { RunRequest } from "../request.ts";
import { clearUpAfterCrashes, sweepHalfWritten, withNotesLock } from "../workplace/after-crash.ts";
import { Limits } from "./limits.ts";
import { openVoice } from "./listeners/announce.ts";
import { createMonitorFeed } from "./listeners/monitor-feed.ts";
import { createNotifier } from "./listeners/notify.ts";
import type { Run } from "./run.ts";
import { readSettings } from "./settings.ts";
import type { Job } from "./source.ts";
import { createWatch } from "./watchdog.ts";

export interface Opening extends Job, Pick<Run, "placement" | "primary" | "loopId"> {
  /** What `ralph loops` shows for it. */
  label: string;
  worktreePath?: string;
}

type Cleanup = () => unknown;

/** Sets up everything that a run stands on, calls `body`, and takes it all down again whatever happens. */
export async function withRun<T>(request: RunRequest, opening: Opening, body: (run: Run) => Promise<T>): Promise<T> {
  const cleanups: Cleanup[] = [];
  try {
    return await body(await openRun(request, opening, (cleanup) => cleanups.unshift(cleanup)));
  } finally {
    // Each step is tried, so that a full disk does not leave an agent running or a loop listed.
    for (const cleanup of cleanups)
      await Promise.resolve()
        .then(cleanup)
        .catch(() => {});
  }
}

async function openRun(request: RunRequest, opening: Opening, defer: (cleanup: Cleanup) => void): Promise<Run> {
  const { workspace, config } = request;
  const { loopId, source, primary } = opening;
  // The run has no voice of its own yet, or no longer.
  const tell: Emit = (event) => request.listener(event, 0);

  showLife(workspace);
  const crashed = await clearUpAfterCrashes(workspace, mayTouchHome({ workspace, primary }), tell);
  const settings = readSettings(request);
  const { living, log } = settings.files;
  sweepHalfWritten(request, [...settings.files.settings, ...living, log, source.file ?? log]);
  if (crashed.length > 0) sweepScratch(tmpdir());
  const backups = new Backups(workspace, settings.files, { afterCrash: crashed.length > 0 });
  for (const root of new Set([workspace.root, workspace.projectRoot])) ensureRalphGitignore(root);
  if (!existsSync(log)) writeAtomic(log, "");
  for (const file of backups.tend()) warn(tell, `Restored ${file}, which had been cut short.`);

  const tag = randomUUID();
  const ledger = new Ledger(workspace, source);
  const copies = new FileCopies(storePath(workspace, "copies"));
  const watch = createWatch(request, { id: loopId, tag, source: sourceKey(source) });
  const current = mayTouchHome({ workspace, primary }) && opening.placement !== "merge-only";
  const corrupt = await ledger.begin(watch.begin, { current });
  defer(() => {
    watch.close();
    // An iteration that could not be closed, as on a full disk, is fixed like a crash.
    if (lanes.all(workspace).some((lane) => lane.work?.attempt && isSameProcess(lane.owner, ownIdentity()))) return;
    runNotes.remove(workspace, loopId);
    if (runNotes.all(workspace).length + lanes.all(workspace).length === 0) copies.discardAll();
  });
  for (const id of crashed) await withNotesLock(workspace, () => runNotes.remove(workspace, id));

  const feed = createMonitorFeed(request.env, (text) => warn(tell, text));
  const notify = createNotifier({ workspace, env: request.env, notify: config.notify }, (text) => warn(tell, text));
  const listener: Listener = (event, worker) => {
    request.listener(event, worker);
    feed.take(event, worker);
    notify(event);
  };
  const voice = await openVoice(
    { workspace, listener },
    { id: loopId, prompt: opening.label, worktreePath: opening.worktreePath },
  );
  let agents: AgentPool | undefined;
  const run: Run = {
    ...request,
    ...opening,
    ...voice,
    listener,
    branch: "",
    settings,
    ledger,
    backups,
    copies,
    get agents() {
      agents ??= new AgentPool(request);
      return agents;
    },
    limits: new Limits(config.loop),
    steering: new Steering(workspace.projectRoot),
    childEnv: childEnvOf(request, tag),
    redGates: new Map(),
    usersFiles: new Set(),
    busyLanes: new Set(),
    ending: null,
    crashed: crashed.length > 0,
    gatesSurveyed: false,
    lastTask: null,
    costUsd: null,
  };
  defer(() => voice.close(run.ending?.reason === "completed" ? "completion_promise" : (run.ending?.reason ?? "error")));
  defer(feed.close);
  // First, since `ralph loops stop` returns once the loop is off the list.
  defer(watch.endProcesses);
  if (corrupt)
    warn(
      run.emit,
      `.ralph/state.json was corrupt. It is kept as ${relative(workspace.root, corrupt)}, and the state was rebuilt.`,
    );
  const edited = [...new Set([...ledger.read().state.edited_settings, ...backups.editedBeforeCrash])];
  if (edited.length > 0)
    warn(run.emit, `${listSome(edited)} changed during the last run. This run uses the new version: check it.`);
  return run;
}

/** Agents find `ralph` on their PATH however Ralph itself was started. */
function childEnvOf({ workspace, env, ralphArgv }: RunRequest, tag: string): NodeJS.ProcessEnv {
  const bin = storePath(workspace, "bin", "ralph");
  writeAtomic(bin, `#!/bin/sh\nexec ${ralphArgv.map(shellQuote).join(" ")} "$@"\n`, { durable: false });
  chmodSync(bin, 0o755);
  return withTag(
    { ...withoutGitLocation(env), PATH: `${dirname(bin)}${delimiter}${env.PATH ?? ""}`, RALPH_BIN: bin },
    tag,
  );
}
