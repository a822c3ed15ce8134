import type { OpenFile } from "./link.ts";

/** Most reads find a line or two, so the first is small. */
const FIRST_BYTES = 16 * 1024;
/** Just under the most that OpenSSH answers at once. */
const CHUNK_BYTES = 240 * 1024;
const DEEPEST_PIPELINE = 4;
/** Over all VMs. Past this, each file has one read under way, so that many bursts at once take little memory. */
const SHARED_BUFFERS = 16;

const spare: Buffer[] = [];
let lent = 0;

interface Read {
  buffer: Buffer;
  length: number;
  position: number;
  /** Never rejects, because nobody may be waiting for it yet. */
  outcome: Promise<number | { error: unknown }>;
}

/**
 * The file from `known` bytes before `offset` to its end. Each chunk after the first repeats the last `overlap` bytes of the one before,
 * so the reader can tell if the file was rewritten between them. A chunk is valid until the next is asked for.
 */
export async function* readChunks(
  file: OpenFile,
  { offset, known }: { offset: number; known: number },
  overlap: number,
): AsyncGenerator<Buffer> {
  const underWay: Read[] = [];
  let position = offset - known;

  function request(length: number): void {
    lent++;
    const buffer = spare.pop() ?? Buffer.allocUnsafeSlow(CHUNK_BYTES);
    const outcome = file.read(buffer, length, position).catch((error) => ({ error }));
    underWay.push({ buffer, length, position, outcome });
    position += length - overlap;
  }

  async function release({ buffer, outcome }: Read): Promise<void> {
    // A read that was given up on may still write to its buffer.
    if (typeof (await outcome) === "number" && spare.length < SHARED_BUFFERS) spare.push(buffer);
    lent--;
  }

  request(FIRST_BYTES);
  try {
    for (let depth = 1; underWay[0]; depth = Math.min(depth * 2, DEEPEST_PIPELINE)) {
      const read = underWay[0];
      const outcome = await read.outcome;
      if (typeof outcome !== "number") throw outcome.error;
      const size = await topUp(file, read, outcome, (depth === 1 && known) || overlap);
      if (size === read.length) {
        while (underWay.length < 2 || (underWay.length <= depth && lent < SHARED_BUFFERS)) request(CHUNK_BYTES);
      }
      yield read.buffer.subarray(0, size);
      if (size < read.length) return;
      await release(underWay.shift() as Read);
    }
  } finally {
    // The caller may close the file next, so no read may be left running.
    await Promise.all(underWay.map(release));
  }
}

/**
 * A read that lacks bytes which were seen before may have been cut short, or answered before the file had grown
 * that far. Only a new read that finds nothing shows that they are gone.
 */
async function topUp(file: OpenFile, { buffer, length, position }: Read, size: number, seen: number): Promise<number> {
  let filled = size;
  for (let more = 1; filled < seen && more > 0; filled += more) {
    more = await file.read(buffer.subarray(filled), length - filled, position + filled);
  }
  return filled;
}
