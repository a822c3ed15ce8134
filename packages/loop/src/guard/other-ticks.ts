import type { Entry } from "@ralph/core/state/entries";
import { type Bench, runCheck } from "../checks/command.ts";
import { warn } from "../events.ts";
import { hasOwnProof } from "./added-verify.ts";
import { quoteTitles } from "./list-edits.ts";
import type { Marks } from "./list-guard.ts";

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
