import { closeSync, constants, openSync, readSync } from "node:fs";
import { offsetsOf } from "./rules/rule.ts";

/** Small enough for the garbage collector's nursery, so that a huge file does not swell the heap. */
export const PIECE_BYTES = 120 * 1024;
export const LARGEST_FILE_BYTES = 256 * 1024 * 1024;

/** Git's own test for a binary file: a zero byte this near the start. */
const SNIFFED_BYTES = 8000;
/** Where a piece may end without cutting a path in two, best first. */
const BREAKS = ["\n", ";", ",", " "];
// A link is never followed, and a named pipe must not make the scan wait.
const FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

const buffer = Buffer.allocUnsafe(PIECE_BYTES);

/** Hands over a text file in pieces of bounded size, with the line on which each starts. */
export function readPieces(path: string, onPiece: (text: string, line: number) => void): "text" | "binary" | "cut" {
  const descriptor = openSync(path, FLAGS);
  try {
    for (let position = 0, line = 1; position < LARGEST_FILE_BYTES; ) {
      const length = readSync(descriptor, buffer, 0, PIECE_BYTES, position);
      const end = length < PIECE_BYTES ? length : lastBreak();
      if (position === 0 && buffer.subarray(0, Math.min(length, SNIFFED_BYTES)).includes(0)) return "binary";
      const text = buffer.toString("utf8", 0, end);
      onPiece(position === 0 && text.startsWith("\ufeff") ? text.slice(1) : text, line);
      if (length < PIECE_BYTES) return "text";
      line += countLines(text);
      position += end;
    }
    return "cut";
  } finally {
    closeSync(descriptor);
  }
}

function lastBreak(): number {
  return BREAKS.map((mark) => buffer.lastIndexOf(mark) + 1).find((end) => end > PIECE_BYTES / 2) ?? PIECE_BYTES;
}

export const countLines = (text: string): number => offsetsOf("\n", text).length;
