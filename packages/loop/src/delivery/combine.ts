import { gateCommands } from "@ralph/core/config/gates";
import { deniedPaths, type Permissions } from "@ralph/core/permissions/permissions";
import { passedKeys, type TreeAndHead } from "@ralph/core/state/lane";
import type { Proof } from "@ralph/core/state/proof";
import { addCost, type Failure } from "@ralph/core/state/schema";
import { git } from "@ralph/core/system/git";
import { commitWorkingTree, joinNul, STAGE } from "@ralph/core/system/git-snapshot";
import { listSome } from "@ralph/core/system/text";
import type { Account, Agents } from "../agent/agents.ts";
import { addUsage, type Usage } from "../agent/budget.ts";
import { proofFrom } from "../checks/level.ts";
import { type Change, type CheckPipeline, CUT_SHORT, noEvidence } from "../checks/pipeline.ts";
import { inform } from "../events.ts";
import type { ExecContext } from "../exec/executor.ts";
import type { Lifetime } from "../exec/lifetime.ts";
import type { CommandResult } from "../exec/shell-command.ts";
import type { Edits } from "../git/changed-files.ts";
import { type Conflict, findUnresolved } from "../git/conflicts.ts";
import { differingPaths } from "../git/status.ts";
import type { AgentWork } from "../prompt/opinion-prompt.ts";
import { areLastOpen, entryIn, findEntries } from "../tasks/entries.ts";
import { installIfDue } from "../workplace/follow-tree.ts";
import { contextFor } from "../workplace/workplace.ts";
import { setUp } from "../workplace/worktree/prepare.ts";
import type { Worktree } from "../workplace/worktree.ts";
import { findDroppedWork } from "./dropped-work.ts";
import { fixMerge } from "./fix-merge.ts";
import { concludeMerge, type Sides, startMerge } from "./git-merge.ts";

export interface Combiner {
  checks: CheckPipeline;
  agents: Agents;
  lifetime: Lifetime;
  permissions: Permissions | null;
}

export interface CheckedTree {
  checked: TreeAndHead;
  results: CommandResult[];
  proof: Proof;
}

/** A tree on which the checks have just failed. */
export interface RedTree {
  tree: string;
  failure: Failure;
}

interface Merge extends Sides {
  red?: RedTree;
  conflicts: Conflict[];
  /** `began` is a commit with the files as git alone had merged them. */
  byAgent: (AgentWork & { account: Account; began: Edits["baseline"] }) | null;
}

/** Merges the target into the worktree, has an agent fix that if need be, and gives the tree once it passes the checks. */
export async function combine(
  place: Worktree,
  combiner: Combiner,
  sides: Sides & { red?: RedTree },
  context: ExecContext,
): Promise<CheckedTree | { reason: string }> {
  const { config, lane, ledger, emit } = place;
  const [first] = findEntries(ledger, passedKeys(lane));
  const taskContext = contextFor(place, context.recorder, lane.record.iteration, first?.task);
  const account: Account = { usage: { costUsd: null, tokens: 0 } };
  const merge: Merge = { ...sides, conflicts: await startMerge(place, sides.target), byAgent: null };
  const mostTries = config.parallel.max_mend_attempts;
  const whyEnded = (): string => combiner.lifetime.ending?.message || "the run was stopped";

  for (let tries = 0; ; tries++) {
    const finding = await examine(place, combiner, merge, merge.byAgent ? taskContext : context).finally(book);
    if (finding === CUT_SHORT) return { reason: `the merge was not checked: ${whyEnded()}` };
    if ("checked" in finding || tries >= mostTries) return finding;
    // A judge that gave no answer has found nothing to fix.
    if (finding.check && !gateCommands(config).includes(finding.check)) return finding;
    lane.startMerge(sides.tip);
    inform(emit, `The agent is to fix this (try ${tries + 1} of ${mostTries}): ${finding.reason}`);
    const began = merge.byAgent?.began ?? (await asGitMergedIt(place));
    const job = { ...sides, failure: finding, account };
    const fix = await fixMerge(place, combiner.agents, job, taskContext).finally(book);
    if (!fix || "setback" in fix) return { reason: `${finding.reason} (not fixed: ${fix?.setback ?? whyEnded()})` };
    const mergeProblem = merge.byAgent?.mergeProblem ?? finding.reason;
    merge.byAgent = { request: lane.worktree.prompt, mergeProblem, report: fix.report, account, began };
  }

  /** What agents have cost goes to the lane's first task. */
  async function book(): Promise<void> {
    const usage: Usage = { ...account.usage };
    if (usage.costUsd === null && usage.tokens === 0) return;
    Object.assign(account.usage, { costUsd: null, tokens: 0 });
    await ledger.update((draft) => {
      draft.spent = addUsage(draft.spent, usage);
      const record = entryIn(draft.entries, first?.record.key)?.record;
      if (record) record.cost_usd = addCost(record.cost_usd, usage.costUsd);
    });
  }
}

