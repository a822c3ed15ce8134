import type { Entry } from "@ralph/core/state/entries";
import { lanes, type Work } from "@ralph/core/state/journal";
import { markDone } from "@ralph/core/state/outcomes";
import { warn } from "../events.ts";
import { type Bench, runCheck } from "../exec/shell-command.ts";
import type { Survey } from "../git/checkout.ts";
import { announceDone } from "../run/run.ts";
import { hasOwnProof } from "../tasks/added-verify.ts";
import { quoteTitles } from "../tasks/edits-in-words.ts";
import type { Marks } from "../tasks/list-guard.ts";

/**
 * Which ticks on other tasks stand: those whose own Verify commands pass. With `provable` false none
 * does, because the tree holds work that may yet be set aside.
 */
export async function proveOtherTicks(bench: Bench, { others, copy }: Marks, provable: boolean): Promise<Entry[]> {
  const proven: Entry[] = [];
  for (const entry of provable ? others : []) {
    let passed = hasOwnProof(entry) && entry.task.status === "open";
    for (const command of entry.task.verify) passed &&= (await runCheck(bench, "verify", command)).passed;
    if (passed) proven.push(entry);
  }
  const refused = others.filter((entry) => !proven.includes(entry)).map((entry) => entry.task);
  if (refused.length > 0) {
    warn(
      bench.site.emit,
      `Unticked ${quoteTitles(refused)}: not the task in hand, and not proven by a Verify command. The edited list is kept as ${copy}.`,
    );
  }
  return proven;
}

/** Ticks on other tasks, where no commit follows: they can stand only on a tree with no unfinished work. */
export async function settleOtherTicks(bench: Bench, marks: Marks, survey: Survey, work: Work | null): Promise<void> {
  const { ledger, run } = bench.site;
  if (marks.others.length === 0) return;
  const held = new Set(
    lanes.all(run.workspace).flatMap((lane) => [lane.holds, ...(lane.worktree?.passed ?? []).map(({ key }) => key)]),
  );
  const clean = survey.changes.length === 0 && (!work || survey.head === work.baseline.head);
  const provable = clean && !marks.others.some(({ record }) => held.has(record.key));
  for (const { task, record } of await proveOtherTicks(bench, marks, provable)) {
    await ledger.update((draft) => markDone(draft, record.key, { verified: true, commit: null }));
    announceDone(bench.site, task, true, null);
  }
}
