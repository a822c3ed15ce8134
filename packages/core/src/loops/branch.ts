import { tryGit } from "../system/git.ts";

/** The commit at a full ref name, or null. Unlike `rev-parse`, it reads no revision syntax into a name from a file. */
export async function refTip(projectRoot: string, ref: string): Promise<string | null> {
  const { ok, stdout } = await tryGit(projectRoot, ["show-ref", "--verify", "--hash", ref]);
  return ok ? stdout.trim() : null;
}

export function branchTip(projectRoot: string, branch: string): Promise<string | null> {
  return refTip(projectRoot, `refs/heads/${branch}`);
}
