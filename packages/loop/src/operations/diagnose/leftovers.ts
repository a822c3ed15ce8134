// Checks for what runs leave behind: locks, worktrees and used disk.
import { existsSync, lstatSync, statfsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { listWorktrees } from "@ralph/core/loops/checkouts";
import { labelOf, listLoops } from "@ralph/core/loops/list";
import { pruneLoops } from "@ralph/core/loops/prune";
import { runningLoops } from "@ralph/core/loops/registry";
import { storePath } from "@ralph/core/state/store";
import { unlessMissing } from "@ralph/core/system/errno";
import { namesIn } from "@ralph/core/system/files";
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

export function checkLocks({ workspace }: Project): Finding[] {
  const { root, projectRoot } = workspace;
  const { loops, problems } = listLoops(projectRoot);
  const findings = problems.map(({ message, path }) =>
    warning(message, `Correct or delete ${path} while no loop runs.`),
  );
  const stale = loops.filter(({ status }) => status === "stale");
  if (stale.length > 0) {
    findings.push(
      fixable(`On record as running, but gone: ${listSome(stale.map(labelOf))}.`, () => pruneLoops(projectRoot)),
    );
  }
  const abandoned = [join(root, ".ralph"), storePath(workspace)]
    .flatMap((folder) =>
      namesIn(folder).flatMap((name) =>
        name.endsWith(".lockdir") ? join(folder, name.replace(/\.lockdir$/, "")) : [],
      ),
    )
    .filter(isAbandoned);
  if (abandoned.length > 0) {
    const names = listSome(abandoned.map((file) => `${relative(root, file)}.lockdir`));
    findings.push(
      fixable(`Locked by a process that is gone: ${names}.`, () =>
        Promise.all(abandoned.map(async (file) => (await tryLock(file))?.())),
      ),
    );
  }
  if (workspace.gitDir && !busyProcess(workspace) && hasIndexLock(root)) {
    const fix = (): unknown => clearStaleLocks(root, projectRoot, { ownOnly: true });
    findings.push(fixable("Git's index.lock exists, so git can stage and commit nothing.", fix));
  }
  const running = runningLoops(projectRoot).map(({ id, process }) => `${id} (${nameProcess(process)})`);
  if (running.length > 0) findings.unshift(ok(`running: ${listSome(running)}`));
  return findings.length > 0 ? findings : [ok("none is held, and no loop is running")];
}

/** None of these is fixed unasked, since a worktree may hold the only copy of some work. */
export function checkWorktrees({ workspace, config }: Project): Finding[] {
  const { root, projectRoot } = workspace;
  const worktrees = listWorktrees(projectRoot);
  const findings = listLoops(projectRoot).loops.flatMap(({ id, status, failureReason }) => {
    const name = shellQuote(id);
    if (status === "orphan") {
      return warning(
        `No loop is using the worktree of ${id}.`,
        `See ralph loops diff ${name}. ralph run takes up an unfinished task; else: ralph loops discard ${name}`,
      );
    }
    if (status === "needs-review") {
      return warning(
        `The merge of ${id} needs review: ${oneLine(failureReason ?? "")}`,
        `Fix it with ralph loops attach ${name}, then: ralph loops retry ${name}`,
      );
    }
    return status === "queued" && !busyProcess(workspace)
      ? warning(`${id} waits to be merged.`, "Run: ralph loops process")
      : [];
  });
  const strays = [LOOP_WORKTREES, config.parallel.worktree_root]
    .flatMap((folder) => namesIn(resolve(root, folder)).map((name) => resolve(root, folder, name)))
    .filter(
      (path) =>
        lstatSync(path).isDirectory() && !worktrees.some((worktree) => `${worktree.path}/`.startsWith(`${path}/`)),
    );
  for (const path of busyProcess(workspace) ? [] : strays) {
    const name = shellQuote(relative(root, path));
    findings.push(
      warning(
        `${name} is no worktree that git knows.`,
        `If the project was moved: git worktree repair ${name}. Else keep what you need, and delete it.`,
      ),
    );
  }
  // A running loop's worktree may be at a path that only its container has.
  for (const { path } of busyProcess(workspace) ? [] : worktrees.filter((w) => w.loopId && !existsSync(w.path))) {
    findings.push(warning(`The worktree ${path} was deleted by hand.`, "Its branch stays. Run: git worktree prune"));
  }
  const own = worktrees.filter((worktree) => worktree.loopId).length;
  return findings.length > 0 ? findings : [ok(own > 0 ? `${count(own, "worktree")} in use` : "none is left over")];
}

function sizeOf(path: string): number {
  const stats = unlessMissing(() => lstatSync(path));
  return stats?.isDirectory()
    ? namesIn(path).reduce((sum, name) => sum + sizeOf(join(path, name)), 0)
    : (stats?.size ?? 0);
}

const size = (amount: number): string => bytes(amount, { unitSeparator: " ", decimalPlaces: 1 }) ?? "0 B";

export function checkDisk({ workspace: { root } }: Project): Finding[] {
  const folder = join(root, ".ralph");
  // A worktree is a whole checkout, with its dependencies: slow to measure, and not for `clean` to remove.
  const parts = namesIn(folder)
    .filter((name) => name !== "worktrees")
    .map((name) => ({ name, bytes: sizeOf(join(folder, name)) }))
    .sort((a, b) => b.bytes - a.bytes);
  const used = parts.reduce((sum, part) => sum + part.bytes, 0);
  const { bavail, bsize } = statfsSync(root);
  const free = bavail * bsize;
  const findings = [ok(`.ralph/ takes ${size(used)}, and ${size(free)} is free`)];
  if (used > LARGE_BYTES) {
    findings.push(
      warning(
        `.ralph/ is large: ${parts[0]?.name} alone takes ${size(parts[0]?.bytes ?? 0)}.`,
        "Run: ralph clean --logs, or ralph clean --all",
      ),
    );
  }
  if (free < SCANT_BYTES) {
    findings.push(
      (free < FULL_BYTES ? error : warning)(
        "The disk is nearly full.",
        "Free some space. ralph clean -g --all --dry-run shows what Ralph can spare.",
      ),
    );
  }
  return findings;
}
