import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Baseline, Nested } from "@ralph/core/state/lane";
import { git } from "@ralph/core/system/git";
import type { Checkout, Survey } from "./checkout.ts";
import { saveWork } from "./refs.ts";
import type { Status } from "./status.ts";
import { isLinkedWorktree } from "./status.ts";

/** What has come to lie in inner repositories since the baseline. */
export function newlyNested({ dir, own }: Checkout, baseline: Baseline, { nested }: Status): Nested[] {
  return nested.filter(
    ({ path, holds }) =>
      !own.has(path) &&
      !own.liesIn(path) &&
      !isLinkedWorktree(dir, path) &&
      !baseline.nested.some((old) => old.path === path && old.holds === holds),
  );
}

/**
 * Saves what a task did to each submodule under a ref in that submodule, and puts it back on the
 * baseline's commit. One that the user had edits in is left alone. Gives notes for the user.
 */
export async function setAsideNested(checkout: Checkout, baseline: Baseline, survey: Survey): Promise<string[]> {
  const fresh = newlyNested(checkout, baseline, survey);
  const touched = new Set([...fresh.map(({ path }) => path), ...survey.changes]);
  const notes: string[] = [];
  for (const path of touched) {
    const dir = join(checkout.dir, path);
    if (!existsSync(join(dir, ".git"))) continue;
    const [, type, commit] = (await git(checkout.dir, ["ls-tree", baseline.content, "--", path])).split(/\s/);
    const usersOwn = baseline.nested.filter((old) => old.path === path).map(({ holds }) => holds);
    if (type !== "commit" || !commit || usersOwn.includes("edits")) {
      notes.push(`${path} is a repository of its own, and stays as the agent left it.`);
      continue;
    }
    const saved = await saveWork(dir, undefined, "blocked");
    await git(dir, ["checkout", "--quiet", "--force", "--detach", commit]);
    if (usersOwn.length === 0) await git(dir, ["clean", "--quiet", "--force", "-d"]);
    notes.push(`The work in the submodule ${path} is kept there, as ${saved}.`);
  }
  return notes;
}
