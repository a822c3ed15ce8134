import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Baseline } from "@ralph/core/state/lane";
import { keepCopy } from "@ralph/core/state/saved-copy";
import { hasCode } from "@ralph/core/system/errno";
import { statsOf } from "@ralph/core/system/files";
import { listSome } from "@ralph/core/system/text";
import { inform, warn } from "../events.ts";
import type { Checkout, Survey } from "../git/checkout.ts";
import { compareFile } from "../git/file-copies.ts";
import { isMadeByTools } from "../git/ignored-kinds.ts";
import type { Status } from "../git/status.ts";
import { remark } from "../tasks/remarks.ts";
import type { OpenLane } from "./workplace.ts";

/** The user's files from before the run that git does not hold. Ralph copies the untracked ones, within limits. */
export type FilesOutsideGit = Record<"untracked" | "ignored", Set<string>>;

export const noFilesOutsideGit = (): FilesOutsideGit => ({ untracked: new Set(), ignored: new Set() });

/** Each is looked at twice in every iteration. */
const MOST_IGNORED_FILES = 2000;

/** The files in these ignored places, less what tools make. A folder past the limit stands for all that is in it. */
export function handMadeIgnoredFiles({ dir, own }: Checkout, ignored: readonly string[]): string[] {
  const found: string[] = [];
  const waiting = [...ignored];
  for (const path of waiting) {
    if (isMadeByTools(path) || own.has(path) || statsOf(join(dir, path, ".git"))) continue;
    const entries = path.endsWith("/") && waiting.length < MOST_IGNORED_FILES ? entriesIn(join(dir, path)) : [];
    if (entries.length === 0 || entries.length > MOST_IGNORED_FILES) found.push(path);
    else waiting.push(...entries.map((name) => path + name));
  }
  return found;
}

/** A folder's name ends in "/". None for a folder that may not be read. */
function entriesIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).map((entry) => entry.name + (entry.isDirectory() ? "/" : ""));
  } catch (error) {
    if (hasCode(error, "EACCES", "ENOENT", "ENOTDIR")) return [];
    throw error;
  }
}

export interface UsersFiles {
  /** Call before an agent starts, so that what the gates do to such files is not put down to it. */
  noteUncopied(): void;
  /** Puts back those that the agent deleted, names those that it cannot put back, and sees what else has changed. */
  restoreAndSurvey(baseline: Baseline, status: Status): Promise<Survey>;
  /** Once the agent's version of such a file is accepted, nothing else holds the user's. */
  keepOverwritten(baseline: Baseline, changes: readonly string[]): void;
}

export function guardUsersFiles(place: OpenLane, { untracked: paths, ignored }: FilesOutsideGit): UsersFiles {
  const { workspace, checkout, emit } = place;
  let stamps = new Map<string, string | null>();
  const stampOf = (path: string): string | null => {
    const stats = statsOf(join(checkout.dir, path));
    return stats && `${stats.size}:${stats.mtimeMs}`;
  };

  /** What Ralph cannot put back, it names. */
  async function reportUncopied({ untracked }: Baseline): Promise<void> {
    const hits = [...stamps].flatMap(([path, stamp]) => (stamp && stampOf(path) !== stamp ? path : []));
    for (const path of hits) ignored.delete(path);
    stamps.clear();
    for (const [path, note] of Object.entries(untracked)) {
      if (!paths.has(path) || note.hash || note.stamp === "missing" || stampOf(path) === note.stamp) continue;
      paths.delete(path);
      hits.push(path);
    }
    const what = [
      ["changed", hits.filter(stampOf)] as const,
      ["deleted", hits.filter((path) => !stampOf(path))] as const,
    ]
      .flatMap(([verb, files]) => (files.length > 0 ? `${verb} ${listSome(files, 10)}` : []))
      .join(", and ");
    if (what) await remark(place, `The agent ${what}. Neither git nor Ralph has a copy of what was there.`);
  }

  /** The file is no longer the user's. Gives where their version is kept, if Ralph has it. */
  function giveUp(baseline: Baseline, path: string): string | null {
    paths.delete(path);
    const content = checkout.copies.read(baseline.untracked[path] ?? { stamp: "missing" });
    return content && keepCopy(workspace, path, content);
  }
  return {
    noteUncopied() {
      stamps = new Map([...ignored].map((path) => [path, stampOf(path)]));
    },
    async restoreAndSurvey(baseline, status) {
      await reportUncopied(baseline);
      const restored = checkout.restoreVanished(baseline, (path) => paths.has(path));
      if (restored.length > 0)
        warn(emit, `Restored ${listSome(restored)}: untracked before the run, and deleted during it.`);
      for (const [path, note] of Object.entries(baseline.untracked).filter(([path]) => paths.has(path))) {
        if (note.stamp === "missing" || compareFile(join(checkout.dir, path), note) !== "missing") continue;
        const copy = giveUp(baseline, path);
        if (copy) warn(emit, `Something else took the place of your ${path}, which is kept as ${copy}.`);
      }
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
