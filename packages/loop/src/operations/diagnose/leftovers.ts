// Checks for what runs leave behind: locks, worktrees and used disk.

import { existsSync, statfsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { listWorktrees } from "@ralph/core/loops/checkouts";
import { labelOf, listLoops } from "@ralph/core/loops/list";
import { pruneLoops } from "@ralph/core/loops/prune";
import { runningLoops } from "@ralph/core/loops/registry";
import { storePath } from "@ralph/core/state/store";
import { namesIn, statsOf } from "@ralph/core/system/files";
import { lockHolder, tryLock } from "@ralph/core/system/lock";
import { nameProcess } from "@ralph/core/system/process-identity";
import { count, listSome, oneLine, shellQuote } from "@ralph/core/system/text";
import bytes from "bytes";
import { LOOP_WORKTREES } from "../../git/own-files.ts";
import { clearStaleLocks, hasIndexLock } from "../../git/stale-locks.ts";
import type { Project } from "../../project.ts";
import { busyProcess } from "../idle-checkout.ts";
import { error, type Finding, fixable, ok, warning } from "./finding.ts";

const LARGE_BYTES = 2 ** 30;
const SCANT_BYTES = 2 ** 30;
const FULL_BYTES = 50 * 2 ** 20;

/** A lock that changes hands while it is looked at is in use. */
function isAbandoned(file: string): boolean {
  const owners = (): string => namesIn(`${file}.lockdir`).join();
  const before = owners();
  return before !== "" && !lockHolder(file) && owners() === before;
}

export function* checkLocks({ workspace }: Project): Iterable<Finding> {
  const { root, projectRoot } = workspace;
  const running = runningLoops(projectRoot).map(({ id, process }) => `${id} (${nameProcess(process)})`);
  if (running.length > 0) yield ok(`running: ${listSome(running)}`);
  const { loops, problems } = listLoops(projectRoot);
  for (const { message, path } of problems) yield warning(message, `Correct or delete ${path} while no loop runs.`);
  const stale = listSome(loops.filter(({ status }) => status === "stale").map(labelOf));
  if (stale) yield fixable(`On record as running, but gone: ${stale}.`, () => pruneLoops(projectRoot));
  const abandoned = [join(root, ".ralph"), storePath(workspace)]
    .flatMap((folder) => namesIn(folder).map((name) => join(folder, name)))
    .flatMap((path) => path.match(/(.*)\.lockdir$/s)?.[1] ?? [])
    .filter(isAbandoned);
  const names = listSome(abandoned.map((file) => `${relative(root, file)}.lockdir`));
  const free = (): unknown => Promise.all(abandoned.map(async (file) => (await tryLock(file))?.()));
  if (names) yield fixable(`Locked by a process that is gone: ${names}.`, free);
  if (workspace.gitDir && !busyProcess(workspace) && hasIndexLock(root)) {
    const fix = (): unknown => clearStaleLocks(root, projectRoot, { ownOnly: true });
    yield fixable("Git's index.lock exists, so git can stage and commit nothing.", fix);
  }
}

/** None of these is fixed unasked, since a worktree may hold the only copy of some work. */
export function* checkWorktrees({ workspace, config }: Project): Iterable<Finding> {
  const { root, projectRoot } = workspace;
  const isBusy = busyProcess(workspace) !== null;
  for (const { id, status, failureReason } of listLoops(projectRoot).loops) {
    const name = shellQuote(id);
    if (status === "orphan") {
      const hint = `See ralph loops diff ${name}. ralph run takes up an unfinished task; else: ralph loops discard ${name}`;
      yield warning(`No loop is using the worktree of ${id}.`, hint);
    } else if (status === "needs-review") {
      const hint = `Fix it with ralph loops attach ${name}, then: ralph loops retry ${name}`;
      yield warning(`The merge of ${id} needs review: ${oneLine(failureReason ?? "")}`, hint);
    } else if (status === "queued" && !isBusy) yield warning(`${id} waits to be merged.`, "Run: ralph loops process");
  }
  // A running loop's worktree may be half made, or at a path that only its container has.
  if (isBusy) return;
  const worktrees = listWorktrees(projectRoot);
  for (const folder of [LOOP_WORKTREES, config.parallel.worktree_root].map((name) => resolve(root, name))) {
    for (const path of namesIn(folder).map((name) => join(folder, name))) {
      if (!statsOf(path)?.isDirectory() || worktrees.some((known) => `${known.path}/`.startsWith(`${path}/`))) continue;
      const name = shellQuote(relative(root, path));
      const hint = `If the project was moved: git worktree repair ${name}. Else keep what you need, and delete it.`;
      yield warning(`${name} is no worktree that git knows.`, hint);
    }
  }
  for (const { path } of worktrees.filter((worktree) => worktree.loopId && !existsSync(worktree.path)))
    yield warning(`The worktree ${path} was deleted by hand.`, "Its branch stays. Run: git worktree prune");
}

export function describeWorktrees({ workspace }: Project): string {
  const own = listWorktrees(workspace.projectRoot).filter((worktree) => worktree.loopId).length;
  return own > 0 ? `${count(own, "worktree")} in use` : "none is left over";
}

function sizeOf(path: string): number {
  const stats = statsOf(path);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  return namesIn(path).reduce((sum, name) => sum + sizeOf(join(path, name)), 0);
}

const size = (amount: number): string => bytes(amount, { unitSeparator: " ", decimalPlaces: 1 }) ?? "0 B";

export function* checkDisk({ workspace: { root } }: Project): Iterable<Finding> {
  const folder = join(root, ".ralph");
  // A worktree is a whole checkout, with its dependencies: slow to measure, and not for `clean` to remove.
  const parts = namesIn(folder)
    .filter((name) => name !== "worktrees")
    .map((name) => ({ name, bytes: sizeOf(join(folder, name)) }))
    .sort((a, b) => b.bytes - a.bytes);
  const used = parts.reduce((sum, part) => sum + part.bytes, 0);
  const { bavail, bsize } = statfsSync(root);
  const free = bavail * bsize;
  yield ok(`.ralph/ takes ${size(used)}, and ${size(free)} is free`);
  const largest = `${parts[0]?.name} alone takes ${size(parts[0]?.bytes ?? 0)}`;
  if (used > LARGE_BYTES)
    yield warning(`.ralph/ is large: ${largest}.`, "Run: ralph clean --logs, or ralph clean --all");
  const hint = "Free some space. ralph clean -g --all --dry-run shows what Ralph can spare.";
  if (free < SCANT_BYTES) yield (free < FULL_BYTES ? error : warning)("The disk is nearly full.", hint);
}
