import type { Task } from "@ralph/core/task-list/task";
import type { CheckResult } from "../exec/shell-command.ts";
import type { Run } from "../run/run.ts";
import { projectNotes } from "./project-context.ts";
import { bullets, describeTask, fenced, joinParts, section, within, wordingOf } from "./sections.ts";

interface Question {
  role: "judge" | "review";
  task: Task;
  asked: string | null;
  results: readonly CheckResult[];
  report: string;
  diff: string;
  maxDiffBytes: number;
  yes: string;
  no: string;
}

const REPORT_BYTES = 2000;

export function opinionPrompt(
  run: Run,
  { role, task, asked, results, report, diff, maxDiffBytes, yes, no }: Question,
): string {
  const checks = results.map(
    ({ command, passed }) => `${passed ? "passed" : "failed, as it did before this task"}: \`${command}\``,
  );
  const noChange =
    "The agent changed nothing, and says that the task was already done. Look at the project and decide whether that is so.";
  const budget = run.config.prompt.max_task_chars;
  const firstWording =
    asked && asked !== wordingOf(task)
      ? `Accept less than this only where other tasks in ${run.source.file} now cover the rest.\n\n${within(asked, budget, "start")}`
      : "";
  const parts = [
    run.settings.prompts[role],
    projectNotes(run),
    section("The task", run.prompt ?? within(describeTask(task), budget, "start")),
    section("The task as it read before it was edited during the work", firstWording),
    section("Checks that Ralph ran", bullets(checks) || "None."),
    section("What the agent says, which is no proof", fenced(within(report, REPORT_BYTES, "end"))),
    section("The change", fenced(within(diff, maxDiffBytes, "start", "the working tree")) || noChange),
    section(
      "Your verdict",
      `Change no file. Give your reasons, then end with one line that holds only \`${yes}\` if you accept the work, or only \`${no}\` if you do not.\nAny other ending counts as a refusal.`,
    ),
  ];
  return `${joinParts(parts)}\n`;
}
