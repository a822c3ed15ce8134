/**
 * A few values by key, with the oldest making room. Not a Map: one that is filled and emptied for every line
 * leaves a chain of old tables, which the young generation's collector cannot free.
 */
export class ShortList<Value> {
  readonly #items: { key: string; value: Value }[] = [];
  readonly #most: number;

  constructor(most: number) {
    this.#most = most;
  }

  get oldest(): Value | undefined {
    return this.#items[0]?.value;
  }

  get size(): number {
    return this.#items.length;
  }

  get values(): Value[] {
    return this.#items.map(({ value }) => value);
  }

  add(key: string, value: Value): void {
    if (this.#items.push({ key, value }) > this.#most) this.#items.shift();
  }

  /** Removes and gives the newest value with this key. */
  take(key: string): Value | undefined {
    const index = this.#items.findLastIndex((item) => item.key === key);
    return index < 0 ? undefined : this.#items.splice(index, 1)[0]?.value;
  }

  clear(): void {
    this.#items.length = 0;
  }
}
