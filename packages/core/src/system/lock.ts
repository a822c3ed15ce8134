import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { RalphError } from "../errors.ts";
import { hasCode, unlessMissing } from "./errno.ts";
import { namesIn } from "./files.ts";
import { isAlive, ownIdentity, type ProcessIdentity } from "./process-identity.ts";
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
  let release = await tryLock(file, options);
  for (let tries = 1; !release; tries++) {
    // A lock that changes hands is busy, not stuck. Each taking has a name of its own.
    const current = namesIn(lockPathOf(file, options)).join();
    if (current !== holder) {
      holder = current;
      deadline = performance.now() + (options.waitMs ?? 30_000);
    } else if (performance.now() > deadline) {
      const pid = lockHolder(file, options)?.pid ?? "unknown";
      throw new RalphError(`${file} is locked by process ${pid}.`, {
        hint: "Wait for that process, or end it if it hangs, then try again.",
      });
    }
    await sleep(Math.min(tries * 2, 50) * (0.5 + Math.random()), undefined, { signal: options.signal });
    release = await tryLock(file, options);
  }
  try {
    return await action();
  } finally {
    await release();
  }
}

/** Takes the lock if it is free or its holder is dead; null otherwise. */
export async function tryLock(file: string, options: LockOptions = {}): Promise<Release | null> {
  const lockfilePath = lockPathOf(file, options);
  fs.mkdirSync(dirname(lockfilePath), { recursive: true });
  // Loaded here, so that commands which only read do not pay for it.
  const { default: lockfile } = await import("proper-lockfile");
  const lockFs = ownerCheckingFs(options);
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

/** The living process that holds the lock, if any. Changes nothing. */
export function lockHolder(file: string, options: LockOptions = {}): ProcessIdentity | null {
  return namesIn(lockPathOf(file, options)).map(ownerOf).find(isAlive) ?? null;
}

function ignoreCodes(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error;
  };
}

function ownerOf(name: string): ProcessIdentity {
  const [pid, start = ""] = name.split("-");
  return { pid: Number(pid), start };
}

/**
 * proper-lockfile judges a holder by the lock's age, so it robs a paused one and makes everyone wait
 * for a dead one. Here the lock folder holds a file that names its owner, and only death frees it.
 */
function ownerCheckingFs({ shared }: LockOptions): { rmdirSync(lockDir: string): void } {
  const { pid, start } = ownIdentity();
  const ownName = `${pid}-${start}-${randomUUID()}`;

  function mkdirSync(lockDir: string): void {
    const owners = namesIn(lockDir);
    if (shared && owners.length === 0) fs.mkdirSync(lockDir);
    for (const name of owners) {
      if (isAlive(ownerOf(name))) throw Object.assign(new Error("held"), { code: "EEXIST" });
      fs.rmSync(join(lockDir, name), { force: true });
    }
    // A rename replaces an empty folder and fails on any other, so exactly one contender wins.
    const staging = scratchPath(lockDir);
    fs.mkdirSync(staging);
    try {
      fs.writeFileSync(join(staging, ownName), "");
      fs.renameSync(staging, lockDir);
    } catch (error) {
      fs.rmSync(staging, { recursive: true, force: true });
      throw hasCode(error, "ENOTEMPTY") ? Object.assign(new Error("held"), { code: "EEXIST" }) : error;
    }
  }

  function rmdirSync(lockDir: string): void {
    unlessMissing(() => fs.unlinkSync(join(lockDir, ownName)));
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
