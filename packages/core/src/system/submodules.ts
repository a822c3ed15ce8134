// A worktree's submodules are repositories of their own, and go when it goes. So they are cloned from the
// checkout's, which may hold commits that no remote has, and their new commits are sent back there.

import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { isFile, namesIn } from "./files.ts";
import type { GitResult } from "./git.ts";
import { git, splitNul, tryGit } from "./git.ts";
import { gitDirAt } from "./git-dirs.ts";
import { commitWorkingTree } from "./git-snapshot.ts";
import { insideRoot } from "./paths.ts";

/** The checkout that a copy was made from. */
interface Home {
  root: string;
  gitDir: string | null;
}

interface Submodule {
  path: string;
  /** The commit that the project wants it on. */
  commit: string;
  /** Its folder in the copy. */
  dir: string;
  /** Its counterpart in the checkout. Git's folder for that need not exist yet. */
  home: Home & { gitDir: string };
}

/** As `tree` has them, or else the index. */
export async function submodulesOf(dir: string, { root, gitDir }: Home, tree?: string): Promise<Submodule[]> {
  if (!gitDir || !isFile(join(dir, ".gitmodules"))) return [];
  const listed = await tryGit(dir, ["config", "-z", "--file=.gitmodules", "--get-regexp", "^submodule\\..*\\.path$"]);
  const names = new Map(
    splitNul(listed.stdout).map((row) => {
      const [, name = "", path = ""] = /^submodule\.(.*)\.path\n(.*)/s.exec(row) ?? [];
      return [path, name];
    }),
  );
  const paths = [...names].flatMap(([path, name]) => (insideRoot(dir, path) && insideRoot(dir, name) ? path : []));
  if (paths.length === 0) return [];
  const rows = await git(dir, [...(tree ? ["ls-tree", "-z", tree] : ["ls-files", "--stage", "-z"]), "--", ...paths]);
  return splitNul(rows).flatMap((row) => {
    const [, commit, path = ""] = /^160000 (?:commit )?(\w+)(?: 0)?\t(.*)/s.exec(row) ?? [];
    const store = gitDirAt(join(root, path)) ?? join(gitDir, "modules", names.get(path) ?? path);
    return commit ? { path, commit, dir: join(dir, path), home: { root: join(root, path), gitDir: store } } : [];
  });
}

/** The clone has the same upstream as its source. */
async function cloneRepository(source: string, target: string, { bare = false } = {}): Promise<void> {
  mkdirSync(dirname(target), { recursive: true });
  await git(dirname(target), ["clone", "--quiet", bare ? "--bare" : "--no-checkout", "--", source, target]);
  const setting = (gitDir: string, ...words: string[]): Promise<GitResult> =>
    tryGit(dirname(target), ["config", "--file", join(gitDir, "config"), ...words]);
  const [gitDir, url] = [
    bare ? target : join(target, ".git"),
    (await setting(source, "remote.origin.url")).stdout.trim(),
  ];
  if (url) await setting(gitDir, "remote.origin.url", url);
  await setting(gitDir, "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*");
  await setting(gitDir, "core.bare", "false");
}

/** Puts each submodule on the commit that `tree` or the index names. Gives those that could not be moved. */
export async function followSubmodules(dir: string, home: Home, tree?: string): Promise<string[]> {
  const stuck: string[] = [];
  for (const { path, commit, dir: inner, home: innerHome } of await submodulesOf(dir, home, tree)) {
    const isAbsent = !gitDirAt(inner);
    if (isAbsent && (dir === home.root || !existsSync(innerHome.gitDir) || namesIn(inner).length > 0)) continue;
    if (isAbsent) await cloneRepository(innerHome.gitDir, inner);
    const checkOut = async (): Promise<boolean> =>
      (await tryGit(inner, ["checkout", "--quiet", "--detach", commit])).ok;
    const fetch = async (from: string): Promise<boolean> =>
      (await tryGit(inner, ["fetch", "--quiet", "--no-tags", from, commit])).ok;
    const isThere =
      (!isAbsent && (await tryGit(inner, ["rev-parse", "HEAD"])).stdout.trim() === commit) ||
      (await checkOut()) ||
      (((await fetch(innerHome.gitDir)) || (await fetch("origin"))) && (await checkOut()));
    stuck.push(...(isThere ? await followSubmodules(inner, innerHome) : [""]).map((below) => join(path, below)));
  }
  return stuck;
}

/** Sends the commits of a copy's submodules to the checkout's. Gives the refs of those that the project does not point at. */
export async function saveSubmodules(
  dir: string,
  home: Home,
  { uncommitted = false } = {},
): Promise<{ path: string; ref: string }[]> {
  const saved: { path: string; ref: string }[] = [];
  for (const { path, commit, dir: inner, home: innerHome } of await submodulesOf(dir, home)) {
    const gitDir = gitDirAt(inner);
    if (!gitDir || gitDir === innerHome.gitDir) continue;
    const deeper = await saveSubmodules(inner, innerHome, { uncommitted });
    saved.push(...deeper.map((each) => ({ ...each, path: join(path, each.path) })));
    const isDirty = uncommitted && (await git(inner, ["status", "--porcelain", "--untracked-files=normal"])) !== "";
    const edits = isDirty ? [await commitWorkingTree(inner, { message: "Saved by Ralph: left in a worktree" })] : [];
    const named = await git(inner, ["rev-parse", "HEAD", "--branches", "--glob=refs/ralph", "--glob=refs/stas[h]"]);
    const tips = [...new Set([...edits, ...named.split("\n")])];
    const unpublished = new Set((await git(inner, ["rev-list", ...tips, "--not", "--remotes"])).split("\n"));
    const own = tips.filter((tip) => unpublished.has(tip));
    if (own.length === 0) continue;
    if (!existsSync(innerHome.gitDir)) await cloneRepository(gitDir, innerHome.gitDir, { bare: true });
    const refOf = (tip: string): string => `refs/ralph/saved/worktree-${tip.slice(0, 10)}`;
    const push = ["push", "--quiet", "--no-verify", "--no-follow-tags", "--no-signed", innerHome.gitDir];
    await git(inner, [...push, ...own.map((tip) => `${tip}:${refOf(tip)}`)]);
    const merged = new Set((await git(inner, ["rev-list", commit, "--not", "--remotes"])).split("\n"));
    saved.push(...own.filter((tip) => !merged.has(tip)).map((tip) => ({ path, ref: refOf(tip) })));
  }
  return saved;
}
