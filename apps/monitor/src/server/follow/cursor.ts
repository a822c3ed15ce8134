import { createLineSplitter, type LineSplitter } from "@ralph/core/system/lines";
import { readChunks } from "./chunks.ts";
import type { OpenFile } from "./link.ts";

export const LONGEST_LINE_BYTES = 16 * 1024 * 1024;

const ANCHOR_BYTES = 256;
const NEWLINE = 0x0a;

type Listed = { size: number; modifiedMs: number };

/** Set for lines that were written before the monitor could see them. */
export interface Backlog {
  /** When the file was last written, on its own machine's clock. */
  modifiedMs: number;
  /** How much of the file has been read, from 0 to 1. */
  share: number;
}

/** Where one log's lines go. */
export interface LineSink {
  /** Something to wait for while browsers are behind; a file can wait, and they cannot. */
  pace(): Promise<void> | undefined;
  /** Comes before the lines of each read. */
  arriving(backlog: Backlog | null): void;
  /** `offset`: where the line starts in its file. */
  line(text: string, cut: boolean, offset: number): void;
  /** What follows is a new file's text. `truncated`: the end of the old text may never have been read. */
  restarted(cause: "rotated" | "truncated"): void;
}

/**
 * A place in a log, which outlives connections. It is an offset, and the bytes before it: SFTP has no inodes, and
 * the size alone misses a file that was emptied and has grown again.
 */
export class Cursor {
  offset = 0;
  /** Counts the files that have had this name. */
  generation = 0;
  #anchor = Buffer.alloc(0);
  readonly #sink: LineSink;
  #lines: LineSplitter;

  constructor(sink: LineSink) {
    this.#sink = sink;
    this.#lines = this.#newSplitter();
  }

  get isAtBeginning(): boolean {
    return this.offset === 0 && this.generation === 0;
  }

  #newSplitter(): LineSplitter {
    return createLineSplitter(LONGEST_LINE_BYTES, (text, cut, offset) => this.#sink.line(text, cut, offset));
  }

  /** As `drain`, for a file that will not be come back to: a short read is not taken for its end. */
  async finish(file: OpenFile, listed: Listed | null): Promise<boolean> {
    for (let before = -1; before !== this.offset; ) {
      before = this.offset;
      if (!(await this.drain(file, listed))) return false;
    }
    return true;
  }

  /**
   * Reads `file` to its end. False where it does not hold what was read so far. With `isNext` it is the log's next
   * file, and the cursor leaves the last only once it has bytes by which to know this one again.
   */
  async drain(file: OpenFile, listed: Listed | null, isNext = false): Promise<boolean> {
    let bursting = false;
    const start = isNext ? { offset: 0, known: 0 } : { offset: this.offset, known: this.#anchor.length };
    for await (const chunk of readChunks(file, start, ANCHOR_BYTES)) {
      if (isNext && !bursting) {
        if (chunk.length === 0) break;
        this.restart("rotated");
      }
      const known = this.#anchor.length;
      if (!this.#anchor.equals(chunk.subarray(0, known))) return false;
      if (chunk.length === known) continue;
      for (let wait = bursting && this.#sink.pace(); wait; wait = this.#sink.pace()) await wait;
      bursting = true;
      const isBacklog = listed && this.offset < listed.size;
      this.offset += chunk.length - known;
      this.#anchor = copyOf(chunk.subarray(-ANCHOR_BYTES));
      this.#sink.arriving(
        isBacklog ? { modifiedMs: listed.modifiedMs, share: Math.min(1, this.offset / listed.size) } : null,
      );
      this.#take(chunk.subarray(known));
    }
    return true;
  }

  #take(bytes: Buffer): void {
    const whole = bytes.lastIndexOf(NEWLINE) + 1;
    this.#lines.push(bytes.subarray(0, whole));
    if (whole === bytes.length) return;
    // The splitter keeps an unfinished line, and the chunk's memory is used again.
    const rest = copyOf(bytes.subarray(whole));
    this.#lines.push(rest);
    // A whole object needs no line end: no longer line of JSON can begin with one.
    if ((whole > 0 || bytes.length === this.offset) && isJsonObject(rest)) this.#lines.end();
  }

  restart(cause: "rotated" | "truncated"): void {
    this.#lines.end();
    if (this.offset === 0) return;
    this.offset = 0;
    this.#anchor = Buffer.alloc(0);
    this.#lines = this.#newSplitter();
    this.generation++;
    this.#sink.restarted(cause);
  }
}

/** Outside Node's shared pool, where a few bytes that live long would hold a whole slab. */
function copyOf(bytes: Buffer): Buffer<ArrayBuffer> {
  const copy = Buffer.allocUnsafeSlow(bytes.length);
  bytes.copy(copy);
  return copy;
}

function isJsonObject(bytes: Buffer): boolean {
  if (bytes.at(-1) !== 0x7d) return false;
  try {
    return typeof JSON.parse(bytes.toString()) === "object";
  } catch {
    return false;
  }
}
