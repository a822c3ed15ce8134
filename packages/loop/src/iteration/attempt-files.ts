import { join, relative } from "node:path";
import type { TaskRef } from "@ralph/agents/loop-events";
import type { Attempt } from "@ralph/core/state/lane";
import { listSome } from "@ralph/core/system/text";
import type { Task } from "@ralph/core/task-list/task";
import { logFileOf, writeArtifact } from "../exec/recorder.ts";
import type { Survey } from "../git/checkout.ts";
import { safeName } from "../git/refs.ts";
import { describeTask, joinParts } from "../prompt/sections.ts";
import type { Verdict } from "./verdict.ts";

/** Where the iteration started from, for whoever looks into it later. */
export function anchorText(task: Task, attempt: Attempt, { branch, head, changes }: Survey): string {
  const unfinished = listSome(changes, 100) || "none";
  const tree = [`Branch: ${branch}`, `Commit: ${head}`, `Agent: ${attempt.agent}`, `Unfinished changes: ${unfinished}`];
  return `${joinParts([`# Iteration ${attempt.iteration}`, describeTask(task), tree.join("\n")])}\n`;
}

export function saveAttempt(root: string, task: TaskRef & { key: string }, attempt: Attempt, verdict: Verdict): void {
  writeArtifact(root, join("attempts", safeName(task.id), `attempt-${attempt.id}.json`), {
    attempt_id: attempt.id,
    iteration: attempt.iteration,
    task_id: task.id,
    task_key: task.key,
    task_title: task.title,
    agent: attempt.agent,
    model: attempt.model ?? null,
    started_at: new Date(attempt.startedMs).toISOString(),
    ended_at: new Date().toISOString(),
    result: verdict.outcome,
    reason: verdict.failure?.reason ?? verdict.note ?? null,
    return_code: attempt.returnCode,
    timed_out: verdict.outcome === "timed_out",
    cost_usd: attempt.costUsd,
    tokens: attempt.tokens,
    commit: verdict.committed?.commit ?? null,
    log_path: relative(root, logFileOf(root, attempt.id)),
  });
}
