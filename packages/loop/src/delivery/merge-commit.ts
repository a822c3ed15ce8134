import { join } from "node:path";
import { passedKeys, sourceKey } from "@ralph/core/state/lane";
import { tick } from "@ralph/core/state/outcomes";
import { appendProgress } from "@ralph/core/state/progress-log";
import type { Proof } from "@ralph/core/state/proof";
import { bytesOf } from "@ralph/core/system/files";
import { git, splitNul } from "@ralph/core/system/git";
import { treeWithRows } from "@ralph/core/system/git-snapshot";
import { insideRoot } from "@ralph/core/system/paths";
import { oneLine } from "@ralph/core/system/text";
import { filesOfList } from "@ralph/core/task-list/folder-text";
import type { Status } from "../git/status.ts";
import { flagTrailers } from "../git/trailers.ts";
import { findEntries, findEntry, listFilesOf } from "../tasks/entries.ts";
import type { OpenWorktree } from "../workplace/worktree.ts";

/** Ralph's files that a merge commit takes from the checkout, as a task's commit in place would. */
export function bookkeepingPaths(
  { workspace, config, lane, ledger, checkout }: OpenWorktree,
  { entries }: Status,
): string[] {
  const logs = [...listFilesOf(ledger, passedKeys(lane.record)), config.files.progress];
  const notes = entries.filter(
    ({ path, kind }) =>
      kind === "tracked" && checkout.own.has(path) && (checkout.own.isNotes(path) || checkout.own.isBookkeeping(path)),
  );
  return [
    ...new Set([
      ...logs.flatMap((file) => (file && insideRoot(workspace.root, file)) || []),
      ...notes.map(({ path }) => path),
    ]),
  ];
}

interface MergeParts {
  tree: string;
  parents: string[];
  bookkeeping: string[];
  proof: Proof;
  /** The lanes whose commits come before it in the same landing. It has their ticks too. */
  earlier: readonly OpenWorktree[];
  signing: string[];
}

/** A commit of the merged tree, with the ticks and the rest of `bookkeeping` where git tracks it. No branch moves. */
export async function makeMergeCommit(
  place: OpenWorktree,
  { tree, parents, bookkeeping, proof, earlier, signing }: MergeParts,
): Promise<string> {
  const { workspace, lane } = place;
  const { root } = workspace;
  for (const { key, handoff } of lane.worktree.passed) {
    const entry = findEntry(place.ledger, key);
    if (entry) appendProgress(place, entry.task, "done", handoff);
  }
  const fullTree = await withBookkeeping(place, earlier, tree, bookkeeping);
  const flags = [...signing, ...[...new Set(parents)].flatMap((parent) => ["-p", parent])];
  const subject = oneLine(lane.subject.match(/^[#\s]*(\S.*)/)?.[1] ?? `ralph/${lane.id}`, 100);
  const trailers = [`Ralph-Merge: ${lane.id}`, ...flagTrailers(proof)];
  // In git's own form, which checkers of commit messages let pass.
  const message = `Merge "${subject}" into ${lane.worktree.target}\n\n${trailers.join("\n")}\n`;
  return git(root, ["commit-tree", fullTree, ...flags], { stdin: message });
}

async function withBookkeeping(
  place: OpenWorktree,
  earlier: readonly OpenWorktree[],
  tree: string,
  paths: readonly string[],
): Promise<string> {
  const { root } = place.workspace;
  if (paths.length === 0) return tree;
  const trackedFiles = splitNul(await git(root, ["ls-tree", "-z", tree, "--", ...paths]))
    .map((row) => ({ mode: row.slice(0, 6), path: row.slice(row.indexOf("\t") + 1) }))
    .filter(({ mode }) => mode.startsWith("100"));
  if (trackedFiles.length === 0) return tree;

  const ticked = tickedLists([...earlier, place]);
  const indexRow = async ({ mode, path }: { mode: string; path: string }): Promise<string> => {
    if (path === sourceKey(place.ledger.source) && place.lane.worktree.passed.some(({ listMovedTo }) => listMovedTo))
      return `0 ${"0".repeat(tree.length)}\t${path}\0`;
    const stdin = ticked.get(path) ?? bytesOf(join(root, path));
    if (stdin === null) return "";
    const blob = await git(root, ["hash-object", "-w", "--stdin", `--path=${path}`], { stdin });
    return `${mode} ${blob}\t${path}\0`;
  };
  const rows = await Promise.all(trackedFiles.map(indexRow));
  return treeWithRows(root, tree, rows.join(""));
}

/** The files of these lanes' lists, by path. On disk they get their ticks only once the branch has moved. */
function tickedLists(places: readonly OpenWorktree[]): Map<string, string> {
  const ledgers = new Map(places.map(({ ledger }) => [sourceKey(ledger.source), ledger]));
  const files = [...ledgers].flatMap(([source, ledger]) => {
    const { list } = ledger.read();
    const keys = places.flatMap(({ lane }) => (sourceKey(lane.record.source) === source ? passedKeys(lane) : []));
    const ids = findEntries(ledger, keys).map(({ task }) => task.id);
    return list ? filesOfList(list.file, ids.reduce(tick, list).text) : [];
  });
  return new Map(files);
}
