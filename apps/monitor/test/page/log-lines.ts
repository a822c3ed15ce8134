import { randomUUID } from "node:crypto";
import type { LoopEvent } from "@ralph/agents/loop-events";

// Lines as Claude Code and `ralph run` write them.

const line = (record: object): string => `${JSON.stringify(record)}\n`;
const assistant = (block: object): string => line({ type: "assistant", message: { content: [block] } });

export const session = (project: string): string =>
  line({ type: "system", subtype: "init", cwd: `/srv/${project}`, session_id: randomUUID(), model: "opus" });

export const says = (text: string): string => assistant({ type: "text", text });

export const calls = (id: string, name: string, input: object): string =>
  assistant({ type: "tool_use", id, name, input });

export const answers = (id: string, content: string, failed = false): string =>
  line({ type: "user", message: { content: [{ type: "tool_result", tool_use_id: id, content, is_error: failed }] } });

export function uses(name: string, input: object, output = "", failed = false): string {
  const id = randomUUID();
  return calls(id, name, input) + answers(id, output, failed);
}

export const finishes = (costUsd: number): string =>
  line({ type: "result", subtype: "success", is_error: false, result: "Done", total_cost_usd: costUsd });

/** The messages "Step <from>" to "Step <to>". */
export const steps = (from: number, to: number): string =>
  Array.from({ length: to - from + 1 }, (_, index) => says(`Step ${from + index}`)).join("");

export const ralph = (event: LoopEvent): string => line({ type: "ralph", timestamp: new Date().toISOString(), event });

const progress = { done: 2, total: 5, blocked: 0 };

/** A run that is on the third of five tasks. */
export function startsRun(project: string, { branch = "main", task = "Add refunds" } = {}): string {
  const run = { loopId: "loop-1", project, root: `/srv/${project}`, branch, source: "TASKS.md", agent: "claude" };
  const iteration = { iteration: 4, task: { id: "3", title: task }, position: 3, attempt: 1, agent: "claude" };
  return [
    ralph({ type: "run_started", ...run, mode: "tasks", gates: [], limits: [], workers: 1, progress }),
    ralph({ type: "iteration_started", ...iteration, progress }),
    ralph({ type: "agent_started", role: "build", agent: "claude", format: "claude" }),
    session(project),
  ].join("");
}

export function finishesIteration(costUsd: number): string {
  const iteration = { iteration: 4, task: { id: "3", title: "Add refunds" }, reason: null, durationMs: 1000 };
  return ralph({ type: "iteration_finished", ...iteration, outcome: "progress", costUsd, totalCostUsd: costUsd });
}

export function endsRun(reason: "completed" | "blocked", message: string): string {
  const exitCode = reason === "completed" ? 0 : 1;
  return ralph({ type: "run_ended", reason, exitCode, message, progress, costUsd: 1.5, durationMs: 60_000 });
}
