import type { RalphError } from "@ralph/core/errors";
import { hasCode } from "@ralph/core/system/errno";
import { Cursor, type LineSink } from "./cursor.ts";
import type { Files, Link, OpenFile } from "./link.ts";
import { explainUnreadable, type ListedLog } from "./listing.ts";
import { closeFamily, finishRotated, openFamily, readEach } from "./rotation.ts";

export interface LogOwner {
  /** Called once, when the log has first been opened. */
  openSink(log: ListedLog): LineSink;
  isFollowed(path: string): boolean;
  /** The file at `path` is this log's own past, and no log of its own. */
  disregard(path: string): void;
}

/** SFTP gives times in whole seconds, so a rewrite within one that keeps the size changes no listing. */
const RECHECK_MS = 1100;

/** One log's name, followed through truncation and rotation. It has one read under way at a time. */
export class FollowedLog {
  readonly listed: ListedLog;
  /** When it last changed, on the monitor's clock. */
  changedAt: number;
  /** When, by `performance.now()`, its name was last opened and found to continue what has been read. */
  verifiedAt = 0;
  missingSince: number | null = null;
  problem: RalphError | null = null;
  /** An open file saves round trips, and can be read to its end after a rename. */
  keepsOpen = false;

  readonly #owner: LogOwner;
  #cursor: Cursor | undefined;
  #file: OpenFile | undefined;
  #wanted: { reopen: boolean; backlog: ListedLog | null } | null = null;
  #work: Promise<void> | undefined;
  #recheckAt = Infinity;

  constructor(listed: ListedLog, owner: LogOwner) {
    this.listed = listed;
    this.changedAt = Math.min(listed.modifiedMs, Date.now());
    this.#owner = owner;
  }

  get generation(): number {
    return this.#cursor?.generation ?? 0;
  }

  get isBusy(): boolean {
    return this.#work !== undefined;
  }

  get needsOpening(): boolean {
    return this.keepsOpen && !this.#file && !this.isBusy && this.missingSince === null;
  }

  /** Takes in a new listing, and says whether the file is worth a look. */
  update(listed: ListedLog, now: number): boolean {
    const changed = listed.size !== this.listed.size || listed.modifiedMs !== this.listed.modifiedMs;
    const wasMissing = this.missingSince !== null;
    const isDue = this.keepsOpen && now >= this.#recheckAt;
    // The same object, so that whoever reads its history sees the files as they are now.
    Object.assign(this.listed, listed);
    this.missingSince = null;
    if (changed) this.changedAt = now;
    if (changed || !this.#cursor) this.#recheckAt = now + RECHECK_MS;
    else if (isDue) this.#recheckAt = Infinity;
    const isBehind = !this.isBusy && (!this.#cursor || this.#cursor.offset !== listed.size || this.problem !== null);
    return changed || wasMissing || isDue || isBehind;
  }

  /** Reads on in the open file. */
  ring(link: Link): void {
    if (this.#file) void this.#request(link, false, null);
  }

  /** Opens the name anew, since it may be another file's by now. `afterAbsence`: what is there was written unseen. */
  refresh(link: Link, afterAbsence: boolean): Promise<void> {
    return this.#request(link, true, afterAbsence || !this.#cursor ? { ...this.listed } : null);
  }

  /** Waits for the read under way, and closes the file. */
  async release(): Promise<void> {
    this.keepsOpen = false;
    await this.#work;
    if (!this.keepsOpen && !this.isBusy) this.#hold(undefined);
  }

  #request(link: Link, reopen: boolean, backlog: ListedLog | null): Promise<void> {
    this.#wanted = { reopen: reopen || this.#wanted?.reopen === true, backlog: this.#wanted?.backlog ?? backlog };
    this.#work ??= this.#serve(link);
    return this.#work;
  }

  async #serve(link: Link): Promise<void> {
    for (let wanted = this.#wanted; wanted; wanted = this.#wanted) {
      this.#wanted = null;
      const [startedAt, offset] = [performance.now(), this.#cursor?.offset];
      try {
        const hasReadOn = !wanted.reopen && this.#file && (await this.#cursor?.drain(this.#file, null));
        if (!hasReadOn) {
          await this.#reopen(link, wanted.backlog);
          this.verifiedAt = startedAt;
        }
        if (!wanted.backlog && this.#cursor?.offset !== offset) this.changedAt = Date.now();
        this.problem = null;
      } catch (error) {
        // A name that is not UTF-8 is listed, and then not found.
        const isGone = hasCode(error, "ENOENT") && !this.listed.path.includes("\ufffd");
        if (!link.ended.aborted && !isGone) this.problem = explainUnreadable(this.listed.path, error);
      }
    }
    if (!this.keepsOpen) this.#hold(undefined);
    this.#work = undefined;
  }

  async #reopen({ files }: Link, backlog: ListedLog | null): Promise<void> {
    const file = await files.open(this.listed.path);
    try {
      this.#cursor ??= new Cursor(this.#owner.openSink(this.listed));
      const hasUnreadPast = this.#cursor.isAtBeginning && this.listed.rotated.length > 0;
      if (!hasUnreadPast && (await this.#cursor.drain(file, backlog))) return this.#hold(file);
    } finally {
      if (file !== this.#file) file.close();
    }
    await this.#crossRotation(files, this.#cursor, backlog);
  }

  /** Reads the rest of what the name used to stand for, and goes on in the file that has it now. */
  async #crossRotation(files: Files, cursor: Cursor, backlog: ListedLog | null): Promise<void> {
    const family = await openFamily(files, this.listed.path, ({ path }) => !this.#owner.isFollowed(path));
    try {
      const { current } = family;
      let wasRotated = true;
      if (cursor.isAtBeginning) await readEach(cursor, family.rotated);
      else {
        const { generation } = cursor;
        const isOpenElsewhere = this.#file !== undefined && (await cursor.finish(this.#file, backlog));
        const renamedTo = await finishRotated(cursor, family);
        if (renamedTo) this.#owner.disregard(renamedTo);
        if (cursor.generation !== generation) this.#hold(undefined);
        wasRotated = isOpenElsewhere || renamedTo !== null;
      }
      if (!current) return;
      const { generation, isAtBeginning } = cursor;
      if (!wasRotated) cursor.restart("truncated");
      await cursor.drain(current, backlog, wasRotated);
      // While the new file is empty, a writer such as tee may be carrying on in the renamed one.
      if (isAtBeginning || cursor.generation !== generation) this.#hold(current);
    } finally {
      closeFamily(family, this.#file);
    }
  }

  #hold(file: OpenFile | undefined): void {
    this.#file?.close();
    this.#file = file;
  }
}
