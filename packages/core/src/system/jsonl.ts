import { closeSync, constants, fstatSync, mkdirSync, openSync, readSync, statSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { type Problem, RalphError } from "../errors.ts";
import { hasCode, unlessMissing } from "./errno.ts";
import { endOfObject, type Fields, isFields, parseJson } from "./fields.ts";
import { readBytes } from "./files.ts";
import { createLineSplitter } from "./lines.ts";
import { count, listSome } from "./text.ts";

/** Checks one object of a file. Null makes its line a bad one. */
export type RecordParser<T> = (fields: Fields) => T | null;

export interface JsonlContents<T> {
  records: T[];
  problems: Problem[];
}

const NEWLINE = 0x0a;
const CHUNK_BYTES = 256 * 1024;
const FIRST_TAIL_BYTES = 1024;
const LONGEST_LINE_BYTES = 16 * 1024 * 1024;

/** Adds a line in one write, so that writers need no lock. It never writes through a link. */
export function appendJsonl(path: string, record: object): void {
  const descriptor = openForAppend(path);
  try {
    // After a writer that died in mid-line, this record must not share that line's fate.
    const { size } = fstatSync(descriptor);
    const last = Buffer.of(NEWLINE);
    if (size > 0) readSync(descriptor, last, 0, 1, size - 1);
    const line = Buffer.from(`${last[0] === NEWLINE ? "" : "\n"}${JSON.stringify(record)}\n`);
    if (writeSync(descriptor, line) < line.length) {
      throw new RalphError(`Only part of a line fitted into ${path}.`, {
        hint: "Free some disk space, then try again.",
      });
    }
  } finally {
    closeSync(descriptor);
  }
}

function openForAppend(path: string): number {
  mkdirSync(dirname(path), { recursive: true });
  try {
    return openSync(path, constants.O_RDWR | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW);
  } catch (cause) {
    if (!hasCode(cause, "ELOOP")) throw cause;
    throw new RalphError(`${path} is a link, and Ralph does not write through it.`, {
      hint: "Remove the link.",
      cause,
    });
  }
}

/** Every record in file order. A missing file has none; a bad line is skipped and reported. */
export function readJsonl<T>(path: string, parse: RecordParser<T>): JsonlContents<T> {
  const { records, badLines } = readRange(path, parse, 0, sizeOf(path));
  return { records, problems: skipped(path, badLines) };
}

/** The file's last records in file order: at least as many as satisfy `enough`, at a cost that ignores the rest. */
export function readJsonlTail<T>(
  path: string,
  parse: RecordParser<T>,
  enough: (records: readonly T[]) => boolean,
): JsonlContents<T> {
  const size = sizeOf(path);
  for (let length = FIRST_TAIL_BYTES; ; length *= 4) {
    const start = length >= size ? 0 : nextLineStart(path, size - length, size);
    const { records, badLines } = readRange(path, parse, start, size);
    if (start > 0 && !enough(records)) continue;
    const linesBefore = badLines.length > 0 ? countLines(path, start) : 0;
    const lines = badLines.map((line) => line + linesBefore);
    return { records, problems: skipped(path, lines) };
  }
}

export interface JsonlFollower<T> {
  /** The records that were finished since the last call. Bad lines are passed over. */
  read(): T[];
  /** Where the next `read` starts. */
  readonly offset: number;
}

/** Follows a growing file from a byte offset. A file that was cut or replaced is read from its start. */
export function followJsonl<T>(path: string, parse: RecordParser<T>, fromOffset = 0): JsonlFollower<T> {
  let offset = fromOffset;
  // Inode numbers are reused at once, so a new file is known by its first bytes.
  let knownHead: Buffer = Buffer.alloc(0);
  return {
    get offset() {
      return offset;
    },
    read() {
      const size = sizeOf(path);
      const head = unlessMissing(() => readBytes(path, 0, 128)) ?? Buffer.alloc(0);
      if (size < offset || !head.subarray(0, knownHead.length).equals(knownHead)) offset = 0;
      knownHead = head;
      const { records, end } = readRange(path, parse, offset, size, "whole lines only");
      offset = end;
      return records;
    },
  };
}

function sizeOf(path: string): number {
  const stats = unlessMissing(() => statSync(path, { throwIfNoEntry: false }));
  if (stats && !stats.isFile()) throw new Error("it is not a file");
  return stats?.size ?? 0;
}

function* chunksOf(path: string, start: number, end: number): Generator<{ chunk: Buffer; at: number }> {
  for (let at = start; at < end; at += CHUNK_BYTES) {
    const chunk = unlessMissing(() => readBytes(path, at, Math.min(CHUNK_BYTES, end - at)));
    if (!chunk) return;
    yield { chunk, at };
  }
}

function nextLineStart(path: string, from: number, size: number): number {
  for (const { chunk, at } of chunksOf(path, from, size)) {
    if (chunk.includes(NEWLINE)) return at + chunk.indexOf(NEWLINE) + 1;
  }
  return size;
}

function countLines(path: string, end: number): number {
  let lines = 0;
  for (const { chunk } of chunksOf(path, 0, end)) {
    for (let at = chunk.indexOf(NEWLINE); at !== -1; at = chunk.indexOf(NEWLINE, at + 1)) lines++;
  }
  return lines;
}

interface Range<T> {
  records: T[];
  badLines: number[];
  /** The offset after the last line end. */
  end: number;
}

function readRange<T>(
  path: string,
  parse: RecordParser<T>,
  start: number,
  end: number,
  only?: "whole lines only",
): Range<T> {
  const range: Range<T> = { records: [], badLines: [], end: start };
  let lineNumber = 0;
  const splitter = createLineSplitter(LONGEST_LINE_BYTES, (line, cut) => {
    lineNumber++;
    const parsed = (cut ? [null] : valuesOf(line.trim())).map((value) => (isFields(value) ? parse(value) : null));
    for (const record of parsed) if (record !== null) range.records.push(record);
    if (parsed.includes(null)) range.badLines.push(lineNumber);
  });
  for (const { chunk, at } of chunksOf(path, start, end)) {
    splitter.push(chunk);
    if (chunk.includes(NEWLINE)) range.end = at + chunk.lastIndexOf(NEWLINE) + 1;
  }
  if (!only) splitter.end();
  return range;
}

function valuesOf(line: string): unknown[] {
  if (line === "") return [];
  const value = parseJson(line);
  return value === undefined ? splitGlued(line).map(parseJson) : [value];
}

/** ralph-orchestrator writes a record and its line end apart, so two writers can leave `{…}{…}`. */
function splitGlued(line: string): string[] {
  const parts: string[] = [];
  for (let start = 0, end = 0; start < line.length; start = end) {
    end = endOfObject(line, start);
    parts.push(line.slice(start, end));
  }
  return parts;
}

function skipped(path: string, lines: number[]): Problem[] {
  if (lines.length === 0) return [];
  const message = `Skipped ${count(lines.length, "bad line")} at ${path}:${listSome(lines.map(String))}.`;
  return [{ path, lines, message }];
}
