import type { Task } from "./task.ts";

/** A task as the list has it, for scripts. */
export function taskJson({ id, title, status, description, criteria, verify, dependsOn, ...task }: Task): object {
  const { priority, group, model = null, agent = null, checkpoint, line } = task;
  const settings = { depends_on: dependsOn, priority, group, model, agent, checkpoint };
  return { id, title, status, description, criteria, verify, ...settings, line };
}
