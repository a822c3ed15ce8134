import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Baseline } from "@ralph/core/state/lane";
import { listSome } from "@ralph/core/system/text";
import { inform, warn } from "../events.ts";
import type { Survey } from "../git/checkout.ts";
import { compareFile } from "../git/file-copies.ts";
import { keepCopy } from "../git/saved-copy.ts";
import type { Status } from "../git/status.ts";
import type { OpenLane } from "./workplace.ts";

/** Files that were untracked before the run. Git has no copy of them, so Ralph's is the only one. */
export interface UsersFiles {
  /** Puts back those that the agent deleted, names those that it cannot put back, and sees what else has changed. */
  restoreAndSurvey(baseline: Baseline, status: Status): Promise<Survey>;
  /** Once the agent's version of such a file is accepted, nothing else holds the user's. */
  keepOverwritten(baseline: Baseline, changes: readonly string[]): void;
}

export function guardUsersFiles({ workspace, checkout, emit }: OpenLane, paths: Set<string>): UsersFiles {
  /** The file is no longer the user's. Gives where their version is kept, if Ralph has it. */
  function giveUp(baseline: Baseline, path: string): string | null {
    paths.delete(path);
    const content = checkout.copies.read(baseline.untracked[path] ?? { stamp: "missing" });
    return content && keepCopy(workspace, path, content);
  }
  return {
    async restoreAndSurvey(baseline, status) {
      const restored = checkout.restoreVanished(baseline, (path) => paths.has(path));
      if (restored.length > 0)
        warn(emit, `Restored ${listSome(restored)}: untracked before the run, and deleted during it.`);
      const lost: string[] = [];
      for (const [path, note] of Object.entries(baseline.untracked).filter(([path]) => paths.has(path))) {
        if (note.stamp === "missing" || compareFile(join(checkout.dir, path), note) !== "missing") continue;
        const copy = giveUp(baseline, path);
        if (copy) warn(emit, `Something else took the place of your ${path}, which is kept as ${copy}.`);
        else lost.push(path);
      }
      if (lost.length > 0)
        warn(emit, `The agent deleted ${listSome(lost)}: untracked, and past the limits of what Ralph copies.`);
      return disownMovedFiles(checkout.dir, baseline, restored, await checkout.survey(baseline, status));
    },
    keepOverwritten(baseline, changes) {
      for (const path of changes.filter((change) => paths.has(change))) {
        const copy = giveUp(baseline, path);
        if (copy) inform(emit, `The agent changed your untracked ${path}. Yours is kept as ${copy}.`);
      }
    },
  };
}

/** Moving a tracked folder takes the user's files in it along. In their new place they are still not the task's. */
function disownMovedFiles(dir: string, baseline: Baseline, restored: string[], survey: Survey): Survey {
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
