import { join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { deniedPaths } from "@ralph/core/permissions/permissions";
import type { Failure } from "@ralph/core/state/schema";
import { addCost } from "@ralph/core/state/schema";
import { git, tryGit } from "@ralph/core/system/git";
import { joinNul, stagePaths } from "@ralph/core/system/git-snapshot";
import { listSome, oneLine } from "@ralph/core/system/text";
import { consult, type Tab, withTab } from "../agent/consult.ts";
import type { Bench, CheckResult } from "../checks/command.ts";
import { runChecks } from "../checks/gates.ts";
import { untrackedIn } from "../git/checkout.ts";
import { PATHS_ON_STDIN, resetPaths } from "../git/history.ts";
import { commitOf, isAncestor } from "../git/refs.ts";
import { differingPaths, readStatus } from "../git/status.ts";
import { isLastOpen } from "../iteration/claim.ts";
import { mendPrompt } from "../prompt/mend-prompt.ts";
import { findEntry } from "../run/run.ts";
import { envOf } from "../run/site.ts";
import { markerLine } from "./conflict-markers.ts";
import { runSetup } from "./lifecycle.ts";
import type { MergeSite } from "./merge-state.ts";

type MergeBench = Bench & { site: MergeSite };

export type Combined = { mended: boolean } & (
  | { tree: string; results: CheckResult[] }
  /** Null where a stop cut it short. */
  | { problem: string | null }
);

/** A change to one of these may need the set-up command again. */
const MANIFEST =
  /(?:^|\/)(?:package\.json|[^/]*\.lock|[^/]*-lock\.(?:json|yaml)|requirements[^/]*\.txt|pyproject\.toml|go\.(?:mod|sum)|Cargo\.toml|Gemfile)$/;

/** Merges `target` into the lane's worktree, uncommitted, and gives the tree once the gates pass on it. */
export async function combine(bench: MergeBench, target: string): Promise<Combined> {
  const { run, lane, checkout } = bench.site;
  const { dir } = lane;
  const merge = await tryGit(dir, [
    "-c",
    "rerere.enabled=false",
    "merge",
    "--quiet",
    "--no-ff",
    "--no-commit",
    "--no-autostash",
    target,
  ]);
  const status = await readStatus(dir);
  const conflicts = status.entries.filter(({ kind }) => kind === "unmerged").map(({ path }) => path);
  if (!merge.ok && conflicts.length === 0)
    return { mended: false, problem: `git could not merge it: ${oneLine(merge.stderr || merge.stdout, 300)}` };
  await takeOwnFiles(bench.site, target, conflicts);
  const open = conflicts.filter((path) => !checkout.own.has(path));
  const marked = new Set(open.filter((path) => markerLine(join(dir, path)) !== null));
  let needsSetup = status.entries.some(({ path, kind }) => kind !== "untracked" && MANIFEST.test(path));

  for (let tries = 0; ; tries++) {
    const mended = tries > 0;
    let failure = await findConflict(dir, open, marked);
    if (!failure) {
      if (open.length > 0) await stagePaths((args, options) => git(dir, args, options), open);
      const tree = await git(dir, ["write-tree"]);
      const denied = await findDenied(bench.site, target, tree);
      if (denied) return { mended, problem: denied };
      if (needsSetup) await runSetup(bench.site);
      needsSetup = false;
      const checks = await runChecks(bench, verifyCommands(bench.site), {
        last: lane.worktree.passed.length === 0 || isLastOpen(bench.site, []),
      });
      if (checks.cutShort) return { mended, problem: null };
      if (!checks.failure) return { mended, tree, results: checks.results };
      failure = { ...checks.failure, reason: `on the merged result, ${checks.failure.reason}` };
    }
    if (tries >= run.config.parallel.max_mend_attempts) return { mended, problem: failure.reason };
    const outcome = await mend(bench, target, failure, open);
    if (outcome !== "tried") return { mended: true, problem: outcome === "stopped" ? null : failure.reason };
  }
}

/** Ralph's own files come from the target as they are. Notes merge like any file, unless they conflict. */
async function takeOwnFiles(
  { lane, checkout }: MergeSite,
  target: string,
  conflicts: readonly string[],
): Promise<void> {
  const { own } = checkout;
  const differing = new Set([...conflicts, ...(await differingPaths(lane.dir, target))]);
  const paths = [...differing].filter((path) => own.has(path) && (!own.isNotes(path) || conflicts.includes(path)));
  if (paths.length === 0) return;
  await resetPaths(lane.dir, target, paths);
  await tryGit(lane.dir, ["restore", "--worktree", ...PATHS_ON_STDIN], { stdin: joinNul(paths) });
}

/** A file with markers is resolved once they are gone; any other conflict, once it is staged. */
async function findConflict(
  dir: string,
  paths: readonly string[],
  marked: ReadonlySet<string>,
): Promise<Failure | null> {
  if (paths.length === 0) return null;
  const unmerged = new Set(
    (await readStatus(dir)).entries.filter(({ kind }) => kind === "unmerged").map(({ path }) => path),
  );
  const places = paths.flatMap((path) => {
    if (!marked.has(path)) return unmerged.has(path) ? [path] : [];
    const line = markerLine(join(dir, path));
    return line === null ? [] : [`${path} line ${line}`];
  });
  return places.length === 0 ? null : { reason: `conflict in ${listSome(places)}`, output: places.join("\n") };
}

async function findDenied({ run, lane }: MergeSite, target: string, tree: string): Promise<string | null> {
  const { permissions } = run.settings;
  const denials =
    permissions?.mode === "block" ? deniedPaths(permissions, await differingPaths(lane.dir, target, tree)) : [];
  return denials.length === 0
    ? null
    : `it changes what the permissions deny: ${listSome(denials.map(({ path }) => path))}`;
}

function tasksOf({ ledger, lane }: MergeSite): NonNullable<ReturnType<typeof findEntry>>[] {
  return lane.worktree.passed.flatMap(({ key }) => findEntry(ledger.read().entries, key) ?? []);
}

const verifyCommands = (site: MergeSite): string[] => [...new Set(tasksOf(site).flatMap(({ task }) => task.verify))];

/** Gives an agent one try at the merged worktree, and stages what it changed. */
async function mend(
  bench: MergeBench,
  target: string,
  failure: Failure,
  conflicts: readonly string[],
): Promise<"tried" | "stopped" | "failed"> {
  const { site, recorder } = bench;
  const { run, lane, checkout, ledger } = site;
  const { dir } = lane;
  if (!hasAgent(site)) return "failed";
  const entries = tasksOf(site);
  const tasks = entries.map(({ task }) => task);
  const litter = new Set(untrackedIn(await readStatus(dir)));
  const tab: Tab = { costUsd: null, tokens: 0 };
  const prompt = mendPrompt(run, { tasks, target: lane.worktree.target, failure });
  const result = await consult(site, {
    role: "merge",
    prompt,
    env: envOf(site, tasks[0] ?? null, lane.iteration),
    recorder,
    tab,
  });
  await ledger.update(({ state, entries: now }) => {
    state.spent = withTab(state.spent, tab);
    const record = findEntry(now, entries[0]?.record.key)?.record;
    if (record) record.cost_usd = addCost(record.cost_usd, tab.costUsd);
  });
  if (!result) return run.control.stopReason ? "stopped" : "failed";

  // An agent that aborts the merge leaves a tree without the target's changes, which must never land.
  const stillMerging = (await commitOf(dir, "MERGE_HEAD")) === target || (await isAncestor(dir, target, "HEAD"));
  if (!stillMerging) return "failed";
  const changed = (await readStatus(dir)).entries
    .filter(
      ({ path, kind }) =>
        !checkout.own.has(path) && !litter.has(path) && !(kind === "unmerged" && conflicts.includes(path)),
    )
    .map(({ path }) => path);
  await stagePaths((args, options) => git(dir, args, options), changed);
  await resetPaths(
    dir,
    target,
    [...litter].filter((path) => lane.worktree.litter.includes(path)),
  );
  await takeOwnFiles(site, target, []);
  return "tried";
}

/** Merging by command needs no agent, and goes without mending where there is none. */
function hasAgent({ run }: MergeSite): boolean {
  try {
    return Boolean(run.agents);
  } catch (error) {
    if (error instanceof RalphError) return false;
    throw error;
  }
}
