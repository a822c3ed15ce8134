// The user's `[hooks]`. They may run files that an agent has edited, so they start as gates do: in the sandbox, if any.
import { RalphError } from "@ralph/core/errors";
import type { Entry } from "@ralph/core/state/entries";
import { formatDuration, formatStamp } from "@ralph/core/system/format";
import { oneLine } from "@ralph/core/system/text";
import { taskJson } from "@ralph/core/task-list/task-json";
import type { Agent } from "../agent/resolve.ts";
import { warn } from "../events.ts";
import { gistOf } from "../exec/excerpt.ts";
import type { Ending, Lifetime } from "../exec/lifetime.ts";
import { OutputTail } from "../exec/output-tail.ts";
import { Recorder } from "../exec/recorder.ts";
import { checkArgv, excerptForEvent } from "../exec/shell-command.ts";
import { watchGateWrites } from "../git/gate-writes.ts";
import { NO_VERDICT, type Verdict } from "../iteration/verdict.ts";
import { mayTouchCheckout } from "../journal/locks.ts";
import { WorktreeLane } from "../journal/worktree-lane.ts";
import { findEntry } from "../tasks/entries.ts";
import { progressIn } from "../tasks/progress.ts";
import { remark } from "../tasks/remarks.ts";
import { contextFor, type Workplace } from "../workplace/workplace.ts";
import { asSetUp } from "../workplace/worktree/prepare.ts";
import { exitCodeOf } from "./ending.ts";
import { openInPlace } from "./open-lane.ts";
import type { Run } from "./run.ts";

/** After a stop, an `after_` hook still gets this long to clean up. */
const GRACE_MS = 5000;

interface Occasion {
  hook: "before_run" | "before_task" | "after_task" | "after_run";
  turn?: { entry: Entry; agent: Agent; iteration: number; attempt: number };
  /** For an `after_` hook. */
  result?: { outcome: string; reason: string | null; commit?: string | null; exit_code?: number };
}

/** False where a stop cut it short. Throws where it fails. */
export async function beforeRun(run: Run): Promise<boolean> {
  const failure = await runInCheckout(run, { hook: "before_run" });
  if (run.lifetime.signal.aborted) return false;
  if (!failure) return true;
  throw new RalphError(`No task was started, since ${failure}`, {
    hint: "Fix that, or before_run under [hooks], and run again.",
  });
}

export async function afterRun(run: Run, ending: Ending): Promise<void> {
  const result = { outcome: ending.reason, reason: ending.message, exit_code: exitCodeOf(ending) };
  const failure = await runInCheckout(run, { hook: "after_run", result });
  if (failure) await remark({ ledger: run.ledger, emit: run.loop.emit }, `At the end of the run, ${failure}`);
}

/** Runs `iterate` between the two task hooks. Where the first fails, the verdict says so, and nothing else runs. */
export async function withTaskHooks(
  { place, entry, agent }: { place: Workplace; entry: Entry; agent: Agent },
  lifetime: Pick<Lifetime, "isEnding">,
  iterate: () => Promise<Verdict>,
): Promise<Verdict> {
  const turn = { entry, agent, iteration: place.lane.record.iteration, attempt: entry.record.attempts + 1 };
  const skipped = await runAmongWork(place, { hook: "before_task", turn });
  if (skipped) return place.launcher.signal.aborted ? NO_VERDICT : { ...NO_VERDICT, skipped };
  let verdict: Verdict | undefined;
  try {
    verdict = place.config.hooks.before_task && lifetime.isEnding() ? NO_VERDICT : await iterate();
    return verdict;
  } finally {
    const result = {
      outcome: verdict?.blockedBy ? "blocked" : (verdict?.outcome ?? "error"),
      reason: (verdict?.blockedBy ?? verdict?.failure)?.reason ?? verdict?.note ?? null,
      commit: verdict?.committed?.commit ?? null,
    };
    const failure = await runAmongWork(place, { hook: "after_task", turn, result });
    const text = `For task ${oneLine(entry.task.id, 40)}, ${failure}`;
    // A broken hook fails each time, and once is enough for the summary.
    const isNoted = place.ledger.read().state.last_run?.notes?.some((note) => note.includes("the after_task hook"));
    if (failure) await (isNoted ? warn(place.emit, text) : remark(place, text));
  }
}

async function runInCheckout(run: Run, occasion: Occasion): Promise<string | null> {
  if (!run.config.hooks[occasion.hook]?.trim()) return null;
  return (mayTouchCheckout(run) ? runAmongWork : runHook)(openInPlace(run).place, occasion);
}

