import type { Failure } from "@ralph/core/state/schema";
import { listSome } from "@ralph/core/system/text";
import type { Task, TaskList } from "@ralph/core/task-list/task";
import type { Project } from "../project.ts";
import type { Settings } from "../settings.ts";
import * as context from "./project-context.ts";
import { bullets, describeTask, faultWithin, fenced, joinParts, section, within } from "./sections.ts";
import type { Directions } from "./steering.ts";

/** What goes into every prompt of a run. */
export interface PromptSources extends Project {
  settings: Settings;
  /** The user's own prompt; null for a task list. */
  prompt: string | null;
  /** Findings of the constraint scan. */
  promptNotes?: string[];
  /** Gates that failed when they last ran, with the end of their output. */
  redGates: ReadonlyMap<string, string>;
}

interface Assignment {
  task: Task;
  /** The list as the agent finds it; null where the user's prompt is the task. */
  list: Pick<TaskList, "file" | "format"> | null;
  directions: Directions;
  failure: Failure | undefined;
  /** The task was done, and is back because it broke a check. */
  isRepair?: boolean;
  /** Files that earlier iterations on this task have changed. */
  changes: readonly string[];
}

const REPAIR =
  "Its work is committed, but a check that passed before it now fails. Make that check pass again, and keep what the task is for. If the task is meant to replace the behaviour that the check looks for, change nothing and say so. Ralph checks again as soon as you finish.";

/** What changes least comes first, so that providers can serve the start from their cache. */
export function buildPrompt(
  sources: PromptSources,
  { task, list, directions, failure, isRepair, changes }: Assignment,
): string {
  const { max_task_chars, max_failure_chars } = sources.config.prompt;
  const otherRedGates = [...sources.redGates].filter(([command]) => command !== failure?.check);
  const outputBudget = Math.floor(max_failure_chars / (otherRedGates.length + (failure ? 1 : 0) || 1));
  const output = (text: string): string => fenced(faultWithin(text, outputBudget));
  const red = otherRedGates.map(([gate, text]) => `\`${gate}\` must pass before the run can finish.\n${output(text)}`);
  const earlierWork = `Earlier iterations on this task changed ${listSome(changes, 20)}. Carry on from there.`;
  const setback = failure ? [`The last attempt was not accepted: ${failure.reason}`, output(failure.output)] : [];
  const parts = [
    sources.settings.prompts.build.trim(),
    section("How this loop works", rules(sources, list)),
    sources.prompt === null ? "" : `## Your task\n\n${sources.prompt}`,
    context.projectNotes(sources),
    context.specs(sources),
    section("Known constraints in this project", bullets(sources.promptNotes ?? [])),
    context.guidance(directions),
    context.memories(sources),
    context.feedback(sources, directions),
    section("Gates that already fail", joinParts(red)),
    context.recentProgress(sources),
    list ? section("Your task", within(describeTask(task), max_task_chars, "start", list.file)) : "",
    section("Work already in the tree", changes.length > 0 ? earlierWork : ""),
    section("This task was sent back", isRepair ? REPAIR : ""),
    section("What went wrong last time", joinParts(setback)),
    // An agent that echoes its prompt must never end on the promise.
    list ? `Do this one task now. It starts at line ${task.line} of ${list.file}.` : "Carry on with the task now.",
  ];
  return `${joinParts(parts)}\n`;
}

const HOW_TO_TICK = {
  markdown: "change its `[ ]` to `[x]`",
  json: 'set its `"passes"` to true',
  yaml: "set its `completed` to true",
};

function rules({ config, settings }: PromptSources, list: Assignment["list"]): string {
  const { commands } = config.gates;
  const claim = list
    ? `When the task is finished, and only then, tick it in ${list.file}: ${HOW_TO_TICK[list.format]}. Tick no other task, remove none, and leave the Verify lines alone. You may add tasks that you find missing.`
    : `When all of it is finished, and only then, end your reply with ${config.loop.completion_promise} on a line of its own.`;
  return bullets([
    "You start with no memory of earlier iterations, and nobody is there to answer questions.",
    claim,
    commands.length > 0
      ? `Ralph then runs ${commands.map((command) => `\`${command}\``).join(", ")} itself, and believes only the result.`
      : "Ralph checks the result itself afterwards.",
    config.proof.old_checks
      ? "Checks are compared with their earlier selves: the old tests are run on your code, and your tests on the old code. Never weaken, skip or delete one to get a pass. Where the task does change what a test expects, update it and say why."
      : "Never weaken a check to make it pass.",
    ...(config.proof.require === "proved"
      ? ["A test or a Verify command must fail without your change, and pass with it."]
      : []),
    `If you get only part of the way, make no such claim: your changes are kept for the next iteration. Append what it needs to know to ${config.files.progress}.`,
    "Stopping honestly is welcome. If it cannot be done, or a check seems wrong, make no claim and say why in your last message.",
    `${config.git.auto_commit ? "Ralph commits the work. " : ""}Do not push or switch branches, and leave Ralph's other files in .ralph/ alone.`,
    ...(settings.permissions ? [`Changes are held to the rules in ${config.authorization.permissions_file}.`] : []),
    "In your last message, after `**Evidence**:`, cite the `file:line` places and the commands that show the work is done.",
  ]);
}