async function asGitMergedIt({ lane: { dir } }: Worktree): Promise<Edits["baseline"]> {
  const content = await commitWorkingTree(dir, {
    message: "Merge, as git left it",
    paths: await differingPaths(dir, "HEAD"),
  });
  return { content, untracked: {}, ignored: [], takenMs: Date.now() };
}

async function examine(
  place: Worktree,
  { checks, permissions }: Combiner,
  merge: Merge,
  context: ExecContext,
): Promise<CheckedTree | Failure | typeof CUT_SHORT> {
  const { lane, checkout, ledger } = place;
  const { dir } = lane;
  const { conflicts, target, tip, byAgent } = merge;
  const unresolved = await findUnresolved(dir, conflicts);
  if (unresolved) return unresolved;
  if (conflicts.length > 0) await git(dir, STAGE, { stdin: joinNul(conflicts.map(({ path }) => path)) });
  const tree = await git(dir, ["write-tree"]);
  const checked = { tree, head: byAgent ? await concludeMerge(lane, tree, target) : tip };
  if (!byAgent) lane.startMerge(tip, checked);

  const blocks = permissions?.mode === "block";
  const paths = byAgent || blocks || place.config.gates.check.length > 0 ? await differingPaths(dir, target, tree) : [];
  const denied = blocks ? deniedPaths(permissions, paths).map(({ path }) => path) : [];
  if (denied.length > 0)
    return { reason: `it changes what the permissions deny: ${listSome(denied)}`, output: denied.join("\n") };
  const dropped = byAgent && (await findDroppedWork(checkout, merge, tree));
  if (dropped) return dropped;
  await installIfDue(place, () => setUp(place));

  const keys = passedKeys(lane);
  const tasks = findEntries(ledger, keys).map(({ task }) => task);
  const isLast = keys.length === 0 || areLastOpen(ledger, keys);
  // A file that is as one side has it was checked with that side.
  const unlikeTip = new Set(byAgent ? await differingPaths(dir, tip, tree) : []);
  const unseen = paths.filter((path) => unlikeTip.has(path));
  const files = { base: target, head: checked.head, paths: unseen.length > 0 ? unseen : paths, allPaths: paths };
  const edited = byAgent ? await differingPaths(dir, byAgent.began.content, tree) : [];
  const fix = byAgent && {
    ...byAgent,
    edits: { baseline: byAgent.began, paths: edited.filter((path) => !checkout.own.has(path)) },
  };
  const change: Change = { checkout, lane, ...files, tasks, isLast, byAgent: fix };
  const known = !byAgent && merge.red?.tree === tree && { ...noEvidence(), failure: merge.red.failure };
  const finding = known || (await checks(change, context));
  if (typeof finding === "string") return CUT_SHORT;
  const { failure, results } = finding;
  return failure
    ? { ...failure, reason: `on the merged result, ${failure.reason}` }
    : { checked, results, proof: proofFrom(change, finding) };
}
