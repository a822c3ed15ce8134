import { setTimeout as sleep } from "node:timers/promises";
import type { RalphError } from "@ralph/core/errors";
import type { VmSettings } from "../config/settings.ts";
import type { LineSink } from "./cursor.ts";
import { FollowedLog, type LogOwner } from "./followed-log.ts";
import type { Link } from "./link.ts";
import { type ListedFile, type ListedLog, type Listing, listLogs } from "./listing.ts";
import { isNamedAfter } from "./rotation.ts";
import { Waker } from "./waker.ts";

/** What a follower tells of one VM. */
export interface FolderListener {
  logOpened(log: ListedLog): LineSink;
  logRemoved(log: ListedLog): void;
  /** After each listing. `problem`: a folder or a log that cannot be read. */
  listed(problem: RalphError | null, notes: readonly ListedFile[]): void;
  /** All that was there at the start of a connection has been read. */
  caughtUp(): void;
}

const LIST_EVERY_MS = 250;
/** The same, while a new file waits to be admitted. */
const DEFERRED_MS = 50;
/** A rotation leaves the name unused for a moment. */
const MISSING_GRACE_MS = 2000;
/** Logs that are read at once, besides those that a bell wakes. */
const READS_AT_ONCE = 16;
/** So many of the newest logs are caught up with one after the other. */
const READ_IN_ORDER = 8;

/**
 * Reads what was written unseen, oldest log first. The newest fill the feed, so they keep the order of writing.
 * The rest are read together: one by one, hundreds of logs on a distant VM would take a minute.
 */
async function catchUp(logs: readonly FollowedLog[], link: Link): Promise<void> {
  const readAll = async (queue: Iterable<FollowedLog>): Promise<void> => {
    for (const log of queue) if (!link.ended.aborted) await log.refresh(link, true);
  };
  const older = logs.slice(0, -READ_IN_ORDER).values();
  await Promise.all(Array.from({ length: READS_AT_ONCE }, () => readAll(older)));
  await readAll(logs.slice(-READ_IN_ORDER));
}

/** Follows every log in a VM's folders. It keeps its place in each of them from one connection to the next. */
export class FolderFollower {
  readonly #vm: Pick<VmSettings, "folders" | "maxAgeMs">;
  readonly #listener: FolderListener;
  readonly #owner: LogOwner;
  readonly #logs = new Map<string, FollowedLog>();
  /** Logs that are too old, with the size that they had. */
  readonly #skipped = new Map<string, number>();
  /** Files that are another log's past, with when that was found. */
  readonly #disregarded = new Map<string, number>();
  /** New files that may prove to be a rotated log, by when they were first seen. */
  #deferred = new Map<string, number>();

