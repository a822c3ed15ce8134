import { RalphError } from "../errors.ts";
import { git } from "./git.ts";

/** The first with `git commit --trailer`. */
const OLDEST_GIT = "2.32";

/** Gives git's version. One that cannot be read, as a wrapper may print, is trusted. */
export async function requireRecentGit(cwd: string): Promise<string> {
  const version = /\d+(?:\.\d+)+/.exec(await git(cwd, ["--version"]))?.[0];
  if (!version || version.localeCompare(OLDEST_GIT, "en", { numeric: true }) >= 0)
    return version ?? "(version unknown)";
  throw new RalphError(`git ${version} is too old.`, { hint: `Install git ${OLDEST_GIT} or later.` });
}
