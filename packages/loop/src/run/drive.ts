import { basename } from "node:path";
import { gateCommands } from "@ralph/core/config/gates";
import { loopBranch } from "@ralph/core/loops/checkouts";
import { heldFiles } from "@ralph/core/state/held-settings";
import { NOTHING_SPENT } from "@ralph/core/state/schema";
import { awakeMs } from "@ralph/core/system/awake-clock";
import { messageOf } from "@ralph/core/system/errno";
import { oneLine } from "@ralph/core/system/text";
import { needsNoWork, noteOnModelLines, notesOn } from "@ralph/core/task-list/select";
import { type ListStatus, listStatus } from "@ralph/core/task-list/suggest";
import { warn } from "../events.ts";
import type { ExecContext } from "../exec/executor.ts";
import { withGateSlot } from "../exec/gate-slots.ts";
import type { Ending } from "../exec/lifetime.ts";
import { watchGateWrites } from "../git/gate-writes.ts";
import { progressIn } from "../tasks/progress.ts";
import { remark } from "../tasks/remarks.ts";
import { type Workplace, withLog } from "../workplace/workplace.ts";
import { removeSpares } from "../workplace/worktree/remove.ts";
import { installInCheckout } from "./between-iterations.ts";
import { concludeRun, exitCodeOf, isCutShort, isFinished } from "./ending.ts";
import { FinalCheck } from "./final-check/final-check.ts";
import { afterRun, beforeRun } from "./hooks.ts";
import { describeLimits } from "./limits.ts";
import type { RunRequest } from "./request.ts";
import { pruneAttempts } from "./retention.ts";
import type { Run, Scope } from "./run.ts";
import { startRun } from "./start.ts";
import { hasWork } from "./take.ts";
import { awaitWork } from "./watch.ts";
import { workThroughTasks } from "./worker.ts";

export interface RunSummary extends Ending {
  loopId: string;
  exitCode: number;
  status: ListStatus;
  /** Of this run alone. */
  costUsd: number | null;
  durationMs: number;
  iterations: number;
  /** Config, prompt and permission files whose edits wait for a person to accept them. */
  editedSettings: string[];
  /** Warnings that are worth repeating. */
  notes: string[];
}

/** Takes an open run from its first gate to its summary. */
export async function driveRun(run: Run, request: RunRequest, placement: Scope["placement"]): Promise<RunSummary> {
  const { workspace, config, source, loop, ledger, lifetime, limits, gates, agents } = run;
  const startedAt = awakeMs();
  const { scope, base } = await startRun(run, request, placement);
  loop.emit({
    type: "run_started",
    loopId: loop.id,
    project: config.core.project_name ?? basename(workspace.projectRoot),
    root: base.place.lane.dir,
    checkout: workspace.root,
    branch: placement === "worktree" ? loopBranch(loop.id) : scope.branch,
    mode: source.kind === "list" ? "tasks" : "prompt",
    source: source.file,
    agent: run.fleet ? (config.loop.agent ?? "each worker's own") : agents.pool.main.name,
    fleet: request.fleet?.address,
    isSandboxed: config.sandbox.enabled,
    gates: gateCommands(config),
    limits: describeLimits(config.loop, request.untilMs),
    workers: placement === "parallel" ? config.parallel.max_workers : 1,
    progress: progressIn(ledger),
  });

  warnOfUnusedModels(run);

  const finalCheck = new FinalCheck(run, base.place, scope.branch, ledger.read().state.last_run?.unchecked_since ?? "");
  // A list that the last iteration before --until has finished is believed no more readily than any other.
  const isThrough = (): boolean =>
    !isCutShort(lifetime) ||
    (lifetime.ending?.isAtUntil === true && !lifetime.control.stopReason && isFinished(run, request));
  const endsWithCheck = (): boolean =>
    config.proof.clean_checkout && config.git.auto_commit && !request.step && !request.pr && isThrough();
  const remoteGivesWork = async (): Promise<boolean> => {
    await run.remote?.settle({ mayEnd: !staysUp });
    return Boolean(run.remote) && !request.taskId && !lifetime.isEnding() && hasWork(run, { own: base.place.lane });
  };
  const staysUp = request.watch && source.kind === "list";
  let gatesRan = false;
  let isSetUp = false;
  try {
    isSetUp = await beforeRun(run);
    gatesRan = await runGates(run, base.place, "start");
    await run.remote?.start();
    do {
      await workThroughTasks(run, scope, base);
      await run.queue.process(loop.emit, { retry: "now" });
      await installInCheckout(run);
    } while (
      (endsWithCheck() && (await finalCheck.run())) ||
      (await remoteGivesWork()) ||
      (staysUp && (await awaitWork(run, base)))
    );
    // The task that turned a gate green may have been another loop's, or the last one may have been ticked by hand.
    const isOwed = isFinished(run, request)
      ? gates.areBehind || (gates.red.size > 0 && limits.iterations > 0)
      : gates.areBehind && !isCutShort(lifetime);
    if (isOwed && !request.step) gatesRan = await runGates(run, base.place, "end");
  } catch (error) {
    lifetime.fail(error);
  }
  await run.remote?.stop();
  await base.place.leave().catch(lifetime.fail);
  await removeSpares(base.place, run.spares).catch(lifetime.fail);
  await reportUnsentGuidance(run).catch(lifetime.fail);

  const ending = concludeRun(run, request, { gatesRan: gatesRan && finalCheck.isComplete, broken: finalCheck.verdict });
  lifetime.ending = ending;
  // After an error, such as a full disk, the end must still be told.
  await recordEnding(run, ending).catch((thrown) => {
    if (ending.reason !== "error") throw thrown;
  });
  if (isSetUp) await afterRun(run, ending).catch((error) => warn(loop.emit, `The after_run hook: ${messageOf(error)}`));
  const status = listStatus(ledger, config);
  const totals = { exitCode: exitCodeOf(ending), costUsd: agents.costUsd, durationMs: awakeMs() - startedAt };
  const { reason, message, hint } = ending;
  loop.emit({ type: "run_ended", reason, message, hint, progress: status.progress, ...totals });
  const editedSettings = heldFiles(workspace);
  const { list, state } = ledger.read();
  const notes = [...(state.last_run?.notes ?? []), ...(list ? notesOn(list) : [])].filter(
    (note) => !message.includes(note) && note !== hint,
  );
  return { ...ending, ...totals, loopId: loop.id, status, iterations: limits.iterations, editedSettings, notes };
}

