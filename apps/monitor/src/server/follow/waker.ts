import type { FollowedLog } from "./followed-log.ts";
import type { BellWatch, Link } from "./link.ts";

const WATCHED_LOGS = 64;
/** Polling many more would take a whole core. The listing covers the rest. */
const POLLED_LOGS = 4;
const POLL_MS = 10;
/** A log that has been silent for longer is left to the listing. */
const POLL_WHILE_MS = 120_000;

/** Has the newest logs read the moment they grow: by the link's bell where that works, and otherwise by polling. */
export class Waker {
  readonly #link: Link;
  #watched = new Map<string, FollowedLog>();
  #watchedKey = "";
  #watch: BellWatch | undefined;
  #polled: FollowedLog[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(link: Link) {
    this.#link = link;
  }

  /** Chooses the logs to keep open, after each listing. */
  choose(logs: Iterable<FollowedLog>, now: number): void {
    const ranked = [...logs].sort((a, b) => b.listed.modifiedMs - a.listed.modifiedMs || b.changedAt - a.changedAt);
    for (const [rank, log] of ranked.entries()) {
      if (rank < WATCHED_LOGS) log.keepsOpen = true;
      else if (log.keepsOpen) void log.release();
    }
    const newest = ranked.slice(0, WATCHED_LOGS).filter((log) => log.missingSince === null && !log.problem);
    this.#watched = new Map(newest.map((log) => [log.listed.path, log]));
    this.#polled = newest.slice(0, POLLED_LOGS).filter((log) => now - log.changedAt < POLL_WHILE_MS);
  }

  /** Points the bell at the chosen logs. */
  listen(): void {
    const logs = [...this.#watched.values()];
    // A bell stays with the file that it opened, so a rotation needs a new one.
    const key = logs
      .map((log) => `${log.listed.path}\0${log.generation}`)
      .sort()
      .join("\0");
    if (key !== this.#watchedKey || this.#watch?.needsRestart()) {
      this.#watchedKey = key;
      this.#watch?.stop();
      this.#watch = this.#link.bell([...this.#watched.keys()], (path) => this.#watched.get(path)?.ring(this.#link));
    }
    if (!this.#timer) this.#poll();
  }

  stop(): void {
    this.#watch?.stop();
    clearTimeout(this.#timer);
  }

  #poll(): void {
    this.#timer = undefined;
    if (this.#watch?.isRinging() || this.#polled.length === 0) return;
    for (const log of this.#polled) if (!log.isBusy) log.ring(this.#link);
    this.#timer = setTimeout(() => this.#poll(), POLL_MS);
  }
}
