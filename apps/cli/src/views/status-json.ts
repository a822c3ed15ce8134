import type { ProjectStatus } from "@ralph/core/state/status";

/** The shape that scripts rely on. Fields may be added, never changed. */
export function statusJson(status: ProjectStatus): object {
  const { lastRun } = status;
  return {
    progress: { done: status.progress.done, total: status.progress.total },
    next: status.next,
    cost_usd: status.costUsd,
    tasks: status.tasks.map(({ costUsd, ...task }) => ({ ...task, cost_usd: costUsd })),
    task_list: status.taskList,
    last_iteration: status.iteration,
    last_run: lastRun && {
      loop_id: lastRun.loopId,
      started: lastRun.started,
      ended: lastRun.ended,
      reason: lastRun.reason,
      message: lastRun.message,
    },
  };
}
