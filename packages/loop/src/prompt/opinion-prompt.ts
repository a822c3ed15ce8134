import type { Flag } from "@ralph/core/state/proof";
import type { Task } from "@ralph/core/task-list/task";
import type { CommandResult } from "../exec/shell-command.ts";
import type { PromptSources } from "./build-prompt.ts";
import { projectNotes } from "./project-context.ts";
import { bullets, describeTask, faultWithin, fenced, joinParts, section, within, wordingOf } from "./sections.ts";

/** What an agent was asked to do, and what it says that it did. */
export interface AgentWork {
  /** The user's prompt for a merged branch, which may be another run's. */
  request?: string | null;
  /** The task in words, as it was first handed out. */
  asked?: string | null;
  /** What was wrong with a merge that the agent was to fix. */
  mergeProblem?: string;
  /** Its last message. */
  report: string;
}

/** Something about a change that no command can decide. */
export interface Doubt {
  /** As a clause of the reason, if the judge refuses. */
  summary: string;
  question: string;
  /** The failure that raised it. */
  output: string;
  /** For the task, if the judge agrees. */
  flags: Flag[];
  /** An earlier task's check that then no longer counts. */
  supersedes?: string;
}

interface Question extends AgentWork {
  role: "judge" | "review";
  tasks: readonly Task[];
  results: readonly CommandResult[];
  doubts: readonly Doubt[];
  diff: string;
  maxDiffBytes: number;
  yes: string;
  no: string;
}

const REPORT_BYTES = 2000;

export function opinionPrompt(sources: PromptSources, question: Question): string {
  const { tasks, request = sources.prompt, asked, mergeProblem, results, doubts, diff, yes, no } = question;
  const checks = results.map(
    ({ command, passed }) => `${passed ? "passed" : "failed, as it did before this task"}: \`${command}\``,
  );
  const budget = sources.config.prompt.max_task_chars;
  const firstWording =
    asked && !tasks.some((task) => wordingOf(task) === asked)
      ? `Accept less than this only where other tasks in the list now cover the rest.\n\n${within(asked, budget, "start")}`
      : "";
  const merge =
    mergeProblem &&
    `The work did not fit newer work by others (${mergeProblem}), and an agent has edited it to fit. Decide on that edit alone: it must keep what each side was for, and weaken no check. The change below compares the files in question with their version.`;
  const failureBudget = Math.floor(sources.config.prompt.max_failure_chars / (doubts.length || 1));
  const asks = doubts.flatMap((doubt) => [doubt.question, fenced(faultWithin(doubt.output, failureBudget))]);
  const parts = [
    sources.settings.prompts[question.role],
    projectNotes(sources),
    section("The task", request ?? within(joinParts(tasks.map(describeTask)), budget, "start")),
    section("The task as it read before it was edited during the work", firstWording),
    section("This is a merge", merge ?? ""),
    section("What you are to decide", joinParts(asks)),
    section(
      "The change",
      fenced(within(diff, question.maxDiffBytes, "start", "the working tree")) || "The agent changed nothing.",
    ),
    section("Checks that Ralph ran on it", bullets(checks) || "None."),
    section("What the agent says, which is no proof", fenced(within(question.report, REPORT_BYTES, "end"))),
    section(
      "Your verdict",
      `Change no file. Give your reasons, then end with one line that holds only \`${yes}\` if you accept the work, or only \`${no}\` if you do not.\nAny other ending counts as a refusal.`,
    ),
  ];
  return `${joinParts(parts)}\n`;
}
