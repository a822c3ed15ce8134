import type { Entry } from "@ralph/core/state/entries";
import type { Attempt, GateOutcome, Work } from "@ralph/core/state/lane";
import { formatStamp } from "@ralph/core/system/format";
import type { Account, Agents } from "../agent/agents.ts";
import type { Agent } from "../agent/resolve.ts";
import type { Gates } from "../checks/gates.ts";
import type { CheckPipeline } from "../checks/pipeline.ts";
import type { Delivery } from "../delivery/delivery.ts";
import type { ExecContext } from "../exec/executor.ts";
import { Recorder } from "../exec/recorder.ts";
import type { Survey } from "../git/checkout.ts";
import type { PromptSources } from "../prompt/build-prompt.ts";
import type { Steering } from "../prompt/steering.ts";
import { refOf } from "../tasks/entries.ts";
import { progressIn } from "../tasks/progress.ts";
import { openWork } from "../workplace/work.ts";
import type { OpenLane } from "../workplace/workplace.ts";
import { contextFor, type Workplace } from "../workplace/workplace.ts";
import { anchorText } from "./attempt-files.ts";

/** The seams that an iteration works through. */
export interface IterationTools {
  place: Workplace;
  delivery: Delivery;
  agents: Pick<Agents, "call">;
  checks: CheckPipeline;
  gates: Pick<Gates, "latest">;
  prompts: PromptSources;
  steering: Steering;
}

export interface Iteration {
  place: Workplace;
  /** The task as it was when the iteration began. */
  entry: Entry;
  work: Work;
  attempt: Attempt;
  /** What earlier iterations had changed, and a fingerprint of that. */
  before: Survey;
  fingerprint: string;
  /** An earlier iteration claimed the task, and its checks were cut off. */
  hasClaim: boolean;
  account: Account;
  context: ExecContext;
}

export async function openIteration(
  place: Workplace,
  entry: Entry,
  agent: Agent,
  gatesNow: GateOutcome[],
): Promise<Iteration> {
  const { workspace, lane, checkout, emit } = place;
  const { task, record } = entry;
  const { iteration } = lane.record;
  const hasClaim = lane.state.phase === "claimed" && lane.state.work.key === record.key;
  const isFresh = !lane.work;
  const { work, before } = await openWork(place, entry);
  if (isFresh || (work.misfits && !work.gatesBefore)) work.gatesBefore = gatesNow;
  const hidden = await place.beforeAgent();
  // A claim is booked to whoever made it.
  const maker = (hasClaim && record.models?.at(-1)) || { agent: agent.name, model: agent.model };
  const attempt = { ...newAttempt(iteration, maker.agent), model: maker.model ?? undefined, hidden };
  const { id } = attempt;
  if (hasClaim) lane.startChecks(work, attempt);
  else lane.startAgent(work, attempt);

  const recorder = new Recorder(workspace.root, id, String(iteration));
  emit({ type: "log_opened", attemptId: id, logFile: recorder.logFile });
  announceIteration(place, entry, attempt);
  recorder.context("ANCHOR.md", anchorText(task, attempt, before));
  const account = { usage: attempt, onChange: () => lane.saveSpending() };
  const context = contextFor(place, recorder, iteration, task);
  const fingerprint = checkout.fingerprint(before);
  return { place, entry, work, attempt, before, fingerprint, hasClaim, account, context };
}

export function newAttempt(iteration: number, agent: string): Attempt {
  const startedMs = Date.now();
  const id = `${formatStamp(startedMs)}-iter${String(iteration).padStart(4, "0")}`;
  return { id, iteration, agent, startedMs, costUsd: null, tokens: 0, returnCode: null };
}

export function announceIteration(
  { ledger, emit }: OpenLane,
  entry: Entry,
  { iteration, agent, model }: Attempt,
  machine?: string,
): void {
  const { key, attempts } = entry.record;
  const position = ledger.read().entries.findIndex(({ record }) => record.key === key) + 1;
  const [task, progress] = [refOf(entry), progressIn(ledger)];
  emit({
    type: "iteration_started",
    iteration,
    task,
    position,
    attempt: attempts + 1,
    agent,
    model,
    machine,
    progress,
  });
}
