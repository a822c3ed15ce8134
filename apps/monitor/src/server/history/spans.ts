import { LONGEST_LINE_BYTES } from "../follow/cursor.ts";
import { BLOCK_BYTES, type Blocks } from "./blocks.ts";

/** Some whole lines of a file. The last may lack its line end: it is unfinished, or too long to keep. */
export interface Span {
  start: number;
  /** Where the next span starts. */
  end: number;
  bytes: Buffer;
}

const NEWLINE = 0x0a;
/** Gemini CLI prints a message in fragments, which the line after them closes. */
const FRAGMENT = '"delta":true';

/** Pieces of neighbouring blocks. Of a line that is too long to read, enough is kept to show that. */
class Pieces {
  readonly #pieces: Buffer[] = [];
  length = 0;

  add(piece: Buffer, side: "start" | "end"): void {
    this.length += piece.length;
    if (side === "start") this.#pieces.unshift(piece);
    else this.#pieces.push(piece);
    if (this.#pieces.length > LONGEST_LINE_BYTES / BLOCK_BYTES + 4) this.#pieces.pop();
  }

  from(start: number): Span {
    const [only] = this.#pieces;
    const bytes = only && this.#pieces.length === 1 ? only : Buffer.concat(this.#pieces);
    return { start, end: start + this.length, bytes };
  }
}

/** Where a span may start in a block: after its first whole line that is no fragment. 0 where there is none. */
function firstBoundary(block: Buffer): number {
  const first = block.indexOf(NEWLINE) + 1;
  for (let start = first; start > 0; ) {
    const end = block.indexOf(NEWLINE, start) + 1;
    if (end > 0 && !block.subarray(start, end).includes(FRAGMENT)) return end;
    start = end;
  }
  return first;
}

/** The file from the line that starts at `offset` to its end. */
export async function* spansFrom(blocks: Blocks, offset: number, readsAhead: boolean): AsyncGenerator<Span> {
  let [start, pieces] = [offset, new Pieces()];
  for (let number = Math.floor(offset / BLOCK_BYTES); ; number++) {
    const block = await blocks.read(number, readsAhead ? 1 : 0);
    const rest = block.subarray(Math.max(0, offset - number * BLOCK_BYTES));
    const boundary = pieces.length > 0 ? firstBoundary(rest) : 0;
    if (boundary > 0) {
      pieces.add(rest.subarray(0, boundary), "end");
      yield pieces.from(start);
      [start, pieces] = [start + pieces.length, new Pieces()];
    }
    pieces.add(rest.subarray(boundary), "end");
    if (block.length < BLOCK_BYTES) break;
  }
  if (pieces.length > 0) yield pieces.from(start);
}

/** Asks for all that the first spans of `spansUpTo` need, so that it takes one round trip. */
export function warmUp(blocks: Blocks, offset: number): void {
  for (const direction of [-1, 1] as const) blocks.read(Math.floor(offset / BLOCK_BYTES), direction);
}

/** The file backwards, from the line that holds `offset` to its start. */
export async function* spansUpTo(blocks: Blocks, offset: number): AsyncGenerator<Span> {
  const last = Math.floor(offset / BLOCK_BYTES);
  warmUp(blocks, offset);
  let pieces = new Pieces();
  for (let number = last; ; number++) {
    const block = await blocks.read(number, 0);
    const rest = block.subarray(Math.max(0, offset - number * BLOCK_BYTES));
    const lineEnd = rest.indexOf(NEWLINE) + 1;
    pieces.add(lineEnd > 0 ? rest.subarray(0, lineEnd) : rest, "end");
    if (lineEnd > 0 || block.length < BLOCK_BYTES) break;
  }
  for (let number = last; number >= 0; number--) {
    const blockStart = number * BLOCK_BYTES;
    const block = (await blocks.read(number, -1)).subarray(0, offset - blockStart);
    const boundary = number === 0 ? 0 : firstBoundary(block);
    pieces.add(block.subarray(boundary), "start");
    if (boundary === 0 && number > 0) continue;
    if (pieces.length > 0) yield pieces.from(blockStart + boundary);
    pieces = new Pieces();
    pieces.add(block.subarray(0, boundary), "start");
  }
}

/** The lines of a span in which `find` finds something. It is given where to go on from, and gives -1 at the end. */
export function* linesWhere(
  { start, bytes }: Span,
  find: (from: number) => number,
): Generator<[text: string, offset: number]> {
  for (let at = find(0); at >= 0; ) {
    const [from, to] = [bytes.lastIndexOf(NEWLINE, at) + 1, bytes.indexOf(NEWLINE, at)];
    yield [bytes.toString("utf8", from, to < 0 ? undefined : to), start + from];
    at = to < 0 ? -1 : find(to + 1);
  }
}
