import { rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import type { Baseline } from "@ralph/core/state/lane";
import { IN_PLACE } from "@ralph/core/state/lane";
import { hasCode } from "@ralph/core/system/errno";
import { statsOf } from "@ralph/core/system/files";
import { git } from "@ralph/core/system/git";
import { commitWorkingTree, joinNul } from "@ralph/core/system/git-snapshot";
import { makeWritable } from "@ralph/core/system/remove-folder";
import { compareFile, type FileCopies, fingerprintOf } from "./file-copies.ts";
import { PATHS_ON_STDIN } from "./history.ts";
import { foldersAbove } from "./obstacles.ts";
import { listOverlooked } from "./overlooked.ts";
import type { OwnFiles } from "./own-files.ts";
import { safeName } from "./refs.ts";
import {
  differingPaths,
  isIgnored,
  isLinkedWorktree,
  pathsIn,
  readStatus,
  type Status,
  untrackedIn,
} from "./status.ts";

/** A checkout's status, with the project files that differ from a baseline. */
export interface Survey extends Status {
  changes: string[];
}

/** A status this young is reused, which spares the next iteration a call to git. */
const STATUS_KEEPS_MS = 200;

/** One working tree, seen as "what has changed since a baseline". Ralph's own files are left out throughout. */
export class Checkout {
  readonly dir: string;
  readonly own: OwnFiles;
  readonly copies: FileCopies;
  /** Tracked files that a gate or a hook writes anew on every run, such as one with the time in it. */
  readonly rewrittenByChecks = new Set<string>();
  /** The files that the user has told git to overlook. An agent's marks are taken off again. */
  #overlooked: string[] | null = null;
  #recent: Status | null = null;

  constructor(dir: string, own: OwnFiles, copies: FileCopies) {
    this.dir = dir;
    this.own = own;
    this.copies = copies;
  }

  /** Offers a status that was read after the last change, to the next caller of `status`. */
  remember(status: Status | null): void {
    this.#recent = status;
  }

  async status({ fresh = false } = {}): Promise<Status> {
    const recent = fresh ? null : this.#recent;
    this.#recent = null;
    return recent && performance.now() - recent.readAtMs < STATUS_KEEPS_MS ? recent : readStatus(this.dir);
  }

  /** `name` keeps apart the baselines that are in use at once. */
  async takeBaseline(name: string, { head, branch, entries, ignored, nested }: Status): Promise<Baseline> {
    if (!head || !branch) {
      throw new RalphError(`${this.dir} is not on a branch.`, {
        hint: "Switch to one with git switch, then run again.",
      });
    }
    const theirs = entries.filter((entry) => !this.own.has(entry.path));
    const dirty = theirs.filter((entry) => entry.kind !== "untracked").map((entry) => entry.path);
    let content = head;
    if (dirty.length > 0) {
      content = await commitWorkingTree(this.dir, { message: "Saved by Ralph: before a task", paths: dirty });
      await git(this.dir, ["update-ref", `refs/ralph/baselines/${safeName(name)}`, content]);
    }
    const untracked = theirs
      .filter((entry) => entry.kind === "untracked")
      .map(({ path }) => [path, this.copies.keep(join(this.dir, path))]);
    this.#overlooked ??= await listOverlooked(this.dir);
    return {
      overlooked: this.#overlooked,
      marksAgents: name === IN_PLACE,
      head,
      branch,
      content,
      untracked: Object.fromEntries(untracked),
      ignored: ignored.filter((path) => !this.own.has(path)),
      nested,
      takenMs: Date.now(),
    };
  }

  async survey(baseline: Baseline, known?: Status): Promise<Survey> {
    const status = known ?? (await this.status());
    const paths =
      status.head === baseline.content
        ? status.entries.map((entry) => entry.path)
        : [...(await differingPaths(this.dir, baseline.content)), ...untrackedIn(status)];
    const changes = [...new Set(paths)].filter((path) => !this.own.has(path) && !this.isUntouched(baseline, path));
    return { ...status, changes: changes.sort() };
  }

  /** True for a file that git did not hold at the baseline, and that nobody has changed since. */
  isUntouched(baseline: Baseline, path: string): boolean {
    const note = Object.hasOwn(baseline.untracked, path) ? baseline.untracked[path] : undefined;
    if (note) return compareFile(join(this.dir, path), note) !== "changed";
    if (baseline.nested.some((inner) => inner.path === path && inner.holds === "repository")) return true;
    if (isLinkedWorktree(this.dir, path)) return true;
    // An edit to .gitignore can bring an old file, such as .env, into view.
    return isIgnored(baseline.ignored, path) && (statsOf(join(this.dir, path))?.ctimeMs ?? Infinity) < baseline.takenMs;
  }

  /** Equal for two surveys whose changes have the same content. */
  fingerprint({ changes }: Survey): string {
    return changes.map((path) => `${path}\0${fingerprintOf(join(this.dir, path))}`).join("\0");
  }

  /** Counts untracked files other than `work`, such as a gate's reports or the user's new notes, as part of the baseline. */
  disownOtherFiles(baseline: Baseline, work: readonly string[], status: Status): void {
    const tasks = new Set(work);
    for (const path of untrackedIn(status)) {
      if (tasks.has(path) || this.own.has(path) || this.isUntouched(baseline, path)) continue;
      baseline.untracked[path] = this.copies.keep(join(this.dir, path));
    }
  }

  /** Puts back those of the baseline's untracked files that are gone, and gives their paths. */
  restoreVanished(baseline: Baseline, wanted: (path: string) => boolean = () => true): string[] {
    return Object.entries(baseline.untracked)
      .filter(
        ([path, note]) =>
          wanted(path) && !statsOf(join(this.dir, path)) && this.copies.putBack(join(this.dir, path), note),
      )
      .map(([path]) => path);
  }

  /** Makes these files on disk what they were at the baseline. The caller has saved them, and sees to the index. */
  async restoreFiles(baseline: Omit<Baseline, "head" | "branch" | "nested">, paths: readonly string[]): Promise<void> {
    if (paths.length === 0) return;
    const tracked = await pathsIn(this.dir, baseline.content);
    for (const folder of new Set(paths.flatMap(foldersAbove))) makeWritable(join(this.dir, folder));
    const notes = new Map(Object.entries(baseline.untracked));
    for (const path of paths) {
      if (tracked.has(path) || notes.has(path)) continue;
      const predates =
        isIgnored(baseline.ignored, path) && (statsOf(join(this.dir, path))?.birthtimeMs ?? 0) < baseline.takenMs;
      if (!predates) removeFile(this.dir, path);
    }
    const stdin = joinNul(paths.filter((path) => tracked.has(path)));
    if (stdin)
      await git(this.dir, ["restore", `--source=${baseline.content}`, "--worktree", ...PATHS_ON_STDIN], { stdin });
    for (const path of paths) {
      const note = notes.get(path);
      if (note) this.copies.putBack(join(this.dir, path), note);
    }
  }
}

/** Also removes the folders that this leaves empty, but for those in `kept`. */
export function removeFile(dir: string, path: string, kept: readonly string[] = []): void {
  if (statsOf(join(dir, path))?.isDirectory() === false) rmSync(join(dir, path));
  try {
    for (let folder = dirname(path); folder !== "." && !kept.includes(folder); folder = dirname(folder))
      rmdirSync(join(dir, folder));
  } catch (error) {
    if (!hasCode(error, "ENOTEMPTY", "EEXIST", "ENOENT", "ENOTDIR")) throw error;
  }
}
