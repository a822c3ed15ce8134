import { randomUUID } from "node:crypto";
import { chmodSync, existsSync } from "node:fs";
import { delimiter, dirname, relative } from "node:path";
import { ensureRalphGitignore } from "@ralph/core/scaffold/gitignore";
import { lanes, runNotes, sourceKey } from "@ralph/core/state/journal";
import { Ledger } from "@ralph/core/state/ledger";
import { vaultPath } from "@ralph/core/state/vault";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { withoutGitLocation } from "@ralph/core/system/git";
import { ownIdentity } from "@ralph/core/system/process-identity";
import { trackProcessTree, withTag } from "@ralph/core/system/process-tree";
import { count, listSome, shellQuote } from "@ralph/core/system/text";
import { AgentPool } from "../agent/pool.ts";
import { type Listener, warn } from "../events.ts";
import { FileCopies } from "../git/file-copies.ts";
import { clearStaleLocks, letGitFinish } from "../git/stale-locks.ts";
import { Keeper } from "../guard/keeper.ts";
import { createMonitorFeed } from "../listeners/monitor-feed.ts";
import { createNotifier } from "../listeners/notify.ts";
import { Steering } from "../prompt/steering.ts";
import { Limits } from "./limits.ts";
import type { RunRequest } from "./request.ts";
import type { Run } from "./run.ts";
import { readSettings } from "./settings.ts";
import type { Job } from "./source.ts";
import { openVoice } from "./voice.ts";
import { endSurvivors, startWatchdog } from "./watchdog.ts";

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
  const say = (level: "info" | "warning", text: string): void => request.listener({ type: "notice", level, text }, 0);

  const crash = await endSurvivors(workspace);
  if (crash) {
    say("info", `Picking up after ${listSome(crash.loopIds)}, which did not end cleanly.`);
    if (crash.survivors > 0)
      say("warning", `Ended ${count(crash.survivors, "process", "processes")} that it had left running.`);
    await letGitFinish(workspace.root);
  }
  if (primary) {
    for (const lock of await clearStaleLocks(workspace.root, workspace.projectRoot, { ownOnly: !crash })) {
      say("warning", `Removed ${relative(workspace.root, lock)}, left by a git that was killed.`);
    }
  }

  const settings = readSettings(request);
  const keeper = new Keeper(workspace, settings.files, { afterCrash: crash !== null });
  for (const root of new Set([workspace.root, workspace.projectRoot])) ensureRalphGitignore(root);
  if (!existsSync(settings.files.log)) writeAtomic(settings.files.log, "");
  for (const file of keeper.tend()) say("warning", `Restored ${file}, which had been cut short.`);

  const tag = randomUUID();
  const ledger = new Ledger(workspace, source);
  const copies = new FileCopies(vaultPath(workspace, "copies"));
  const announce = (): void =>
    runNotes.put(workspace, { id: loopId, owner: ownIdentity(), tag, source: sourceKey(source) });
  const corrupt = await ledger.begin(announce, { current: primary });
  defer(() => {
    runNotes.remove(workspace, loopId);
    if (runNotes.all(workspace).length + lanes.all(workspace).length === 0) copies.discardAll();
  });
  defer(startWatchdog(request, loopId, tag));
  defer(() => trackProcessTree({ tag }).end());
  for (const id of crash?.loopIds ?? []) runNotes.remove(workspace, id);

  const feed = createMonitorFeed(request.env, (text) => say("warning", text));
  const notifier = createNotifier(request, (text) => say("warning", text));
  const listener: Listener = (event, worker) => {
    request.listener(event, worker);
    feed.take(event, worker);
    notifier.take(event, worker);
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
    keeper,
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
    crashed: crash !== null,
    crashedAtMs: crash?.atMs ?? null,
    gatesSurveyed: false,
    lastTask: null,
    costUsd: null,
  };
  defer(notifier.drain);
  defer(() => voice.close(run.ending?.reason === "completed" ? "completion_promise" : (run.ending?.reason ?? "error")));
  defer(feed.close);
  if (corrupt)
    warn(
      run.emit,
      `.ralph/state.json was corrupt. It is kept as ${relative(workspace.root, corrupt)}, and the state was rebuilt.`,
    );
  const edited = [...new Set([...ledger.read().state.edited_settings, ...keeper.editedBeforeCrash])];
  if (edited.length > 0)
    warn(run.emit, `${listSome(edited)} changed during the last run. This run uses the new version: check it.`);
  return run;
}

/** Agents find `ralph` on their PATH however Ralph itself was started. */
function childEnvOf({ workspace, env, ralphArgv }: RunRequest, tag: string): NodeJS.ProcessEnv {
  const bin = vaultPath(workspace, "bin", "ralph");
  writeAtomic(bin, `#!/bin/sh\nexec ${ralphArgv.map(shellQuote).join(" ")} "$@"\n`, { durable: false });
  chmodSync(bin, 0o755);
  return withTag(
    { ...withoutGitLocation(env), PATH: `${dirname(bin)}${delimiter}${env.PATH ?? ""}`, RALPH_BIN: bin },
    tag,
  );
}
