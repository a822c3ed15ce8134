import { count, listSome, oneLine, shellQuote } from "@ralph/core/system/text";
import { needsNoWork } from "@ralph/core/task-list/select";
import { suggestPlainly } from "@ralph/core/task-list/suggest";
import { type ProjectReport, type ReportTask, runningIn } from "./gather.ts";

export interface Step {
  command: string;
  why: string;
  /** Work stands still until a person does this. */
  urgent: boolean;
}

const MOST_LISTED = 5;

/** Flags about files that no commit holds. */
const OUTSIDE_COMMIT = ["patched_dependency", "ignored_source", "hidden_change"];

export const AFTER_ENDING: Record<string, [words: string, why: string]> = {
  max_cost: ["run --fresh", "carry on, counting cost from zero; or raise --max-cost"],
  max_tokens: ["run --fresh", "carry on, counting tokens from zero; or raise --max-tokens"],
  red_gate: ["diagnose --test-gates", "see which gate is red, and why"],
  error: ["diagnose", "look for what ended the run"],
};

/** The command that shows what a task's flags are about. */
export function commandToShow({ base, commit, flags }: ReportTask): string {
  const short = (name: string): string => name.replace(/^([\da-f]{7})[\da-f]+/, "$1").replace("^", "~");
  const inCommit = flags.every(({ kind, file }) => file && !OUTSIDE_COMMIT.includes(kind));
  const files = [...new Set(flags.flatMap(({ file }) => file ?? []))].map(shellQuote).join(" ");
  if (flags.every(({ kind }) => OUTSIDE_COMMIT.includes(kind))) return `cat -- ${files}`;
  return base && commit ? `git diff ${short(base)} ${short(commit)}${inCommit ? ` -- ${files}` : ""}` : "git diff";
}

/** What to do now, most pressing first. */
export function nextSteps(report: ProjectReport): Step[] {
  const { status, tasks, loops, editedSettings } = report;
  const steps: Step[] = [];
  const add = (command: string, why: string, urgent = true): void => void steps.push({ command, why, urgent });
  const addOnList: typeof add = (words, ...rest) => add((status?.suggest ?? suggestPlainly)(words), ...rest);
  const running = runningIn(report).length > 0;

  for (const { id } of loops.filter((loop) => loop.status === "needs-review")) {
    add(`ralph loops attach ${shellQuote(id)}`, `fix its merge, then: ralph loops retry ${shellQuote(id)}`);
  }
  if (!running && loops.some((loop) => loop.status === "queued"))
    add("ralph loops process", "merge the work that waits");
  for (const { id, title } of tasks.filter((task) => task.awaitsPerson)) {
    addOnList(`task done ${shellQuote(id)}`, `once you have seen to "${oneLine(title, 60)}"`);
  }
  for (const { id } of tasks.filter((task) => task.asks))
    addOnList(`answer ${shellQuote(id)} "…"`, `reply to the question on task ${id}`);
  for (const { id, branch } of tasks.filter((task) => task.status === "blocked" && !task.asks).slice(0, MOST_LISTED)) {
    // The tree takes one task's saved work at a time, and none beside a running loop.
    const restore = branch && !running && !steps.some(({ command }) => command.includes(" --restore"));
    addOnList(
      `unblock ${shellQuote(id)}${restore ? " --restore" : ""}`,
      `try task ${id} again, ${restore ? "from its saved work" : "afresh"}`,
    );
  }
  if (editedSettings.length > 0)
    add(
      "ralph config --held",
      `see how ${listSome(editedSettings)} changed during a run; to use that: ralph config --accept`,
    );
  const unverified = tasks.filter((task) => task.commit && !task.verified);
  if (unverified.length > 0) {
    const commits = unverified.slice(-MOST_LISTED).map((task) => task.commit?.slice(0, 7));
    add(
      `git show ${commits.join(" ")}`,
      `no green check stands behind task ${listSome(unverified.map((task) => task.id))}`,
      false,
    );
  }

  const left = tasks.filter((task) => !needsNoWork(task)).length;
  const { lastRun, taskList } = status ?? {};
  const cure = AFTER_ENDING[lastRun?.reason ?? ""];
  if (running) add("ralph loops logs --follow", "watch it work", false);
  else if (!status) {
    add("ralph report -g", "see every known project", false);
    add("ralph init", "set this folder up as one", false);
  } else if (tasks.length === 0) addOnList('plan "<goal>"', "have the agent write the tasks", false);
  else if (cure && (left > 0 || lastRun?.reason === "red_gate")) addOnList(...cure);
  else if (left > 0 && taskList === null) add("ralph run", "with the same prompt, to carry on");
  else if (left > 0)
    addOnList(
      "run",
      lastRun || status?.iteration ? `carry on with the ${count(left, "task")} left` : "start the loop",
      Boolean(lastRun && !lastRun.reason?.match(/stopped|interrupted|completed/)),
    );
  return steps;
}
