import type { Entry } from "@ralph/core/state/entries";
import type { Agent } from "../agent/resolve.ts";
import { inspectTurn, withoutClaim } from "./inspect.ts";
import { type IterationTools, openIteration } from "./open.ts";
import { recordVerdict } from "./record.ts";
import { settleClaim } from "./settle.ts";
import { takeTurn } from "./turn.ts";
import type { Verdict } from "./verdict.ts";

/** One iteration, from top to bottom. Each step writes to the lane's journal before it begins. */
export async function iterate(tools: IterationTools, entry: Entry, agent: Agent): Promise<Verdict> {
  const { place, delivery, gates } = tools;

  // Open: take a baseline, or take up the work that is in the tree.
  const iteration = await openIteration(place, entry, agent, gates.latest);
  try {
    // Agent: a claim that a stop or a crash left unchecked needs no second call.
    const turn = iteration.hasClaim ? null : await takeTurn(iteration, agent, tools);

    // Inspect: undo what is not allowed, and see what was changed and claimed.
    const findings = await inspectTurn(iteration, turn);

    // Check and commit: only a claim is checked, and only one that passes is committed.
    const ruling = await (findings.claimStands
      ? settleClaim(iteration, findings, tools)
      : withoutClaim(iteration, findings));

    // Record: book the result, and hand the commit over, keep the work or block the task.
    return await recordVerdict(iteration, { ...ruling, progressed: findings.progressed }, delivery);
  } finally {
    iteration.context.recorder.close();
  }
}
