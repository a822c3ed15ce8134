const SLAB_BYTES = 32 * 1024;

/**
 * Keeps texts as UTF-8, outside the JavaScript heap. A slab is freed with its last text, so each ring has
 * slabs of its own: in a shared pool, one quiet VM's event would keep a whole slab alive.
 */
export class Slabs {
  #slab = Buffer.alloc(0);
  #used = 0;

  store(text: string): Buffer {
    const room = this.#slab.length - this.#used;
    const length = text.length * 3 <= room ? 0 : Buffer.byteLength(text);
    if (length > room) {
      this.#slab = Buffer.allocUnsafeSlow(Math.max(SLAB_BYTES, length));
      this.#used = 0;
    }
    const start = this.#used;
    this.#used += this.#slab.write(text, start);
    return this.#slab.subarray(start, this.#used);
  }
}
