import { type OpenFile, readFully } from "../follow/link.ts";

/** Just under the most that OpenSSH answers at once. */
export const BLOCK_BYTES = 240 * 1024;
const KEPT_BLOCKS = 16;
const DEEPEST_PIPELINE = 6;
/** Live lines share the link, and wait behind whatever has been asked for. */
const TOLERATED_QUEUE_MS = 25;

/** A file that is read in any order, a block at a time. */
export class Blocks {
  readonly #file: OpenFile;
  /** It is known to be at least this long. */
  readonly #size: number;
  readonly #kept = new Map<number, Promise<Buffer>>();
  readonly #underWay = new Set<Promise<unknown>>();
  #depth = 1;
  #quickestMs = Infinity;

  constructor(file: OpenFile, size: number) {
    this.#file = file;
    this.#size = size;
  }

  /** Block `number`, which is short at the file's end. Those that follow in `direction` are asked for meanwhile. */
  read(number: number, direction: 1 | -1 | 0): Promise<Buffer> {
    const wanted = this.#request(number);
    for (let ahead = 1; direction !== 0 && ahead <= this.#depth; ahead++) {
      const next = number + ahead * direction;
      if (next >= 0 && next * BLOCK_BYTES < this.#size) this.#request(next);
    }
    return wanted;
  }

  start(length: number): Promise<Buffer> {
    return this.#track(readFully(this.#file, 0, length, Math.min(length, this.#size)));
  }

  /** No read may be left running on a closed file. */
  async close(): Promise<void> {
    await Promise.all(this.#underWay);
    this.#file.close();
  }

  #request(number: number): Promise<Buffer> {
    const block = this.#kept.get(number) ?? this.#track(this.#fetch(number * BLOCK_BYTES));
    this.#kept.delete(number);
    this.#kept.set(number, block);
    if (this.#kept.size > KEPT_BLOCKS) this.#kept.delete(this.#kept.keys().next().value as number);
    return block;
  }

  async #fetch(position: number): Promise<Buffer> {
    const askedAt = performance.now();
    const block = await readFully(this.#file, position, BLOCK_BYTES, this.#size - position);
    const tookMs = performance.now() - askedAt;
    this.#quickestMs = Math.min(this.#quickestMs, tookMs);
    const step = tookMs - this.#quickestMs < TOLERATED_QUEUE_MS ? 1 : -1;
    this.#depth = Math.max(1, Math.min(this.#depth + step, DEEPEST_PIPELINE));
    return block;
  }

  /** A read that was only asked for in advance may fail with nobody waiting for it. */
  #track(read: Promise<Buffer>): Promise<Buffer> {
    const over: Promise<unknown> = read.catch(() => {}).then(() => this.#underWay.delete(over));
    this.#underWay.add(over);
    return read;
  }
}