/** What a hook writes is like what a gate writes: no work of the agent's, and no reason to refuse the next run. */
async function runAmongWork(place: Workplace, occasion: Occasion): Promise<string | null> {
  const { config, checkout, lane } = place;
  if (!config.hooks[occasion.hook]?.trim()) return null;
  const noteWrites = watchGateWrites(place, await checkout.status({ fresh: true }), { crashProof: true });
  const start = (): Promise<string | null> => runHook(place, occasion).finally(noteWrites);
  const failure = await (lane instanceof WorktreeLane ? asSetUp(lane, start) : start());
  const { work } = lane;
  if (work && !lane.attempt) checkout.disownOtherFiles(work.baseline, work.lastChanges, await checkout.status());
  return failure;
}

/** Gives how it failed, in words; null where it passed. */
async function runHook(place: Workplace, occasion: Occasion): Promise<string | null> {
  const { workspace, config, ledger, emit } = place;
  const { hook, turn, result } = occasion;
  const iteration = turn?.iteration ?? ledger.read().state.iteration;
  const recorder = new Recorder(workspace.root, `${formatStamp(Date.now())}-${hook}-${iteration}`);
  const { exec, cwd, env, signal } = contextFor(place, recorder, iteration, turn?.entry.task);
  const argv = await checkArgv(config.hooks[hook] ?? "", config);
  const timeoutMs = config.hooks.timeout_seconds * 1000;
  const tail = new OutputTail();
  const take = (chunk: Buffer): void => {
    tail.push(chunk);
    recorder.log(chunk);
  };
  const grace = result && delayed(signal);
  const check = { kind: "hook", command: hook } as const;
  emit({ type: "check_started", ...check });
  try {
    const ran = await exec.run({
      ...{ argv, cwd, timeoutMs, onStdout: take, onStderr: take },
      env: { ...env, ...variablesOf(place, occasion) },
      stdin: `${JSON.stringify(inputOf(place, occasion))}\n`,
      signal: grace?.signal ?? signal,
    });
    const { ending, code, durationMs } = ran;
    const passed = ending === "exit" && code === 0;
    recorder.receipt(hook, argv, ran, { cmd: config.hooks[hook], passed, output_tail: tail.text(2000) });
    if (ending === "abort") return `the ${hook} hook was cut short by the stop`;
    const printed = passed ? "" : tail.text().trim();
    const output = excerptForEvent(printed);
    emit({ type: "check_finished", ...check, passed, binding: !result, durationMs, output });
    if (passed) return null;
    const how =
      ending === "timeout"
        ? `timed out after ${formatDuration(timeoutMs)}`
        : `failed (${code === null ? ran.signal : `status ${code}`})`;
    return `the ${hook} hook ${how}${printed && `: ${oneLine(gistOf(printed), 300)}`}`;
  } finally {
    grace?.release();
    recorder.close();
  }
}

function variablesOf({ workspace }: Workplace, { hook, turn, result }: Occasion): NodeJS.ProcessEnv {
  return {
    RALPH_ROLE: "hook",
    RALPH_HOOK: hook,
    RALPH_PROJECT: workspace.projectRoot,
    RALPH_ATTEMPT: String(turn?.attempt ?? ""),
    RALPH_AGENT: turn?.agent.name ?? "",
    RALPH_MODEL: turn?.agent.model ?? "",
    RALPH_OUTCOME: result?.outcome ?? "",
  };
}

function inputOf({ workspace, ledger, launcher }: Workplace, { hook, turn, result }: Occasion): object {
  return {
    hook,
    loop_id: launcher.loopId,
    project: workspace.projectRoot,
    progress: progressIn(ledger),
    task: turn ? taskJson((findEntry(ledger, turn.entry.record.key) ?? turn.entry).task) : null,
    ...(turn && {
      iteration: turn.iteration,
      attempt: turn.attempt,
      agent: turn.agent.name,
      model: turn.agent.model ?? null,
    }),
    ...result,
  };
}

/** A signal that follows `stop` after the grace period. */
function delayed(stop: AbortSignal): { signal: AbortSignal; release(): void } {
  const later = new AbortController();
  const startTimer = (): void => void setTimeout(() => later.abort(), GRACE_MS).unref();
  if (stop.aborted) startTimer();
  else stop.addEventListener("abort", startTimer);
  return { signal: later.signal, release: () => stop.removeEventListener("abort", startTimer) };
}
