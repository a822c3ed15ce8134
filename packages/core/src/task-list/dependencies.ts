import { listSome, oneLine } from "../system/text.ts";
import { listError } from "./problems.ts";
import { needsNoWork } from "./select.ts";
import type { Task } from "./task.ts";

const NOTHING = /^(?:none|nothing|n\/a|[-–—]|\[\]|)\.?$/i;

/**
 * Turns each task's references into ids, in place, and refuses a list that could never finish.
 * What a done task depended on no longer matters, so finished work can be pruned.
 */
export function resolveDependencies(file: string, tasks: readonly Task[]): void {
  const byId = new Map<string, Task>();
  for (const task of tasks) {
    const first = byId.get(task.id);
    if (first) {
      const problem = `the id "${oneLine(task.id)}" is already used on line ${first.line}.`;
      throw listError(file, task.line, problem, "Give each task an id of its own.");
    }
    byId.set(task.id, task);
  }
  let byName: Map<string, Task[]> | undefined;

  function find(reference: string, from: Task): string | undefined {
    if (byId.has(reference)) return reference;
    byName ??= indexByName(tasks);
    const [match, other] = byName.get(nameKey(reference)) ?? [];
    if (!other || from.status === "done") return match?.id;
    const problem = `"${oneLine(reference)}" names both the task on line ${match?.line} and the one on line ${other.line}.`;
    throw listError(file, from.line, problem, "Name the dependency by its id.");
  }

  function resolve(written: string, from: Task): string[] {
    const whole = find(written, from);
    if (whole !== undefined) return [whole];
    return written
      .split(/[,;&，、]| and /i)
      .map((part) => part.trim())
      .filter((part) => !NOTHING.test(part))
      .flatMap((part) => find(part, from) ?? spelledIds(part).map((id) => find(id, from) ?? id));
  }

  for (const task of tasks) {
    if (task.dependsOn.length === 0) continue;
    task.dependsOn = [...new Set(task.dependsOn.flatMap((written) => resolve(written, task)))];
    const unknown = needsNoWork(task) ? undefined : task.dependsOn.find((id) => !byId.has(id));
    if (unknown !== undefined) {
      const problem = `"${oneLine(task.title, 60)}" depends on "${oneLine(unknown, 60)}", which is not in the list.`;
      const ids = listSome(tasks.map(({ id }) => oneLine(id, 40)));
      throw listError(file, task.line, problem, `Name a task by its id (${ids}) or by its exact title.`);
    }
  }
  refuseCycle(file, byId);
}

function nameKey(text: string): string {
  return text
    .normalize()
    .toLowerCase()
    .replace(/[*`"“”]|\.$/g, "")
    .trim();
}

/** A task answers to its id and title in any letter case, and to a label such as "T3" that starts its title. */
function indexByName(tasks: readonly Task[]): Map<string, Task[]> {
  const index = new Map<string, Task[]>();
  for (const task of tasks) {
    const title = nameKey(task.title);
    const label = /^\[?([a-z]{1,8}-?\d+(?:\.\d+)*)\b/.exec(title)?.[1] ?? title;
    for (const name of new Set([nameKey(task.id), title, label])) {
      const named = index.get(name);
      if (named) named.push(task);
      else index.set(name, [task]);
    }
  }
  return index;
}

/** The ids in "task 2", "#2 (the model)", "1 2" or "1-3". */
function spelledIds(part: string): string[] {
  const bare = part.replace(/^and /i, "").replace(/^tasks? ?/i, "");
  const ids = (bare.split(" (")[0] ?? "").replace(/[#`[\]]|\.$/g, "").trim();
  const range = /^(\d{1,5}) ?[-–] ?(\d{1,5})$/.exec(ids);
  const length = range ? Number(range[2]) - Number(range[1]) + 1 : 0;
  if (length > 0 && length <= 100) return Array.from({ length }, (_, step) => String(Number(range?.[1]) + step));
  return /^[\d ]+$/.test(ids) ? ids.split(/ +/) : [ids || part];
}

/** A depth-first walk on a stack of its own, because a chain can be as long as the list. */
function refuseCycle(file: string, byId: ReadonlyMap<string, Task>): void {
  const state = new Map<Task, "entered" | "sound">();
  for (const start of byId.values()) {
    if (start.status === "done" || start.dependsOn.length === 0 || state.has(start)) continue;
    const path = [{ task: start, next: 0 }];
    state.set(start, "entered");
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const id = top.task.dependsOn[top.next++];
      const task = id === undefined ? undefined : byId.get(id);
      if (!task) {
        state.set(top.task, "sound");
        path.pop();
      } else if (state.get(task) === "entered") {
        const cycle = [...path.slice(path.findIndex((step) => step.task === task)).map((step) => step.task), task];
        const chain = cycle.map((member) => `${member.id} (${oneLine(member.title, 30)})`).join(" -> ");
        const problem = `the dependencies form a cycle: ${oneLine(chain, 400)}.`;
        throw listError(file, task.line, problem, "Remove one of these dependencies.");
      } else if (task.status !== "done" && !state.has(task)) {
        state.set(task, "entered");
        path.push({ task, next: 0 });
      }
    }
  }
}
