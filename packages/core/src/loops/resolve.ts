import { RalphError } from "../errors.ts";
import { listEventsFiles } from "../events/files.ts";
import { orProblem } from "../system/problems.ts";
import { count, oneLine } from "../system/text.ts";
import { branchTip } from "./branch.ts";
import { loopBranch } from "./checkouts.ts";
import { isSettled, type Loop, type LoopStatus, labelOf, listLoops } from "./list.ts";
import { PRIMARY, readMarker } from "./registry.ts";

/** "ended": it is in no list any more, but its events or its branch are still there. */
export type ResolvedLoop = Omit<Loop, "status"> & { status: LoopStatus | "ended" };

/** The roots of projects to search together. It is called only if the scopes before it had no match. */
export type Scope = () => readonly string[] | Promise<readonly string[]>;

const MOST_CANDIDATES = 20;

/** The one loop that an id or a prefix means, from the first scope that has any. Throws for none, and for several. */
export async function resolveLoop(typed: string, scopes: readonly Scope[]): Promise<ResolvedLoop> {
  if (typed === "") throw new RalphError("The loop's id is empty.", { hint: "`ralph loops` lists the ids." });
  const wanted = typed === "primary" ? PRIMARY : typed.replace(/^ralph\/(?=.)/, "");
  for (const scope of scopes) {
    const roots = await scope();
    const listed = bestMatches(roots.flatMap(loopsEverSeen), wanted);
    const matches = listed.length > 0 ? listed : await bareBranches(roots, wanted);
    if (matches.length > 1) throw ambiguous(typed, matches);
    if (matches[0]) return matches[0];
  }
  throw new RalphError(`No loop has an id that starts with "${typed}".`, {
    hint: "`ralph loops list --global --all` lists the loops of every project.",
  });
}

function bestMatches(loops: readonly ResolvedLoop[], wanted: string): ResolvedLoop[] {
  const exact = loops.filter((loop) => loop.id === wanted || labelOf(loop) === wanted);
  const matches = exact.length > 0 ? exact : loops.filter(({ id }) => id.startsWith(wanted));
  // Months of finished loops must not make every short prefix ambiguous.
  const current = matches.filter((loop) => loop.status !== "ended" && !isSettled(loop));
  return current.length > 0 ? current : matches;
}

function loopsEverSeen(project: string): ResolvedLoop[] {
  const loops: ResolvedLoop[] = listLoops(project, { all: true }).loops;
  orProblem(project, [], () => {
    const lastPrimary = readMarker(project, "current-loop-id");
    if (lastPrimary && !loops.some((loop) => loop.primary)) loops.push(endedLoop(project, lastPrimary, true));
    const ids = new Set(listEventsFiles(project).map(({ loopId }) => loopId));
    for (const id of [PRIMARY, ...loops.map((loop) => loop.id)]) ids.delete(id);
    for (const id of ids) loops.push(endedLoop(project, id));
  });
  return loops;
}

async function bareBranches(roots: readonly string[], id: string): Promise<ResolvedLoop[]> {
  if (id.startsWith("blocked/")) return [];
  const found: ResolvedLoop[] = [];
  for (const root of roots) {
    if (await branchTip(root, loopBranch(id)).catch(() => null)) found.push(endedLoop(root, id));
  }
  return found;
}

function endedLoop(project: string, id: string, primary = false): ResolvedLoop {
  const unknown = { since: null, pid: null, worktreePath: null, failureReason: null, mergeCommit: null, live: null };
  return { id, project, primary, status: "ended", prompt: "", ...unknown };
}

function ambiguous(typed: string, matches: readonly ResolvedLoop[]): RalphError {
  const shown = matches.slice(0, MOST_CANDIDATES).map((loop) => ({ ...loop, id: oneLine(loop.id) }));
  const widest = (key: "id" | "status"): number => Math.max(...shown.map((loop) => loop[key].length));
  const lines = shown.map(
    ({ id, status, project }) => `  ${id.padEnd(widest("id"))}  ${status.padEnd(widest("status"))}  ${project}`,
  );
  if (matches.length > lines.length) lines.push(`  and ${matches.length - lines.length} more`);
  return new RalphError(`"${typed}" is ambiguous: it fits ${count(matches.length, "loop")}.`, {
    hint: `Give more of the id, or choose a project with --project:\n${lines.join("\n")}`,
  });
}
