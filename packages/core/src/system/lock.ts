import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { RalphError } from "../errors.ts";
import { hasCode, unlessMissing } from "./errno.ts";
import { namesIn } from "./files.ts";
import { createOwnerFile, newOwnerName, ownerOf } from "./owner-file.ts";
import { type JudgedProcess, lifeOfOwner, nameProcess, ownIdentity } from "./process-identity.ts";
import { isOnHost } from "./process-table.ts";
import { scratchPath } from "./scratch.ts";

export type Release = () => Promise<void>;

interface LockOptions {
  /** Default: `<file>.lockdir`, because the Rust tool keeps ordinary files named `<file>.lock`. */
  lockPath?: string;
  /** Other programs may take it with plain proper-lockfile, whose lock is an empty folder that goes stale with age. */
  shared?: boolean;
  /** How long to wait for one living holder. Default: 30 seconds. */
  waitMs?: number;
  /** Aborting ends the wait by throwing. */
  signal?: AbortSignal;
}

const lockPathOf = (file: string, { lockPath }: LockOptions): string => lockPath ?? `${file}.lockdir`;

/** Runs `action` while no other process or caller holds the lock on `file`. It is not re-entrant. */
export async function withLock<T>(file: string, action: () => T | Promise<T>, options: LockOptions = {}): Promise<T> {
  let holder: string | undefined;
  let deadline = Infinity;
  // A new pipe takes milliseconds, which a light command is spared on the host. Should it be killed in the
  // moment that it holds the lock, the host's next command can tell by its pid. Nobody could for a container's.
  const take = (): Promise<Release | null> => takeLock(file, options, !isOnHost());
  let release = await take();
  for (let tries = 1; !release; tries++) {
    // A lock that changes hands is busy, not stuck. Each taking has a name of its own.
    const current = namesIn(lockPathOf(file, options)).join();
    if (current !== holder) {
      holder = current;
      deadline = performance.now() + (options.waitMs ?? 30_000);
    } else if (performance.now() > deadline) {
      throw stuckLock(file, options);
    }
    await sleep(Math.min(tries * 2, 50) * (0.5 + Math.random()), undefined, { signal: options.signal });
    release = await take();
  }
  try {
    return await action();
  } finally {
    await release();
  }
}

function stuckLock(file: string, options: LockOptions): RalphError {
  const holder = lockHolder(file, options);
  if (holder?.life === "unknown") {
    return new RalphError(`${file} is locked by process ${holder.pid} of another container or machine.`, {
      hint: `Ralph cannot tell from here whether it still runs. If it has ended, delete ${lockPathOf(file, options)}.`,
    });
  }
  return new RalphError(`${file} is locked by ${nameProcess(holder)}.`, {
    hint: "Wait for that process, or end it if it hangs, then try again.",
  });
}

/** Takes the lock if it is free or its holder is dead; null otherwise. */
export const tryLock = (file: string, options: LockOptions = {}): Promise<Release | null> =>
  takeLock(file, options, true);

async function takeLock(file: string, options: LockOptions, newPipe: boolean): Promise<Release | null> {
  const lockfilePath = lockPathOf(file, options);
  fs.mkdirSync(dirname(lockfilePath), { recursive: true });
  // Loaded here, so that commands which only read do not pay for it.
  const { default: lockfile } = await import("proper-lockfile");
  const lockFs = ownerCheckingFs(dirname(lockfilePath), options, newPipe);
  try {
    const release = await lockfile.lock(file, {
      lockfilePath,
      realpath: false,
      fs: lockFs,
      // A living holder is never robbed, so this means only that the folder was touched or deleted.
      onCompromised: () => {},
    });
    return () =>
      release().catch((error) => {
        ignoreCodes("ERELEASED", "ENOTACQUIRED")(error);
        // The library leaves a lock that it took for compromised, and that would stand for as long as this process lives.
        lockFs.rmdirSync(lockfilePath);
      });
  } catch (error) {
    return ignoreCodes("ELOCKED")(error) ?? null;
  }
}

/** The process that holds the lock, unless it is dead. Changes nothing. */
export function lockHolder(file: string, options: LockOptions = {}): JudgedProcess | null {
  const lockDir = lockPathOf(file, options);
  const owners = namesIn(lockDir).map((name) => ({ ...ownerOf(name), life: lifeOfOwner(join(lockDir, name)) }));
  return owners.find(({ life }) => life !== "dead") ?? null;
}

function ignoreCodes(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error;
  };
}

/**
 * proper-lockfile judges a holder by the lock's age, so it robs a paused one and makes everyone wait
 * for a dead one. Here the lock folder holds a file that names its owner, and only death frees it.
 */
function ownerCheckingFs(
  parent: string,
  { shared }: LockOptions,
  newPipe: boolean,
): { rmdirSync(lockDir: string): void } {
  const ownName = newOwnerName(ownIdentity(), parent);
  let closeOwnerFile: (() => void) | undefined;

  function mkdirSync(lockDir: string): void {
    const owners = namesIn(lockDir);
    if (shared && owners.length === 0) fs.mkdirSync(lockDir);
    for (const name of owners) {
      if (lifeOfOwner(join(lockDir, name)) !== "dead") throw Object.assign(new Error("held"), { code: "EEXIST" });
      fs.rmSync(join(lockDir, name), { force: true });
    }
    // A rename replaces an empty folder and fails on any other, so exactly one contender wins.
    const staging = scratchPath(lockDir);
    fs.mkdirSync(staging);
    try {
      closeOwnerFile = createOwnerFile(join(staging, ownName), { newPipe });
      fs.renameSync(staging, lockDir);
    } catch (error) {
      closeOwnerFile?.();
      fs.rmSync(staging, { recursive: true, force: true });
      throw hasCode(error, "ENOTEMPTY") ? Object.assign(new Error("held"), { code: "EEXIST" }) : error;
    }
  }

  function rmdirSync(lockDir: string): void {
    unlessMissing(() => fs.unlinkSync(join(lockDir, ownName)));
    closeOwnerFile?.();
    try {
      fs.rmdirSync(lockDir);
    } catch (error) {
      ignoreCodes("ENOENT", "ENOTEMPTY", "EEXIST")(error);
    }
  }

  const calls = { mkdir: mkdirSync, rmdir: rmdirSync, stat: fs.statSync, utimes: fs.utimesSync };
  const entries = Object.entries(calls).map(([name, call]) => [name, withCallback(call as SyncCall)]);
  return { ...Object.fromEntries(entries), rmdirSync };
}

type SyncCall = (...args: unknown[]) => unknown;

/** Each of these calls takes microseconds; a trip through the thread pool would cost more. */
function withCallback(call: SyncCall): SyncCall {
  return (...args) => {
    const done = args.pop() as (error: unknown, value?: unknown) => void;
    let value: unknown;
    try {
      value = call(...args);
    } catch (error) {
      return done(error);
    }
    return done(null, value);
  };
}
