import { nextSteps, type ProjectReport, secondsIn, type Unreadable } from "@ralph/loop";
import { loopJson } from "../views/loop-list.ts";
import { NO_STATUS, statusJson } from "../views/status.ts";
import { taskStatusJson } from "../views/task.ts";

export function reportJson(report: ProjectReport | Unreadable, nowMs: number): object {
  if ("error" in report) return report;
  const { project, name, status, tasks, loops } = report;
  return {
    project,
    name,
    ...statusJson(status ?? NO_STATUS),
    cost_usd: report.costUsd,
    planning_cost_usd: report.planningCostUsd,
    seconds: Math.round(secondsIn(report) * 10) / 10,
    tasks: tasks.map((task) => ({ ...taskStatusJson(task), done_at: task.doneAt })),
    models: report.models.map(({ firstTries, firstTriesPassed, costUsd, ...rest }) => ({
      ...rest,
      first_tries: firstTries,
      first_tries_passed: firstTriesPassed,
      cost_usd: costUsd,
    })),
    loops: loops.map((loop) => loopJson(loop, nowMs)),
    notes: report.notes,
    next_steps: nextSteps(report),
  };
}
