import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tick } from "@ralph/core/state/outcomes";
import { unlessMissing } from "@ralph/core/system/errno";
import { git, splitNul, tryGit } from "@ralph/core/system/git";
import { treeWithRows } from "@ralph/core/system/git-snapshot";
import { oneLine } from "@ralph/core/system/text";
import { insideRoot } from "../git/own-files.ts";
import type { Status } from "../git/status.ts";
import { appendProgress } from "../iteration/artifacts.ts";
import type { Run } from "../run/run.ts";
import { passedEntries, subjectOf, type WorktreeSite } from "../workplace/worktree/lane.ts";

/** Ralph's files that a merge commit takes from the checkout, as a task's commit in place would. */
export function bookkeepingPaths({ run, ledger, checkout }: WorktreeSite, { entries }: Status): string[] {
  const logs = [ledger.read().list?.file, run.config.files.progress];
  const notes = entries.filter(
    ({ path, kind }) => kind === "tracked" && checkout.own.has(path) && checkout.own.isNotes(path),
  );
  return [
    ...logs.flatMap((file) => (file && insideRoot(run.workspace.root, file)) || []),
    ...notes.map(({ path }) => path),
  ];
}

/** A commit of the checked tree, with the ticks and the rest of `bookkeeping` where git tracks it. No branch moves. */
export async function makeMergeCommit(
  site: WorktreeSite,
  { tree, parents, bookkeeping }: { tree: string; parents: string[]; bookkeeping: string[] },
): Promise<string> {
  const { run, lane } = site;
  const { root } = run.workspace;
  for (const { task } of passedEntries(site)) {
    appendProgress(run, lane.iteration, task, `done, merged from ralph/${lane.id}`);
  }
  const [fullTree, signs] = await Promise.all([withBookkeeping(site, tree, bookkeeping), signsCommits(run)]);
  const flags = [...(signs ? ["-S"] : []), ...[...new Set(parents)].flatMap((parent) => ["-p", parent])];
  const subject = oneLine(subjectOf(lane).match(/^[#\s]*(\S.*)/)?.[1] ?? `ralph/${lane.id}`, 100);
  // In git's own form, which checkers of commit messages let pass.
  const message = `Merge "${subject}" into ${lane.worktree.target}\n\nRalph-Merge: ${lane.id}\n`;
  return git(root, ["commit-tree", fullTree, ...flags], { stdin: message });
}

const signing = new WeakMap<Run, boolean>();

/** Unlike `git commit`, `commit-tree` does not read this setting by itself. */
async function signsCommits(run: Run): Promise<boolean> {
  if (!signing.has(run)) {
    const { stdout } = await tryGit(run.workspace.root, ["config", "--bool", "commit.gpgSign"]);
    signing.set(run, stdout.trim() === "true");
  }
  return signing.get(run) === true;
}

async function withBookkeeping(site: WorktreeSite, tree: string, paths: readonly string[]): Promise<string> {
  const { root } = site.run.workspace;
  if (paths.length === 0) return tree;
  const trackedFiles = splitNul(await git(root, ["ls-tree", "-z", tree, "--", ...paths]))
    .map((row) => ({ mode: row.slice(0, 6), path: row.slice(row.indexOf("\t") + 1) }))
    .filter(({ mode }) => mode.startsWith("100"));
  if (trackedFiles.length === 0) return tree;

  const indexRow = async ({ mode, path }: { mode: string; path: string }): Promise<string> => {
    const stdin = contentOf(site, path);
    if (stdin === null) return "";
    const blob = await git(root, ["hash-object", "-w", "--stdin", `--path=${path}`], { stdin });
    return `${mode} ${blob}\t${path}\0`;
  };
  const rows = await Promise.all(trackedFiles.map(indexRow));
  return treeWithRows(root, tree, rows.join(""));
}

/** The list on disk gets its ticks only once the branch has moved. */
function contentOf(site: WorktreeSite, path: string): string | Buffer | null {
  const { list } = site.ledger.read();
  if (path !== list?.file) return unlessMissing(() => readFileSync(join(site.run.workspace.root, path)));
  return passedEntries(site)
    .map(({ task }) => task.id)
    .reduce(tick, list).text;
}
