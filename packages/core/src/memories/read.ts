import { join } from "node:path";
import { type Problem, RalphError } from "../errors.ts";
import { readSourceBytes } from "../source-text/read.ts";
import { listSome } from "../system/text.ts";
import { type Memory, type MemoryType, parseMemories } from "./format.ts";

export interface MemoryFilter {
  /** Part of the content or of a tag, in any letter case. */
  query?: string;
  /** Any of these. */
  types?: readonly MemoryType[];
  /** Any of these, in any letter case. */
  tags?: readonly string[];
}

export const memoriesFile = (projectRoot: string): string => join(projectRoot, ".ralph", "agent", "memories.md");

export const LARGEST_MEMORIES_BYTES = 10_000_000;

/** Bytes that are not UTF-8 pass, since edits keep them. UTF-16 does not: no memory would be found in it. */
export function readMemoriesFile(path: string): Buffer {
  const bytes = readSourceBytes(path, path, LARGEST_MEMORIES_BYTES) ?? Buffer.alloc(0);
  if (/^(?:\xff\xfe|\xfe\xff|.?\0)/s.test(bytes.toString("latin1", 0, 2))) {
    throw new RalphError(`${path}:1: not UTF-8 text.`, { hint: "Save the file as UTF-8." });
  }
  return bytes;
}

export const dayOf = (ms: number): string => new Date(ms).toISOString().slice(0, 10);

/** The project's memories in file order. It takes no lock, because Ralph replaces the file in one step. */
export function readMemories(
  projectRoot: string,
  filter: MemoryFilter = {},
): { memories: Memory[]; problems: Problem[] } {
  const path = memoriesFile(projectRoot);
  const { memories, skippedAt: lines } = parseMemories(
    new TextDecoder().decode(readMemoriesFile(path)),
    dayOf(Date.now()),
  );
  const where = `${path}:${listSome(lines.map(String))}`;
  const message = `Skipped text at ${where}: each line of a memory must start with "> ".`;
  return {
    memories: memories.filter((memory) => matches(memory, filter)),
    problems: lines.length > 0 ? [{ path, lines, message }] : [],
  };
}

function matches(memory: Memory, { query = "", types = [], tags = [] }: MemoryFilter): boolean {
  const ownTags = memory.tags.map(fold);
  return (
    (types.length === 0 || types.includes(memory.type)) &&
    (tags.length === 0 || tags.some((tag) => ownTags.includes(fold(tag)))) &&
    (query === "" || [fold(memory.content), ...ownTags].some((text) => text.includes(fold(query))))
  );
}

const fold = (text: string): string => text.normalize().toLowerCase();

/** By the time in the id. Within one second the file decides, where new entries go on top. */
export function newestFirst(memories: readonly Memory[]): Memory[] {
  const secondsOf = ({ id }: Memory): number => Number(id.split("-")[1]);
  return memories.toSorted((a, b) => secondsOf(b) - secondsOf(a));
}
