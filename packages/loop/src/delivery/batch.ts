import { RalphError } from "@ralph/core/errors";
import type { TreeAndHead } from "@ralph/core/state/lane";
import { listSome } from "@ralph/core/system/text";
import { levelOf } from "../checks/level.ts";
import { CUT_SHORT, type Evidence } from "../checks/pipeline.ts";
import { inform } from "../events.ts";
import { commitOf } from "../git/refs.ts";
import { readStatus } from "../git/status.ts";
import { branchRef } from "../git/worktree.ts";
import { recordQueued } from "../journal/merge-log.ts";
import { endMerge } from "../workplace/worktree/end-merge.ts";
import { isCheckedOut } from "../workplace/worktree/prepare.ts";
import type { Worktree } from "../workplace/worktree.ts";
import type { BatchOutcome } from "./batch-plan.ts";
import { checkStack, commandsFor, type Stack, topOf } from "./check-stack.ts";
import { type CheckedMerge, land, resumeLanding } from "./land.ts";
import { announceMerging, type Merger, MOST_ROUNDS, readyWorktree } from "./merger.ts";
import { type Branch, type Layer, stackBranches } from "./stack.ts";

type Verdict = "landed" | "red" | "moved" | "troubled" | typeof CUT_SHORT;

/**
 * Checks these lanes' branches together, and lands all of them or none. It calls no agent and reports no
 * trouble: a branch that has any is left for a merge of its own. The caller holds the merge lock.
 */
export async function mergeBatch(
  places: readonly Worktree[],
  merger: Merger,
  onChecking: (ids: string[]) => void,
): Promise<BatchOutcome> {
  const outcome: BatchOutcome = { landed: [], red: [], apart: [] };
  // No new commit may be made on a checkout that a crash has left half moved, or half booked.
  for (const place of places) if (await resumeLanding(place)) outcome.landed.push(place.lane.id);
  const open = places.filter(({ lane }) => !outcome.landed.includes(lane.id));
  const branches = (await Promise.all(open.map((place) => readyBranch(place, merger)))).flat();

  let verdict: Verdict = "moved";
  let ids: string[] = [];
  for (let round = 0; verdict === "moved" && round < MOST_ROUNDS && branches[0]; round++) {
    const status = await readStatus(branches[0].place.workspace.root);
    const [first, ...rest] = await stackBranches(branches, status, merger.permissions);
    ids = first ? [first, ...rest].map(({ place }) => place.lane.id) : [];
    if (!first || !status.head) break;
    onChecking(ids);
    verdict = await tryStack([first, ...rest], status.head, merger);
  }
  if (verdict === CUT_SHORT) return outcome;
  if (verdict === "landed" || verdict === "red") outcome[verdict].push(...ids);
  const placed = [...outcome.landed, ...outcome.red];
  return { ...outcome, apart: open.map(({ lane }) => lane.id).filter((id) => !placed.includes(id)) };
}

/** A lane with no worktree gets none for this: all its work is on its branch. */
async function readyBranch(place: Worktree, merger: Merger): Promise<Branch[]> {
  const { workspace, lane } = place;
  const onBranch = await commitOf(workspace.root, branchRef(lane));
  if (!onBranch || (lane.worktree.stage === "absent" && lane.work)) return [];
  recordQueued(workspace, lane);
  try {
    const tip = lane.worktree.stage === "absent" ? onBranch : await readyWorktree(place, merger);
    return tip ? [{ place, tip }] : [];
  } catch (error) {
    if (error instanceof RalphError) return [];
    throw error;
  }
}

async function tryStack(stack: Stack, target: string, merger: Merger): Promise<Verdict> {
  for (const { place, tip } of stack) {
    announceMerging(place, stack.length - 1);
    place.lane.startMerge(tip);
  }
  const verdict = await checkAndLand(stack, target, merger).catch((error: unknown): Verdict => {
    const hasMovedBranch = stack.some(({ place }) => ["landing", "landed"].includes(place.lane.state.phase));
    if (!(error instanceof RalphError) || hasMovedBranch) throw error;
    return "troubled";
  });
  if (verdict !== "landed") for (const layer of stack) await returnToQueue(layer);
  return verdict;
}

async function checkAndLand(stack: Stack, target: string, merger: Merger): Promise<Verdict> {
  const finding = await checkStack(stack, target, merger);
  if (finding === CUT_SHORT) return CUT_SHORT;
  const { failure } = finding;
  const [{ place: first }] = stack;
  if (failure) {
    const names = listSome(stack.map(({ place }) => place.lane.id));
    if (stack.length === 1) merger.redTrees.set(first.lane.id, { tree: topOf(stack).tree, failure });
    else inform(first.emit, `The checks fail on ${names} together, so these are split to find the cause.`);
    return "red";
  }
  const merges = stack.map((layer) => checkedMergeOf(layer, finding, merger));
  const outcome = await land(first, merges, target);
  if (outcome === "landed") await merger.gates.accept(finding.results);
  return typeof outcome === "string" ? outcome : "troubled";
}

/** Another task's checks say nothing of this one, and so do not count towards its proof. */
function checkedMergeOf(layer: Layer, evidence: Evidence, merger: Merger): CheckedMerge {
  const { place, tip, tree } = layer;
  const commands = commandsFor(layer, merger);
  const results = evidence.results.filter(({ command }) => commands.includes(command));
  const checked = hostedMerge(layer) ?? { tree: tip, head: tip };
  return { place, tip, tree, checked, proof: { level: levelOf({}, { ...evidence, results }), flags: [] } };
}

/** What the lane's worktree holds, if the checks ran in it. */
const hostedMerge = ({ place: { lane } }: Layer): TreeAndHead | null =>
  lane.state.phase === "merging" ? lane.state.automatic : null;

async function returnToQueue({ place }: Layer): Promise<void> {
  const { workspace, lane } = place;
  if (isCheckedOut(place)) await endMerge(place);
  else lane.endMerge([]);
  recordQueued(workspace, lane);
}