  constructor(vm: Pick<VmSettings, "folders" | "maxAgeMs">, listener: FolderListener) {
    this.#vm = vm;
    this.#listener = listener;
    this.#owner = {
      openSink: (log) => listener.logOpened(log),
      isFollowed: (path) => this.#logs.has(path),
      disregard: (path) => void this.#disregarded.set(path, performance.now()),
    };
  }

  /** Returns when the link has ended, and no read is under way. */
  async follow(link: Link): Promise<void> {
    const waker = new Waker(link);
    const due = new Set<FollowedLog>();
    let readers = 0;
    async function readDue(): Promise<void> {
      readers++;
      for (const log of due) {
        due.delete(log);
        if (!link.ended.aborted) await log.refresh(link, false);
      }
      readers--;
    }

    try {
      for (let isFirst = true; ; isFirst = false) {
        const startedAt = performance.now();
        const listing = await listLogs(link.files, this.#vm.folders);
        if (link.ended.aborted) return;
        const listingMs = performance.now() - startedAt;
        const changed = this.#reconcile(listing, link, startedAt);
        waker.choose(this.#logs.values(), Date.now());
        const logProblem = [...this.#logs.values()].find((log) => log.problem)?.problem;
        this.#listener.listed(listing.unreadable[0]?.problem ?? logProblem ?? null, listing.notes);

        if (isFirst) await catchUp(changed, link).then(() => link.ended.aborted || this.#listener.caughtUp());
        else for (const log of changed) due.add(log);
        for (const log of this.#logs.values()) if (log.needsOpening) due.add(log);
        while (due.size > 0 && readers < READS_AT_ONCE) void readDue();
        waker.listen();
        // A tree that is slow to list is listed less often.
        const pause = Math.max(
          (this.#deferred.size > 0 ? DEFERRED_MS : LIST_EVERY_MS) - listingMs,
          Math.min(listingMs, 5000),
        );
        await sleep(pause, undefined, { signal: link.ended }).catch(() => {});
        if (link.ended.aborted) return;
      }
    } finally {
      waker.stop();
      await Promise.all([...this.#logs.values()].map((log) => log.release()));
    }
  }

  /** Admits new logs and drops those that are gone or too old. Gives those to read, oldest first. */
  #reconcile({ logs, unreadable }: Listing, link: Link, listedAt: number): FollowedLog[] {
    const now = Date.now();
    const present = new Set(logs.map((log) => log.path));
    const changed = new Set<FollowedLog>();
    const strangers: ListedLog[] = [];
    for (const listed of logs) {
      const log = this.#logs.get(listed.path);
      if (!log) strangers.push(listed);
      else if (log.update(listed, now)) changed.add(log);
      else if (now - log.changedAt > this.#vm.maxAgeMs && !log.isBusy) {
        this.#skipped.set(listed.path, listed.size);
        this.#remove(log);
      }
    }

    for (const [path, log] of this.#logs) {
      if (present.has(path) || unreadable.some(({ folder }) => path.startsWith(`${folder}/`))) continue;
      log.missingSince ??= now;
      if (now - log.missingSince > MISSING_GRACE_MS && !log.isBusy) this.#remove(log);
      else log.ring(link);
    }
    for (const path of this.#skipped.keys()) if (!present.has(path)) this.#skipped.delete(path);
    for (const [path, foundAt] of this.#disregarded) {
      if (!present.has(path) && foundAt < listedAt) this.#disregarded.delete(path);
    }

    const known = [...this.#logs.values()];
    const deferred = new Map<string, number>();
    for (const listed of strangers.filter((stranger) => this.#isWanted(stranger, now))) {
      // It may be what a known log was rotated to, which a fresh look at that log will tell.
      const seenAt = this.#deferred.get(listed.path) ?? performance.now();
      const inDoubt = known.filter(
        (log) => log.verifiedAt < seenAt && !log.problem && isNamedAfter(log.listed.path, listed.path),
      );
      if (inDoubt.length > 0) deferred.set(listed.path, seenAt);
      for (const log of inDoubt.length > 0 ? inDoubt : [this.#admit(listed, now)]) changed.add(log);
    }
    this.#deferred = deferred;
    return [...changed].sort((a, b) => a.listed.modifiedMs - b.listed.modifiedMs);
  }

  #isWanted({ path, size, modifiedMs }: ListedLog, now: number): boolean {
    if (!this.#skipped.has(path) && now - modifiedMs > this.#vm.maxAgeMs) this.#skipped.set(path, size);
    // A log that grows is alive, whatever its machine's clock says.
    return this.#skipped.get(path) !== size && !this.#disregarded.has(path);
  }

  #admit(listed: ListedLog, now: number): FollowedLog {
    const log = new FollowedLog(listed, this.#owner);
    log.update(listed, now);
    if (this.#skipped.delete(listed.path)) log.changedAt = now;
    this.#logs.set(listed.path, log);
    return log;
  }

  #remove(log: FollowedLog): void {
    this.#logs.delete(log.listed.path);
    void log.release();
    this.#listener.logRemoved(log.listed);
  }
}
