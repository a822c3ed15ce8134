import { git, tryGit } from "@ralph/core/system/git";
import { commitWorkingTree } from "@ralph/core/system/git-snapshot";

/** The commit that `name` means, or null. */
export async function commitOf(dir: string, name: string): Promise<string | null> {
  const { ok, stdout } = await tryGit(dir, ["rev-parse", "--quiet", "--verify", `${name}^{commit}`]);
  return ok ? stdout.trim() : null;
}

export async function isAncestor(dir: string, ancestor: string, commit: string): Promise<boolean> {
  return (await tryGit(dir, ["merge-base", "--is-ancestor", ancestor, commit])).ok;
}

/** Any text as one part of a branch name or a path. */
export function safeName(text: string): string {
  const name = text
    .replace(/[^\w.-]+/g, "_")
    .replace(/^[.-]|\.(?=\.|$|lock$)/g, "_")
    .slice(0, 80);
  return name.replace(/\.$/, "_") || "_";
}

/** `wanted`, or the first of `wanted-2`, `wanted-3`… that is no branch yet. */
export async function freeBranchName(dir: string, wanted: string): Promise<string> {
  const branches = (await git(dir, ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])).split("\n");
  // Git cannot have both `ralph` and `ralph/x`.
  const stem = branches.some((branch) => wanted.startsWith(`${branch}/`)) ? wanted.replaceAll("/", "-") : wanted;
  const isTaken = (name: string): boolean => branches.some((branch) => `${branch}/`.startsWith(`${name}/`));
  let name = stem;
  for (let number = 2; isTaken(name); number++) name = `${stem}-${number}`;
  return name;
}

/** Keeps a commit from being collected, and gives the ref that finds it again. */
export async function keepCommit(dir: string, commit: string, why: string): Promise<string> {
  const ref = `refs/ralph/saved/${why}-${commit.slice(0, 10)}`;
  await git(dir, ["update-ref", ref, commit]);
  return ref;
}

/** Saves HEAD and these files (by default, all) as they are on disk, before Ralph undoes something. */
export async function saveWork(dir: string, paths: Iterable<string> | undefined, why: string): Promise<string> {
  return keepCommit(dir, await commitWorkingTree(dir, { message: `Saved by Ralph: ${why}`, paths }), why);
}
