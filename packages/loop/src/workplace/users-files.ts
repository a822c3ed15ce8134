// Files that were untracked before the run. Git has no copy of them, so Ralph's is the only one.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Baseline } from "@ralph/core/state/lane";
import { listSome } from "@ralph/core/system/text";
import { inform, warn } from "../events.ts";
import type { Survey } from "../git/checkout.ts";
import { compareFile } from "../git/file-copies.ts";
import { keepCopy } from "../journal/saved-copy.ts";
import type { OpenLane } from "./workplace.ts";

/** Puts back those that the agent deleted, and gives them. Names those that it cannot put back. */
export function restoreUsersFiles(
  { workspace, checkout, emit }: OpenLane,
  usersFiles: Set<string>,
  baseline: Baseline,
): string[] {
  const restored = checkout.restoreVanished(baseline, (path) => usersFiles.has(path));
  if (restored.length > 0)
    warn(emit, `Restored ${listSome(restored)}: untracked before the run, and deleted during it.`);
  const lost: string[] = [];
  for (const [path, note] of Object.entries(baseline.untracked)) {
    if (!usersFiles.has(path) || note.stamp === "missing" || compareFile(join(checkout.dir, path), note) !== "missing")
      continue;
    usersFiles.delete(path);
    const content = checkout.copies.read(note);
    if (content)
      warn(
        emit,
        `Something else took the place of your ${path}, which is kept as ${keepCopy(workspace, path, content)}.`,
      );
    else lost.push(path);
  }
  if (lost.length > 0)
    warn(emit, `The agent deleted ${listSome(lost)}: untracked, and past the limits of what Ralph copies.`);
  return restored;
}

/** Moving a tracked folder takes the user's files in it along. In their new place they are still not the task's. */
export function disownMovedFiles(dir: string, baseline: Baseline, restored: string[], survey: Survey): Survey {
  const deleted = restored.length > 0 ? survey.changes.filter((path) => !existsSync(join(dir, path))) : [];
  const topOf = (path: string): string => path.split("/")[0] ?? path;
  const moved = new Set<string>();
  for (const old of restored) {
    const note = baseline.untracked[old];
    if (!note || dirname(old) === "." || !deleted.some((path) => topOf(path) === topOf(old))) continue;
    for (const path of survey.changes.filter((change) => basename(change) === basename(old))) {
      if (compareFile(join(dir, path), note) !== "same") continue;
      baseline.untracked[path] = note;
      moved.add(path);
    }
  }
  return { ...survey, changes: survey.changes.filter((path) => !moved.has(path)) };
}

/** Once the agent's version of such a file is accepted, nothing else holds the user's. */
export function keepOverwritten(
  { workspace, checkout, emit }: OpenLane,
  usersFiles: Set<string>,
  baseline: Baseline,
  changes: readonly string[],
): void {
  for (const path of changes.filter((change) => usersFiles.has(change))) {
    const content = checkout.copies.read(baseline.untracked[path] ?? { stamp: "missing" });
    usersFiles.delete(path);
    if (content)
      inform(emit, `The agent changed your untracked ${path}. Yours is kept as ${keepCopy(workspace, path, content)}.`);
  }
}
