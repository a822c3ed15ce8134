// ralph-orchestrator's agents keep a task file of their own. Ralph reads it only to say what it will not run.
import { join } from "node:path";
import type { Problem } from "../errors.ts";
import { type JsonlContents, readJsonl } from "../system/jsonl.ts";
import { orProblem } from "../system/problems.ts";
import { count, listSome, oneLine } from "../system/text.ts";

const FILE = ".ralph/agent/tasks.jsonl";
const UNFINISHED = ["open", "in_progress"];

export function readOrchestratorTasks(root: string): JsonlContents<{ title: string; status: string }> {
  return readJsonl(join(root, FILE), ({ title, status }) =>
    typeof title === "string" && typeof status === "string" ? { title, status } : null,
  );
}

export function unfinishedTasksWarning(root: string): string[] {
  const problems: Problem[] = [];
  const read = orProblem(join(root, FILE), problems, () => readOrchestratorTasks(root));
  const warnings = (read?.problems ?? problems).map(({ message }) => message);
  const titles = (read?.records ?? [])
    .filter(({ status }) => UNFINISHED.includes(status))
    .map(({ title }) => `"${oneLine(title, 60)}"`);
  if (titles.length === 0) return warnings;
  const held = `${FILE} holds ${count(titles.length, "open task")} that Ralph will not run: ${listSome(titles, 3)}.`;
  return [...warnings, `${held} Add what you still want with \`ralph task add\`.`];
}
