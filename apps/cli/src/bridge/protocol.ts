import type { BridgeNews, IterationReport } from "@ralph/core/bridge/events";
import { messageOf, remedyFor } from "@ralph/core/system/errno";

export const UNKNOWN_METHOD = 404;
export const RUN_ACTIVE = 409;

export type Notify = (news: BridgeNews & { runId?: string }) => void;

/** The reply to `step`, in ralph-gold's names. Where no iteration ran, its fields are null and `message` says why. */
export function stepResult(report: IterationReport | null, message: string): object {
  return {
    iteration: report?.iteration ?? null,
    agent: report?.agent ?? null,
    story_id: report?.storyId ?? null,
    task_title: report?.title ?? null,
    outcome: report?.outcome ?? null,
    exit_signal: report?.exitSignal ?? null,
    return_code: report?.returnCode ?? null,
    log_path: report?.logPath ?? null,
    progress_made: report?.progressMade ?? null,
    no_progress_streak: report?.noProgressStreak ?? null,
    gates_ok: report?.gatesOk ?? null,
    repo_clean: report?.repoClean ?? null,
    judge_ok: report?.judgeOk ?? null,
    review_ok: report?.reviewOk ?? null,
    blocked: report?.blocked ?? null,
    attempt_id: report?.attemptId ?? null,
    receipts_dir: report?.receiptsDir ?? null,
    context_dir: report?.contextDir ?? null,
    message,
  };
}

export function problemOf(error: unknown): { message: string; hint: string | null } {
  return { message: messageOf(error), hint: remedyFor(error) ?? null };
}
