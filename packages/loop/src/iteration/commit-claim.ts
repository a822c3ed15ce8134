import type { Attempt, Work } from "@ralph/core/state/journal";
import { oneLine } from "@ralph/core/system/text";
import type { Task } from "@ralph/core/task-list/task";
import { gistOf } from "../exec/excerpt.ts";
import type { Bench } from "../exec/shell-command.ts";
import { type Survey, untrackedIn } from "../git/checkout.ts";
import { commitTask, dropStrays, hasHook } from "../git/commit.ts";
import { trackablePath } from "../git/own-files.ts";
import { guardList } from "../tasks/list-guard.ts";
import { appendProgress } from "./artifacts.ts";
import { CUT_SHORT, type Ruling, refuse } from "./verdict.ts";

/** No other commit has it, so that a crash right after the commit is told from one right before. */
export const sealTrailer = ({ id, seal }: Attempt): string => `Ralph-Attempt: ${id}-${seal}`;

/** Commits a claim that holds. A hook can still refuse it. */
export async function commitClaim(
  { site, env }: Bench,
  { work, attempt, survey }: { work: Work; attempt: Attempt; survey: Survey },
  tasks: [Task, ...Task[]],
): Promise<Ruling> {
  const { run, lane, checkout, ledger, emit } = site;
  const { config, workspace, control } = run;
  const [task] = tasks;
  const inPlace = lane.worktree === null;
  if (inPlace) {
    await guardList(ledger, emit, { own: work.key, leave: [work.key, ...(attempt.alsoDone ?? [])] });
    appendProgress(run, attempt.iteration, task, attempt.verified ? "done" : "done, unverified");
  }
  const isWanted = (path: string): boolean =>
    inPlace && (checkout.own.isBookkeeping(path) || checkout.own.isNotes(path));
  if (inPlace && !config.git.auto_commit) {
    if (survey.head !== work.baseline.head) await dropStrays(checkout, work.baseline, isWanted);
    return { outcome: "done", commit: null };
  }
  const written = inPlace ? [config.files.progress, ledger.read().list?.file] : [];
  const result = await commitTask(checkout, {
    baseline: work.baseline,
    survey,
    subject: commitSubject(config.git.commit_message_template, task),
    trailers: [
      ...tasks.map(({ id }) => `Ralph-Task: ${oneLine(id)}`),
      sealTrailer(attempt),
      `Ralph-Verified: ${attempt.verified}`,
    ],
    seal: sealTrailer(attempt),
    isWanted,
    amend: config.git.amend_if_needed,
    writtenSince: written.flatMap((file) => (file && trackablePath(workspace.root, file)) || []),
    env,
    signal: control.signal,
    timeoutMs: config.gates.timeout_seconds * 1000,
  });
  if (!result.ok) {
    if (control.signal.aborted) return CUT_SHORT;
    const aside = (await hasHook(checkout.dir, "commit-msg"))
      ? " (the message comes from [git] commit_message_template)"
      : "";
    const reason = `a commit hook refused the commit: ${oneLine(gistOf(result.hookOutput), 160)}${aside}`;
    return refuse({ reason, output: result.hookOutput, check: "the commit hook" });
  }
  checkout.remember(result.status);
  if (lane.worktree) lane.worktree.litter = untrackedIn(result.status);
  return { outcome: inPlace ? "done" : "passed", commit: result.status.head };
}

function commitSubject(template: string, { id, title }: Task): string {
  return template.replace(/\{(story_id|task_id|id|title)\}/g, (_, name) => oneLine(name === "title" ? title : id, 200));
}
