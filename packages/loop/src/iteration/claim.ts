import { randomBytes } from "node:crypto";
import type { Entry } from "@ralph/core/state/entries";
import { type Attempt, lanes, type Work } from "@ralph/core/state/journal";
import { markDone } from "@ralph/core/state/outcomes";
import type { Failure } from "@ralph/core/state/schema";
import { oneLine } from "@ralph/core/system/text";
import type { Task } from "@ralph/core/task-list/task";
import type { Bench } from "../checks/command.ts";
import { watchGateWrites } from "../checks/gate-writes.ts";
import { acceptGateResults, gistOf, runChecks } from "../checks/gates.ts";
import { askOpinion } from "../checks/second-opinion.ts";
import { type Survey, untrackedIn } from "../git/checkout.ts";
import { commitTask, dropStrays, hasHook } from "../git/commit.ts";
import { hasOwnProof } from "../guard/added-verify.ts";
import { guardList, type Marks } from "../guard/list-guard.ts";
import { proveOtherTicks } from "../guard/other-ticks.ts";
import { trackablePath } from "../guard/own-files.ts";
import { keepOverwritten } from "../guard/users-files.ts";
import { findEntry, progressIn, type Site, saveLane } from "../run/run.ts";
import { excusedGates } from "../worktrees/excused-gates.ts";
import { appendProgress } from "./artifacts.ts";
import { hasChanged, whyUncommittable } from "./substance.ts";
import { hasPassed, type Verdict } from "./verdict.ts";

interface Claim {
  entry: Entry;
  work: Work;
  attempt: Attempt;
  survey: Survey;
  marks: Marks;
  /** The agent's last message. */
  report: string;
}

type Ruling = Omit<Verdict, "progressed">;

const refuse = (failure: Failure): Ruling => ({ outcome: "refused", failure });
const CUT_SHORT: Ruling = { outcome: "cut_short" };

export const sealTrailer = ({ id, seal }: Attempt): string => `Ralph-Attempt: ${id}-${seal}`;

/** Decides a claim on facts alone, and commits the work where it holds. */
export async function checkClaim(bench: Bench, claim: Claim): Promise<Ruling> {
  const { site } = bench;
  const { entry, work, attempt, survey, marks } = claim;
  attempt.seal = randomBytes(4).toString("hex");
  saveLane(site);

  // Rewording cannot shed a Verify line within the iteration that makes the claim.
  const { task, record } = findEntry(site.ledger.read().entries, work.key) ?? entry;
  const verify = [...new Set([...entry.task.verify, ...task.verify])];
  const noteGateWrites = watchGateWrites(site, survey);
  const ruling = await examine(bench, claim, { task: { ...task, verify }, record });
  if (ruling) {
    await noteGateWrites();
    await settleOtherTicks(bench, marks, survey, work);
    return ruling;
  }
  const others = await proveOtherTicks(bench, marks, true);
  attempt.alsoDone = others.map(({ record }) => record.key);
  if (others.length > 0) saveLane(site);
  const result = await commit(bench, claim, [task, ...others.map((other) => other.task)]);
  if (hasPassed(result)) keepOverwritten(site, work.baseline, survey.changes);
  else await noteGateWrites();
  return result;
}

/** Null where the claim holds. */
async function examine(bench: Bench, { work, attempt, survey, report }: Claim, entry: Entry): Promise<Ruling | null> {
  const { run, lane } = bench.site;
  const { task } = entry;
  const obstacle = whyUncommittable(bench.site, work, survey);
  if (obstacle) return refuse({ reason: obstacle, output: "" });
  const unproven = !hasOwnProof(entry) && !(await hasChanged(bench.site, work, survey));
  const excused = await excusedGates(bench.site);
  const checks = await runChecks(bench, task.verify, { last: isLastOpen(bench.site, [work.key]), excused });
  if (checks.cutShort) return CUT_SHORT;
  if (checks.failure) return refuse(checks.failure);

  const { llm_judge, review } = run.config.gates;
  const roles = [
    ...(llm_judge.enabled || unproven ? ["judge" as const] : []),
    ...(review.enabled ? ["review" as const] : []),
  ];
  for (const role of roles) {
    const matter = {
      task,
      asked: work.asked,
      baseline: work.baseline,
      changes: survey.changes,
      results: checks.results,
      report,
      tab: attempt,
    };
    const opinion = await askOpinion(bench, role, matter);
    if (opinion === "cut_short") return CUT_SHORT;
    if (opinion === "passed") continue;
    return refuse(
      unproven && role === "judge"
        ? { output: opinion.output, reason: `nothing was changed, and ${opinion.reason}` }
        : opinion,
    );
  }
  attempt.verified = checks.results.some((result) => result.passed);
  if (!lane.worktree) await acceptGateResults(run, checks.results);
  return null;
}

/** No other task is open, counting those that only wait for this lane's merge as done. */
export function isLastOpen({ ledger, lane }: Site, keys: readonly string[]): boolean {
  const settled = new Set([...keys, ...(lane.worktree?.passed ?? []).map(({ key }) => key)]);
  return ledger.read().entries.every(({ task, record }) => task.status !== "open" || settled.has(record.key));
}

async function commit(
  { site, env }: Bench,
  { work, attempt, survey }: Claim,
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

/** Ticks on other tasks, where no commit follows: they can stand only on a tree with no unfinished work. */
export async function settleOtherTicks(bench: Bench, marks: Marks, survey: Survey, work: Work | null): Promise<void> {
  const { ledger, emit, run } = bench.site;
  if (marks.others.length === 0) return;
  const held = new Set(
    lanes.all(run.workspace).flatMap((lane) => [lane.holds, ...(lane.worktree?.passed ?? []).map(({ key }) => key)]),
  );
  const clean = survey.changes.length === 0 && (!work || survey.head === work.baseline.head);
  const provable = clean && !marks.others.some(({ record }) => held.has(record.key));
  for (const { task, record } of await proveOtherTicks(bench, marks, provable)) {
    await ledger.update((draft) => markDone(draft, record.key, { verified: true, commit: null }));
    emit({
      type: "task_done",
      task: { id: task.id, title: task.title },
      verified: true,
      commit: null,
      progress: progressIn(ledger),
    });
  }
}