function warnOfUnusedModels({ config, ledger, loop: { emit } }: Run): void {
  const { model, model_ladder: ladder } = config.loop;
  if (model && ladder.length > 0 && !ladder.includes(model))
    warn(emit, `The model ${model} is not in model_ladder, so tasks that start with it stay with it.`);
  const note = noteOnModelLines(ledger.read().list?.tasks ?? []);
  if (note) warn(emit, note);
}

/** Runs every gate on the branch as it stands. False where a stop came first, so that nothing is known. */
async function runGates({ config, gates, lifetime }: Run, place: Workplace, logName: string): Promise<boolean> {
  if ((await place.prepare()) && !lifetime.signal.aborted && gateCommands(config).length > 0) {
    const noteWrites = watchGateWrites(place, await place.checkout.status({ fresh: true }), { crashProof: true });
    const unfinished = Boolean(place.lane.work);
    const runAll = (context: ExecContext): Promise<void> => gates.runAll(context, { unfinished });
    await withLog(place, logName, (context) => withGateSlot(context, runAll)).finally(noteWrites);
  }
  return !lifetime.signal.aborted;
}

async function reportUnsentGuidance({ config, ledger, loop, steering }: Run): Promise<void> {
  for (const message of steering.unsent()) {
    const text = `This guidance reached no prompt: "${oneLine(message, 300)}". For the next run, put it in ${config.files.feedback}.`;
    await remark({ ledger, emit: loop.emit }, text);
  }
}

async function recordEnding({ config, loop, ledger, guards }: Run, { reason, message, hint }: Ending): Promise<void> {
  guards.backups.sync();
  await ledger.update((draft) => {
    const { state, entries } = draft;
    state.edited_settings = heldFiles(ledger.workspace);
    if (state.last_run?.loop_id === loop.id) {
      Object.assign(state.last_run, { ended: new Date().toISOString(), reason, message });
      // The report cannot work out this remedy, and whoever reads it has not seen the terminal.
      if (reason === "error" && hint) state.last_run.notes = [...(state.last_run.notes ?? []), hint];
    }
    if (entries.every(({ task }) => needsNoWork(task))) draft.spent = NOTHING_SPENT;
  });
  pruneAttempts(config, ledger);
}
