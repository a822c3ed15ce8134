import { join } from "node:path";
import { readTextIfPresent, statsOf } from "@ralph/core/system/files";
import { git, splitNul } from "@ralph/core/system/git";
import type { GitCall } from "@ralph/core/system/git-snapshot";
import { stageFiles } from "@ralph/core/system/git-snapshot";
import { foldersAbove } from "./obstacles.ts";
import { commonDirOf } from "./repair.ts";

/** Where the disk ignores letter case, git does not see a plain `mv button.js Button.js`. This makes it a `git mv`. */
export async function stageCaseRenames(dir: string, sinceMs: number): Promise<void> {
  if (!/^\s*ignorecase = true/m.test(readTextIfPresent(join(commonDirOf(dir), "config")) ?? "")) return;
  const exactly: GitCall = (args, options) => git(dir, ["-c", "core.ignorecase=false", ...args], options);
  const rows = splitNul(await exactly(["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"]));
  const named = (isOther: boolean): string[] =>
    rows.flatMap((row) => (row.startsWith("?") === isOther ? row.slice(2) : []));
  const tracked = new Map(named(false).map((path) => [path.toLowerCase(), path]));
  const paths = named(true).flatMap((path) => {
    const old = tracked.get(path.toLowerCase());
    const renamed = [path, ...foldersAbove(path)].findLast((part) => !old?.startsWith(part)) ?? path;
    return old && (statsOf(join(dir, renamed))?.ctimeMs ?? 0) >= sinceMs ? [old, path] : [];
  });
  if (paths.length > 0) await stageFiles(exactly, dir, paths);
}
