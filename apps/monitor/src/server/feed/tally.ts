/** Counts in a sliding window of equal buckets. Its size is fixed, however much it counts. */
export class Tally {
  total = 0;
  readonly #bucketMs: number;
  readonly #counts: number[];
  /** The number of the newest bucket that holds anything. */
  #newest = 0;

  constructor(bucketMs: number, buckets: number) {
    this.#bucketMs = bucketMs;
    this.#counts = new Array<number>(buckets).fill(0);
  }

  add(timeMs: number): void {
    this.total++;
    const bucket = Math.floor(timeMs / this.#bucketMs);
    const size = this.#counts.length;
    for (let stale = Math.max(this.#newest, bucket - size) + 1; stale <= bucket; stale++)
      this.#counts[stale % size] = 0;
    this.#newest = Math.max(this.#newest, bucket);
    if (bucket >= 0 && bucket > this.#newest - size) this.#counts[bucket % size] = this.#at(bucket) + 1;
  }

  /** The last `length` buckets, oldest first, ending with the one that holds `nowMs`. */
  series(nowMs: number, length = this.#counts.length): number[] {
    const first = Math.floor(nowMs / this.#bucketMs) - length + 1;
    return Array.from({ length }, (_, index) => this.#at(first + index));
  }

  /** The count over the whole window that ends at `nowMs`. */
  recent(nowMs: number): number {
    const last = Math.floor(nowMs / this.#bucketMs);
    let sum = 0;
    for (let bucket = last - this.#counts.length + 1; bucket <= Math.min(last, this.#newest); bucket++)
      sum += this.#at(bucket);
    return sum;
  }

  #at(bucket: number): number {
    const size = this.#counts.length;
    return bucket > this.#newest || bucket <= this.#newest - size ? 0 : (this.#counts[bucket % size] ?? 0);
  }
}
