import { requireEntry } from "@ralph/core/state/entries";
import type { Ledger } from "@ralph/core/state/ledger";
import type { TaskReport } from "@ralph/core/state/status";
import { type AttemptStory, readStory } from "@ralph/core/state/story";
import { formatClock, formatCost, formatDuration } from "@ralph/core/system/format";
import { oneLine } from "@ralph/core/system/text";
import type { ListStatus } from "@ralph/core/task-list/suggest";
import type { Task } from "@ralph/core/task-list/task";
import { taskJson } from "@ralph/core/task-list/task-json";
import { hanging } from "../output/hanging.ts";
import type { Output } from "../output/output.ts";
import { taskStatusJson } from "./task.ts";
import { taskTable } from "./task-table.ts";

interface Story {
  task: Task;
  reports: TaskReport[];
  attempts: AttemptStory[];
}

function storyOf(ledger: Ledger, status: ListStatus, id: string): Story {
  const { task, record } = requireEntry(ledger.read().entries, id);
  const reports = status.tasks.filter((report) => report.id === task.id);
  return { task, reports, attempts: readStory(ledger.workspace.root, record.key) };
}

export function storyJson(ledger: Ledger, status: ListStatus, id: string): object {
  const { task, reports, attempts } = storyOf(ledger, status, id);
  return { ...taskJson(task), ...reports.map(taskStatusJson)[0], history: attempts };
}

export function tellStory(output: Output, ledger: Ledger, status: ListStatus, id: string): void {
  const { task, reports, attempts } = storyOf(ledger, status, id);
  for (const line of taskTable(output, status, reports)) output.line(line.replace(/^ {2}/gm, ""));
  for (const criterion of [...task.criteria, ...task.verify.map((command) => `Verify: ${command}`)])
    output.line(`  - ${oneLine(criterion)}`);
  if (attempts.length === 0) output.line("\nNo attempt is on record.");
  const mark = (good: boolean): string => (good ? output.style("green", "✓") : output.style("red", "✗"));
  for (const attempt of attempts) {
    const startedMs = Date.parse(attempt.started_at);
    const facts = [
      formatClock(startedMs, Date.now()),
      oneLine(`${attempt.agent} ${attempt.model ?? ""}`),
      formatDuration(Date.parse(attempt.ended_at) - startedMs),
      formatCost(attempt.cost_usd),
    ];
    output.line(
      `\n${output.style("bold", `Iteration ${attempt.iteration}: ${attempt.result.replace("_", " ")}`)} ${output.style("dim", facts.join(" · "))}`,
    );
    if (attempt.reason) output.line(`  ${hanging(output, 2, oneLine(attempt.reason, 600))}`);
    for (const { name, command, returncode, file } of attempt.receipts) {
      const isProof = name.startsWith("old-code-");
      const told = isProof ? `${returncode === 0 ? "also passes" : "fails, as it should,"} without the change` : name;
      const what = oneLine(`${told}: ${command}`, 100);
      const sign = isProof && returncode === 0 ? "·" : mark(isProof || returncode === 0);
      const fits = what.length + file.length + 6 <= (output.columns ?? Infinity);
      output.line(`  ${sign} ${what}${fits ? "  " : "\n    "}${output.style("dim", file)}`);
    }
    for (const { type, reference, valid, problem } of attempt.evidence) {
      output.line(
        `  ${valid === undefined ? "·" : mark(valid)} cites ${oneLine(`${type} ${reference}${problem ? ` (${problem})` : ""}`, 300)}`,
      );
    }
    if (attempt.commit) output.line(`  Commit ${oneLine(attempt.commit)}`);
    output.line(output.style("dim", `  Log ${attempt.log_path}`));
  }
}
