// A project that has been run in the sandbox holds what was written there. So from then on, and whichever
// command makes them, Ralph's own git calls are confined too, until a run is started without the sandbox.
import { basename, dirname, join } from "node:path";
import { isFields, parseJson } from "../system/fields.ts";
import { readTextIfPresent } from "../system/files.ts";
import { commonGitDir } from "../system/git-dirs.ts";
import { type Checkout, knownCheckouts } from "../system/process-folder.ts";

export interface SandboxRecord {
  /** The git directory that the project's checkouts share. */
  commonDir: string;
  root: string;
  /** The checkouts, the folders for more of them, and the user's `write`. */
  writable: string[];
  hidden: string[];
  hasNetwork: boolean;
  /** Files that Ralph reads or writes itself, from a checkout's root. */
  ownFiles: string[];
  /** Where the user's own links among those lead. Null after a clean end, when any link is the user's. */
  linkTargets: string[] | null;
}

export const recordPath = (commonDir: string): string => join(commonDir, "ralph", "sandbox", "record.json");

export function sandboxRecordOf({ gitDir }: Checkout): SandboxRecord | null {
  if (!gitDir) return null;
  // An agent can write to a worktree's own folder, and can leave a `commondir` in the main checkout's.
  const own = basename(dirname(gitDir)) === "worktrees" ? [] : [gitDir];
  for (const commonDir of new Set([...own, commonGitDir(gitDir)])) {
    const stored = parseJson(readTextIfPresent(recordPath(commonDir)) ?? "null");
    if (isFields(stored)) return { ...(stored as unknown as SandboxRecord), commonDir };
  }
  return null;
}

const records = new Map<string, SandboxRecord | null>();

/** Those of the projects that this process has opened. */
export function sandboxRecords(): SandboxRecord[] {
  for (const checkout of knownCheckouts())
    if (!records.has(checkout.root)) records.set(checkout.root, sandboxRecordOf(checkout));
  const found = [...records.values()].flatMap((record) => record ?? []);
  // That of a repository inside a project was written inside.
  const isInside = ({ commonDir }: SandboxRecord, outer: SandboxRecord): boolean =>
    commonDir === outer.commonDir || outer.writable.some((path) => commonDir.startsWith(`${path}/`));
  return found.filter((record, index) => !found.slice(0, index).some((outer) => isInside(record, outer)));
}

/** For after a record was written or removed. */
export const rereadSandboxRecords = (): void => records.clear();

export const isSandboxed = (): boolean => sandboxRecords().length > 0;
