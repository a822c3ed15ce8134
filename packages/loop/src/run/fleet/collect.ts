import { isDeepStrictEqual } from "node:util";
import { loopBranch } from "@ralph/core/loops/checkouts";
import type { Entry } from "@ralph/core/state/entries";
import { shortHash } from "@ralph/core/state/entries";
import type { WorktreeNote } from "@ralph/core/state/lane";
import { sourceKey } from "@ralph/core/state/lane";
import { git, tryGit } from "@ralph/core/system/git";
import { inform, warn } from "../../events.ts";
import { freeBranchName, keepCommit, safeName } from "../../git/refs.ts";
import { differingPaths } from "../../git/status.ts";
import { announceIteration } from "../../iteration/open.ts";
import { bookVerdict } from "../../iteration/record.ts";
import type { Verdict } from "../../iteration/verdict.ts";
import { NO_VERDICT } from "../../iteration/verdict.ts";
import { quoteTitles } from "../../tasks/edits-in-words.ts";
import { entryIn, findEntry } from "../../tasks/entries.ts";
import { blockTask } from "../../workplace/set-aside.ts";
import { forgetHandOuts } from "../../workplace/worktree/shared-files.ts";
import type { Worktree } from "../../workplace/worktree.ts";
import type { ActiveLane } from "../open-lane.ts";
import type { Run } from "../run.ts";
import type { Insist } from "./insist.ts";
import type { Link } from "./link.ts";
import { bestReport, fetchParcels } from "./parcels.ts";
import type { Note, Report } from "./protocol.ts";
import { machineOf } from "./protocol.ts";

/** Holds a task's work between two iterations, since the next may be on any machine. */
const UNFINISHED = "ralph/unfinished/";

/** Writes down who has the lane's job and what it has cost, so that `status` and the cost cap see it. */
export function noteProgress(place: Worktree, { worker, agent, model, costUsd, tokens }: Omit<Note, "step">): void {
  const { lane, ledger, emit } = place;
  const { job } = lane.worktree;
  const entry = findEntry(ledger, lane.record.holds);
  if (!job || !entry) return;
  const { name: machine } = machineOf(worker);
  const { attempt: known } = job;
  const attempt = {
    ...known,
    agent: agent || known.agent,
    ...(agent && { model }),
    costUsd: (costUsd ?? -1) > (known.costUsd ?? -1) ? costUsd : known.costUsd,
    tokens: Math.max(tokens, known.tokens),
  };
  const next = { ...job, machine, attempt };
  if (!isDeepStrictEqual(job, next)) lane.note({ job: next });
  if (job.machine === null) announceIteration(place, entry, attempt, machine);
  else if (job.machine !== machine)
    warn(emit, `${machine} takes over from ${job.machine}, and goes on from the last work that was pushed.`);
}

/** Takes a job's result into the project. Each step may be repeated. Null where no worker had begun it. */
export async function collect(
  run: Run,
  link: Link,
  active: ActiveLane<Worktree>,
  acceptedRef: unknown,
  insist: Insist,
): Promise<Verdict | null> {
  const { outbox } = link;
  const { place } = active;
  const id = place.lane.worktree.job?.id ?? "";
  const { reports } = await insist(() => fetchParcels(outbox.remote, outbox.refsOf(id)));
  const report = reports.get(String(acceptedRef)) ?? bestReport({ reports })?.[1];
  if (report) noteProgress(place, report);
  const entry = findEntry(run.ledger, place.lane.record.holds);
  const verdict = entry && place.lane.worktree.job?.machine ? await settle(run, link, active, entry, report) : null;
  if (!entry && report?.work)
    inform(
      place.emit,
      `Its task is gone. Its work is saved as ${await keepCommit(run.workspace.root, report.work, "withdrawn")}.`,
    );
  forgetHandOuts(place);
  place.lane.finishTask();
  await outbox.close(id, reports.keys());
  return verdict;
}

async function settle(
  { workspace, ledger, lifetime, limits, skipped }: Run,
  { roster, briefs }: Link,
  { place, delivery }: ActiveLane<Worktree>,
  entry: Entry,
  report: Report | undefined,
): Promise<Verdict> {
  const { root } = workspace;
  const { lane, emit } = place;
  const { machine, attempt } = lane.worktree.job as NonNullable<WorktreeNote["job"]>;
  const { key, resume_from: earlier } = entry.record;
  const { title, id, status } = entry.task;
  const result = report?.result;
  const verdict = result?.verdict ?? NO_VERDICT;
  for (const event of result?.events ?? []) emit(event);
  if (result) await briefs.takeBack(place, entry, result);
  forgetHandOuts(place);

  const unfinished = `${UNFINISHED}${safeName(id)}-${shortHash(`${sourceKey(ledger.source)} ${key}`).slice(0, 6)}`;
  const committed = status === "open" ? verdict.committed : undefined;
  const branch = report?.work ? (committed ? loopBranch(lane.id) : unfinished) : null;
  if (branch) await git(root, ["update-ref", `refs/heads/${branch}`, report?.work ?? ""]);
  const booking = { place, work: { key, title }, attempt: { ...attempt, returnCode: result?.returnCode ?? null } };
  const blockedBy = await bookVerdict({ ...booking, endedMs: Date.now() }, verdict);
  // A worker that was stopped early may not even have restored the earlier work.
  const saved = committed ? undefined : (branch ?? (verdict.outcome === "cut_short" ? earlier : undefined));
  await ledger.update(({ entries }) => {
    const facts = { machine, resume_from: saved, ...(result?.supersedes && { supersedes: result.supersedes }) };
    Object.assign(entryIn(entries, key)?.record ?? {}, facts);
  });
  if (earlier?.startsWith(UNFINISHED) && earlier !== saved) await tryGit(root, ["branch", "-D", earlier]);

  if (committed && report && result) {
    const { handoff, listMovedTo } = result;
    await delivery.accept({ key, title, handoff, listMovedTo, baseline: { head: report.base } }, committed);
  } else if (blockedBy) {
    const files = report?.work ? await differingPaths(root, report.base, report.work) : [];
    const name = branch && (await freeBranchName(root, `ralph/blocked/${safeName(id)}`));
    if (branch && name) await git(root, ["branch", "--move", branch, name]);
    await blockTask(place, entry, blockedBy, { branch: name, files });
    await ledger.update(({ entries }) => delete entryIn(entries, key)?.record.resume_from);
  } else if (branch && status !== "open")
    inform(emit, `${quoteTitles([entry.task])} is no longer open. Its work is on the branch ${branch}.`);

  if (report && result?.rest) roster.noteRest(report.worker, result.rest);
  if (report && result?.trouble) lifetime.end(roster.noteTrouble(report.worker, key, result.trouble));
  if (verdict.skipped) await skipped.add(entry, `on ${machine}, ${verdict.skipped}`, emit);
  lifetime.end(limits.noteIteration(key, { ...verdict, blockedBy }));
  return verdict;
}
