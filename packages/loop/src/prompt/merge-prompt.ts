import type { Failure } from "@ralph/core/state/schema";
import type { Task } from "@ralph/core/task-list/task";
import type { Project } from "../project.ts";
import { projectNotes } from "./project-context.ts";
import { describeTask, faultWithin, fenced, joinParts, section, within } from "./sections.ts";

const ROLE = `# Fix a merge

Finished work is being merged with newer work by others, and the two do not fit yet. This folder holds the merge as it stands.

Make both changes work together, and keep what each was for: never settle it by dropping one side or by weakening a check. Remove every conflict marker, and \`git add\` each file that you settle. Do not abort the merge, commit or switch branches. Ralph runs the project's checks afterwards. If the two cannot be reconciled, change nothing, and end with the line \`BLOCKED: <why>\`.`;

interface Merge {
  tasks: Task[];
  /** The user's prompt, where the work was not on a task list. */
  request: string | null;
  target: string;
  failure: Failure;
  /** The other side: tasks, or commits in words. */
  others: (Task | string)[];
}

export function mergePrompt(project: Project, { tasks, request, target, failure, others }: Merge): string {
  const { max_task_chars, max_failure_chars } = project.config.prompt;
  const work = within(request ?? joinParts(tasks.map(describeTask)), max_task_chars, "start");
  const otherSide = others.map((other) => (typeof other === "string" ? other : describeTask(other)));
  const parts = [
    ROLE,
    projectNotes(project),
    section(`The work that is being merged into ${target}`, work),
    section(`What ${target} has gained meanwhile`, within(joinParts(otherSide), max_task_chars, "start")),
    section("What is wrong", joinParts([failure.reason, fenced(faultWithin(failure.output, max_failure_chars))])),
  ];
  return `${joinParts(parts)}\n`;
}
