import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** The `.ralph` folders on the way up from `dir` to the checkout's `root`, which Ralph does not use. Both are real paths. */
export function passedOverFolders(dir: string, root: string): string[] {
  if (dir.length <= root.length) return [];
  const folder = join(dir, ".ralph");
  return [...(existsSync(folder) ? [folder] : []), ...passedOverFolders(dirname(dir), root)];
}
