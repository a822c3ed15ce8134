import { plainText } from "@ralph/core/system/text";

/** The end of an output of any length. */
export class OutputTail {
  #chunks: Buffer[] = [];
  #bytes = 0;
  readonly #keptBytes: number;

  constructor(keptBytes = 32 * 1024) {
    this.#keptBytes = keptBytes;
  }

  push(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    while (this.#bytes - (this.#chunks[0]?.length ?? 0) >= this.#keptBytes)
      this.#bytes -= this.#chunks.shift()?.length ?? 0;
  }

  /** Plain text, from the last `bytes` bytes at most. */
  text(bytes = this.#keptBytes): string {
    return plainText(lastBytes(Buffer.concat(this.#chunks), bytes));
  }
}

const isContinuation = (byte: number | undefined): boolean => byte !== undefined && (byte & 0xc0) === 0x80;

/** The end of UTF-8 text, starting on a whole character. */
export function lastBytes(text: Buffer, bytes: number): string {
  let start = Math.max(0, text.length - bytes);
  while (isContinuation(text[start])) start++;
  return text.toString("utf8", start);
}

/** The start of UTF-8 text, ending on a whole character. */
export function firstBytes(text: Buffer, bytes: number): string {
  let end = Math.min(text.length, bytes);
  while (end > 0 && isContinuation(text[end])) end--;
  return text.toString("utf8", 0, end);
}
