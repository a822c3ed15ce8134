import { join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { orRalphError } from "@ralph/core/system/problems";
import { filesOfList } from "@ralph/core/task-list/folder-text";
import type { Task, TaskList } from "@ralph/core/task-list/task";
import { spellingOf } from "../agent/pool.ts";
import { type Context, resolveAgent } from "../agent/resolve.ts";

/**
 * Refuses a list whose open tasks name an agent that cannot be started. A tracker's task is skipped in its turn
 * instead, since one issue must not keep the others from being done.
 */
export function requireTaskAgents(context: Context, list: TaskList | null, taskId?: string): void {
  if (!list || list.dialect === "tracker") return;
  const checked = new Set<string>();
  for (const task of list.tasks) {
    const { id, status, agent } = task;
    if (!agent || status !== "open" || (taskId ?? id) !== id || checked.has(agent)) continue;
    checked.add(agent);
    const error = orRalphError(() => resolveAgent(spellingOf(agent, context), context));
    if (!(error instanceof RalphError)) continue;
    throw new RalphError(`${placeOfAgent(list, task)}: ${error.message}`, {
      hint: `${error.hint}\nIf that line is not meant to choose the agent for task ${id}, reword it.`,
    });
  }
}

function placeOfAgent(list: TaskList, { file = "", line, agent = "" }: Task): string {
  const path = join(list.file, file);
  const text = filesOfList(list.file, list.text).find(([other]) => join(other) === path)?.[1] ?? "";
  const index = text
    .toLowerCase()
    .split("\n")
    .findIndex(
      (words, at) => at + 1 >= line && /agent["'*_ ]*[:：]/.test(words) && words.includes(agent.toLowerCase()),
    );
  return `${path}:${index < 0 ? line : index + 1}`;
}
