import type { TaskReport } from "@ralph/core/state/status";
import { oneLine } from "@ralph/core/system/text";
import { spellPriority } from "@ralph/core/task-list/directives";
import type { Task } from "@ralph/core/task-list/task";
import type { Output } from "../output/output.ts";

/** How far a task has come. */
export function taskStatusJson(task: TaskReport): object {
  const { id, title, status, verified, proof, flags, attempts, costUsd, seconds, reason, asks, commit, branch } = task;
  return {
    id,
    title,
    status,
    verified,
    proof,
    flags,
    attempts,
    cost_usd: costUsd,
    seconds,
    reason,
    asks,
    commit,
    branch,
    issue_url: task.issueUrl,
    pull_request_url: task.pullRequestUrl,
    machine: task.machine,
  };
}

/** A task's pages on the forge or in the tracker. */
export function linksOf({ issueUrl, pullRequestUrl }: TaskReport): string[] {
  return [issueUrl, pullRequestUrl].flatMap((url) => (url ? oneLine(url, 2000) : []));
}

/** A task in full, as Ralph has understood it. Commands are never cut, since they will be run. */
export function taskCard(output: Output, task: Task): string {
  const id = oneLine(task.id, 24);
  const fact = (label: string, value: string): string[] =>
    value ? [`${output.style("dim", `${label}:`)} ${oneLine(value)}`] : [];
  const details = [
    ...(task.description ? [output.style("dim", oneLine(task.description, 400))] : []),
    ...task.criteria.map((criterion) => `- ${oneLine(criterion, 400)}`),
    ...task.verify.map(
      (command) => `${output.style("dim", "Verify:")} ${output.style("cyan", oneLine(command, Infinity))}`,
    ),
    ...fact("Depends on", task.dependsOn.join(", ")),
    ...fact("Priority", task.priority === null ? "" : `${spellPriority(task.priority)}`),
    ...fact("Group", task.group ?? ""),
    ...fact("Model", task.model ?? ""),
    ...fact("Agent", task.agent ?? ""),
  ];
  const indent = " ".repeat(id.length + 4);
  return [`  ${id}  ${output.style("bold", oneLine(task.title))}`, ...details.map((line) => indent + line)].join("\n");
}
