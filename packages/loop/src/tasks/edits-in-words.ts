import { listSome, oneLine } from "@ralph/core/system/text";
import type { Task, TaskList } from "@ralph/core/task-list/task";

export function quoteTitles(tasks: readonly { title: string }[]): string {
  const titles = tasks.map((task) => `"${oneLine(task.title, 60)}"`);
  return listSome(titles, 3);
}

export const describe = (verb: string, tasks: readonly Task[]): string[] =>
  tasks.length > 0 ? [`${verb} ${quoteTitles(tasks)}`] : [];

export function describeEdits(good: TaskList, moved: ReadonlyMap<string, Task>, added: readonly Task[]): string[] {
  const where = (differs: (old: Task, now: Task) => boolean): Task[] =>
    good.tasks.flatMap((old) => [moved.get(old.id) ?? old].filter((now) => differs(old, now)));
  const wording = ({ title, description, criteria, verify }: Task): string =>
    [title, description, ...criteria, ...verify].join("\n");
  const dependencies = (task: Task): string => String(task.dependsOn.flatMap((id) => moved.get(id)?.id ?? []));
  const lines = good.tasks.flatMap((task) => moved.get(task.id)?.line ?? []);
  const edits = {
    added,
    removed: good.tasks.filter((task) => !moved.has(task.id)),
    reworded: where((old, now) => wording(old) !== wording(now)),
    "changed the dependencies of": where((old, now) => old !== now && dependencies(old) !== String(now.dependsOn)),
    "changed the priority or group of": where((old, now) => old.priority !== now.priority || old.group !== now.group),
    reopened: where((old, now) => old.status !== "open" && now.status === "open"),
    blocked: where((old, now) => old.status !== "blocked" && now.status === "blocked"),
  };
  const reordered = lines.some((line, index) => line < (lines[index - 1] ?? 0)) ? ["reordered"] : [];
  return [...Object.entries(edits).flatMap(([verb, tasks]) => describe(verb, tasks)), ...reordered];
}
