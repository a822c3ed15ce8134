import { passedKeys } from "@ralph/core/state/lane";
import { saveSubmodules } from "@ralph/core/system/submodules";
import type { Task } from "@ralph/core/task-list/task";
import { CUT_SHORT, type Evidence, noEvidence } from "../checks/pipeline.ts";
import { areLastOpen, findEntries } from "../tasks/entries.ts";
import { installIfDue } from "../workplace/follow-tree.ts";
import { withLog } from "../workplace/workplace.ts";
import { endMerge } from "../workplace/worktree/end-merge.ts";
import { prepareWorktree, setUp } from "../workplace/worktree/prepare.ts";
import { giveUpWorktree } from "../workplace/worktree/remove.ts";
import { startMerge } from "./git-merge.ts";
import { type Merger, withSpare } from "./merger.ts";
import { notePassed, recallPassed } from "./passed-tree.ts";
import type { Layer } from "./stack.ts";

export type Stack = readonly [Layer, ...Layer[]];

export const topOf = (stack: Stack): Layer => stack.at(-1) as Layer;

const tasksOf = ({ place: { ledger, lane } }: Layer): Task[] =>
  findEntries(ledger, passedKeys(lane)).map(({ task }) => task);

/** The gates and Verify commands that a merge of this branch alone would run. */
export const commandsFor = (layer: Layer, { gates }: Merger): string[] => [
  ...gates.dueFor(layer),
  ...tasksOf(layer).flatMap(({ verify }) => verify),
];

/** Runs every branch's checks once, on the tree that has them all, unless they have passed on it before. */
export async function checkStack(stack: Stack, target: string, merger: Merger): Promise<Evidence | typeof CUT_SHORT> {
  const [{ place: first }] = stack;
  const { tree } = topOf(stack);
  const commands = stack.flatMap((layer) => commandsFor(layer, merger));
  const results = await recallPassed(first, tree, commands);
  if (results) return { ...noEvidence(), results };

  const finding = await runChecks(stack, target, merger);
  if (finding !== CUT_SHORT && !finding.failure) notePassed(first, tree, finding.results);
  return finding;
}

/** Only one of the branches needs a worktree. One with a flag may have patched what is installed in its own. */
function chooseHost(stack: Stack): Layer {
  const isAbsent = ({ place }: Layer): boolean => place.lane.worktree.stage === "absent";
  const hasFlags = ({ place }: Layer): boolean => place.lane.worktree.passed.some(({ proof }) => proof?.flags.length);
  return stack.find((layer) => !isAbsent(layer) && !hasFlags(layer)) ?? stack.find(isAbsent) ?? stack[0];
}

async function runChecks(stack: Stack, target: string, merger: Merger): Promise<Evidence | typeof CUT_SHORT> {
  const { tree, draft } = topOf(stack);
  const { place: chosen, tip } = chooseHost(stack);
  const isBorrowed = chosen.lane.worktree.stage === "absent";
  const host = withSpare(chosen, merger);
  const { workspace, lane, checkout } = host;
  if (!(await prepareWorktree(host))) return CUT_SHORT;
  // The host gets the others' commits in submodules by way of the checkout.
  for (const { place } of stack) if (place !== chosen) await saveSubmodules(place.lane.dir, workspace);
  checkout.remember(null);
  lane.startMerge(tip);
  await startMerge(host, draft);
  lane.startMerge(tip, { tree, head: tip });
  await installIfDue(host, () => setUp(host));

  const keys = stack.flatMap(({ place }) => passedKeys(place.lane));
  const change = {
    ...{ checkout, lane, base: target, head: tip, byAgent: null },
    paths: [...new Set(stack.flatMap(({ paths }) => paths))],
    gates: stack.flatMap((layer) => merger.gates.dueFor(layer)),
    tasks: stack.flatMap(tasksOf),
    isLast: stack.some(({ place }) => passedKeys(place.lane).length === 0 || areLastOpen(place.ledger, keys)),
  };
  const finding = await withLog(host, `merge-${lane.id}`, (context) => merger.checks(change, context));
  if (typeof finding === "string") return CUT_SHORT;
  // Before the landing, so that the next round finds it free.
  if (isBorrowed) await endMerge(host).then(() => giveUpWorktree(host));
  return finding;
}
