import { RalphError } from "@ralph/core/errors";
import { orRalphError } from "@ralph/core/system/problems";
import { isSameChoice } from "@ralph/core/task-list/choice";
import { setTaskStatus } from "@ralph/core/task-list/edit";
import { readTaskList } from "@ralph/core/task-list/locate";
import { noTasksError } from "@ralph/core/task-list/no-tasks";
import type { Task, TaskList } from "@ralph/core/task-list/task";
import { quoteTitles } from "../../tasks/edits-in-words.ts";

export interface Plan {
  list: TaskList;
  added: Task[];
  /** Existing tasks that were given more detail. */
  extended: Task[];
  /** Tasks whose mark the agent had changed, and that have their own again. */
  remarked: Task[];
}

const DETAILS = ["criteria", "verify", "dependsOn"] as const;
const MOST_PROBLEMS = 10;

/** Reads the list as the agent left it. Gives the plan, or what is wrong with it in words for the agent. */
export function checkPlan(root: string, before: TaskList): Plan | { problems: string[] } {
  const plan = orRalphError(() => {
    const draft = readTaskList(root, before.file, before);
    if (draft.tasks.length === 0) throw noTasksError(draft);
    const drafted = new Map(draft.tasks.map((task) => [task.id, task]));
    const problems = before.tasks.flatMap((old) => lossOf(old, drafted.get(old.id), draft) ?? []);
    return problems.length > 0 ? { problems: problems.slice(0, MOST_PROBLEMS) } : withOldMarks(before, draft);
  });
  return plan instanceof RalphError ? { problems: [plan.message] } : plan;
}

/** An existing task may gain detail, and lose nothing: not even its id, which people and other tasks go by. */
function lossOf(old: Task, now: Task | undefined, draft: TaskList): string | null {
  const name = `The existing task ${old.id}, ${quoteTitles([old])},`;
  if (now?.title !== old.title) {
    const moved = draft.tasks.find((task) => task.title === old.title);
    return moved
      ? `${name} has become task ${moved.id}. New tasks go after the existing ones.`
      : `${name} was removed or retitled.`;
  }
  const lost = DETAILS.flatMap((key) => old[key].filter((item) => !now[key].includes(item)));
  if (lost.length > 0) return `${name} has lost this criterion, command or dependency: ${lost[0]}`;
  if (!now.description.includes(old.description)) return `${name} has lost its description.`;
  if (!isSameChoice(old, now)) return `${name} must keep its Model and Agent as they were.`;
  return old.status === "done" && hasGrown(old, now) ? `${name} is done, and must stay as it is.` : null;
}

function hasGrown(old: Task, now: Task): boolean {
  const changed = (["description", "priority", "group"] as const).some((key) => old[key] !== now[key]);
  return changed || DETAILS.some((key) => now[key].length > old[key].length);
}

function withOldMarks(before: TaskList, draft: TaskList): Plan {
  const olds = new Map(before.tasks.map((task) => [task.id, task]));
  const markOf = (task: Task): Task["status"] =>
    olds.get(task.id)?.status ?? (task.status === "deferred" ? task.status : "open");
  const remarked = draft.tasks.filter((task) => task.status !== markOf(task));
  const list = remarked.reduce(
    (result, task) => setTaskStatus(result, task.id, markOf(task), olds.get(task.id)?.blockedReason ?? undefined),
    draft,
  );
  return {
    list,
    added: list.tasks.filter((task) => !olds.has(task.id)),
    extended: list.tasks.filter((task) => hasGrown(olds.get(task.id) ?? task, task)),
    remarked,
  };
}
