import { gateCommands } from "@ralph/core/config/gates";
import type { Entry } from "@ralph/core/state/entries";
import { lanes } from "@ralph/core/state/journal";
import { passedKeys, type Work } from "@ralph/core/state/lane";
import { markDone } from "@ralph/core/state/outcomes";
import { proofOf } from "@ralph/core/state/proof";
import { meets } from "../checks/level.ts";
import type { ExecContext } from "../exec/executor.ts";
import { runShellCommand } from "../exec/shell-command.ts";
import type { Survey } from "../git/checkout.ts";
import { hasOwnProof } from "../tasks/added-verify.ts";
import { neverPassedGates } from "../tasks/entries.ts";
import { type Marks, reportUnticked } from "../tasks/list-guard.ts";
import { announceDone } from "../tasks/progress.ts";
import type { OpenLane } from "../workplace/workplace.ts";

type Place = Pick<OpenLane, "config" | "ledger" | "emit">;

/** Which ticks on other tasks stand: those whose own Verify commands pass. */
export async function proveOtherTicks(
  { config, emit }: Place,
  context: ExecContext,
  marks: Marks,
  mayStand = true,
): Promise<Entry[]> {
  const proven: Entry[] = [];
  for (const entry of marks.others) {
    let passed = mayStand && meets("checked", config) && hasOwnProof(entry) && entry.task.status === "open";
    for (const command of entry.task.verify)
      passed &&= (await runShellCommand(context, { kind: "verify", command }, config)).passed;
    if (passed) proven.push(entry);
  }
  reportUnticked(emit, marks, proven);
  return proven;
}

/** Ticks on other tasks, where no commit follows: they can stand only on a tree with no unfinished work. */
export async function settleOtherTicks(
  place: Place,
  context: ExecContext,
  marks: Marks,
  { head, changes }: Pick<Survey, "head" | "changes">,
  work: Work | null,
): Promise<void> {
  const { ledger, emit } = place;
  if (marks.others.length === 0) return;
  const held = new Set(lanes.all(ledger.workspace).flatMap((lane) => [lane.holds, ...passedKeys(lane)]));
  const isClean = changes.length === 0 && (!work || head === work.baseline.head);
  if (!isClean || marks.others.some(({ record }) => held.has(record.key))) return reportUnticked(emit, marks);
  const isRed = neverPassedGates(ledger, gateCommands(place.config)).length > 0;
  const proof = proofOf({ verified: !isRed });
  for (const { record } of await proveOtherTicks(place, context, marks)) {
    await ledger.update((draft) => markDone(draft, record.key, { proof, commit: null }));
    announceDone(place, [record.key]);
  }
}
