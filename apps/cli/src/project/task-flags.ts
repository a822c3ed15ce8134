import { RalphError } from "@ralph/core/errors";
import { oneLine } from "@ralph/core/system/text";
import { parsePriority } from "@ralph/core/task-list/directives";
import type { NewTask } from "@ralph/core/task-list/task";
import type { InferredOptionTypes } from "yargs";
import { repeatableFlag, textFlag } from "../usage/flags.ts";

/** What `task add` and `task edit` share. */
export const TASK_FLAGS = {
  description: { ...textFlag("More about the task"), alias: "d" },
  criterion: repeatableFlag("An acceptance criterion"),
  verify: repeatableFlag("A command that must pass"),
  "depends-on": repeatableFlag("Ids of tasks that come first"),
  priority: textFlag("A number (lower goes first), high, medium or low"),
  group: textFlag("Tasks of one group never run at the same time"),
  model: textFlag("The model for this task"),
  agent: textFlag("The agent for this task"),
} as const;

/** The parts of a task that the flags give. The others are undefined. */
export function partsOf(flags: InferredOptionTypes<typeof TASK_FLAGS>): Partial<NewTask> {
  const priority = flags.priority === undefined ? undefined : parsePriority(flags.priority);
  if (priority === null) {
    throw new RalphError(`"${oneLine(flags.priority ?? "")}" is no priority.`, {
      hint: "Give a number, high, medium or low.",
    });
  }
  return {
    description: flags.description,
    criteria: flags.criterion,
    verify: flags.verify,
    dependsOn: flags["depends-on"]?.flatMap((ids) => ids.split(",")),
    priority,
    group: flags.group,
    model: flags.model,
    agent: flags.agent,
  };
}
