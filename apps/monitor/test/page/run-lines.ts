import { init, numbered, ralph, saysEach } from "@ralph/testkit/log-lines";

/** The messages "Step <from>" to "Step <to>". */
export const steps = (from: number, to: number): string => saysEach(numbered(from, to + 1, "Step "));

const progress = { done: 2, total: 5, blocked: 0 };

/** A run that is on the third of five tasks. */
export function startsRun(project: string, { branch = "main", task = "Add refunds" } = {}): string {
  const run = { loopId: "loop-1", project, root: `/srv/${project}`, branch, source: "TASKS.md", agent: "claude" };
  const iteration = { iteration: 4, task: { id: "3", title: task }, position: 3, attempt: 1, agent: "claude" };
  return [
    ralph({ type: "run_started", ...run, mode: "tasks", gates: [], limits: [], workers: 1, progress }),
    ralph({ type: "iteration_started", ...iteration, progress }),
    ralph({ type: "agent_started", role: "build", agent: "claude", format: "claude" }),
    init("s1", project),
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
