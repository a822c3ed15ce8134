/** Forges give times in whole seconds. */
const CLOCK_STEP_MS = 1100;

/** Tells from a list's time stamps which of its items have to be read in full again. */
export class Changes<Key> {
  readonly #reads = new Map<Key, { stamp: string; firstMs: number; isSure: boolean }>();

  /** A second change within the same second leaves the stamp as it is, so one reading must begin after that second. */
  isStale(key: Key, stamp: string): boolean {
    const read = this.#reads.get(key);
    return read?.stamp !== stamp || (!read.isSure && Date.now() > read.firstMs + CLOCK_STEP_MS);
  }

  /** `action` reads the item. If it throws, the item stays stale. */
  async read<T>(key: Key, stamp: string, action: () => Promise<T>): Promise<T> {
    const [startedMs, last] = [Date.now(), this.#reads.get(key)];
    const firstMs = last?.stamp === stamp ? last.firstMs : startedMs;
    const result = await action();
    this.#reads.set(key, { stamp, firstMs, isSure: startedMs > firstMs + CLOCK_STEP_MS });
    return result;
  }

  forget(key: Key): void {
    this.#reads.delete(key);
  }
}
