// The Markdown of memories.md. People edit it too, so an edit touches only the lines of its own entry.

import { lineEnding } from "../source-text/splice.ts";

export type MemoryType = "pattern" | "decision" | "fix" | "context";

/** Something that an agent or a person wrote down for later iterations. */
export interface Memory {
  /** `mem-<unix seconds>-<4 hex>`. Old files can hold one id twice. */
  id: string;
  type: MemoryType;
  content: string;
  tags: string[];
  /** YYYY-MM-DD; today where the entry has no date. */
  created: string;
}

const SECTIONS: Record<MemoryType, string> = {
  pattern: "Patterns",
  decision: "Decisions",
  fix: "Fixes",
  context: "Context",
};

export const MEMORY_TYPES = Object.keys(SECTIONS) as MemoryType[];

export const EMPTY_MEMORIES = `# Memories\n${MEMORY_TYPES.map((type) => `\n## ${SECTIONS[type]}\n`).join("")}`;

const SECTION = /^\s*##\s*(patterns|decisions|fixes|context)/i;
const ENTRY = /^\s*#{2,6}\s*(mem-\d+-[0-9a-f]{4})/i;
const QUOTE = /^\s*>[ \t\u00a0\u3000]?(.*)/s;
const DETAILS_START = /<!--\s*tags:/i;
const DETAILS = /^<!--\s*tags:([^|]*)(?:\|\s*created:([^|]*?))?-->/i;
const DATE = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)/;

interface Entry extends Omit<Memory, "content" | "created"> {
  quoted: string[];
  created: string | null;
  /** The indexes of the lines that belong to it. */
  lines: number[];
  /** Those of text that lies inside it and is not quoted. */
  unquoted: number[];
}

/** Each line keeps its line end. */
const splitLines = (text: string): string[] => text.split(/(?<=\n|\r(?!\n))/);

/** Only from the first opening: a search from each would take quadratic time. */
const detailsIn = (line: string): RegExpExecArray | null =>
  DETAILS.exec(line.slice(Math.max(0, line.search(DETAILS_START))));

function sectionOf(line: string): MemoryType | undefined {
  const name = SECTION.exec(line)?.[1]?.toLowerCase();
  return name === undefined ? undefined : MEMORY_TYPES.find((type) => SECTIONS[type].toLowerCase() === name);
}

function parseEntries(lines: readonly string[]): Entry[] {
  const entries: Entry[] = [];
  let type: MemoryType = "pattern";
  let entry: Entry | null = null;
  for (const [index, line] of lines.entries()) {
    const section = sectionOf(line);
    const id = ENTRY.exec(line)?.[1]?.toLowerCase();
    if (section) {
      type = section;
      entry = null;
    } else if (id) {
      entry = { id, type, quoted: [], tags: [], created: null, lines: [index], unquoted: [] };
      entries.push(entry);
    } else if (entry && readInto(entry, line.replace(/\r?\n$|\r$/, ""))) {
      entry.lines.push(index);
      if (entry.quoted.length === 0 || QUOTE.test(line)) continue;
      // This is its closing comment. A quote further down is the user's own.
      const [first = 0] = entry.lines;
      const own = new Set(entry.lines);
      for (let inner = first; inner < index; inner++)
        if (!own.has(inner) && lines[inner]?.trim()) entry.unquoted.push(inner);
      entry = null;
    }
  }
  return entries;
}

function readInto(entry: Entry, line: string): boolean {
  const quoted = QUOTE.exec(line)?.[1];
  if (quoted !== undefined) {
    entry.quoted.push(quoted);
    return true;
  }
  const [, tags, created = ""] = detailsIn(line) ?? [];
  if (tags === undefined) return false;
  const date = DATE.exec(created.trim())?.slice(1);
  entry.tags = splitTags(tags);
  entry.created = date?.map((part) => part.padStart(2, "0")).join("-") ?? null;
  return true;
}

export function splitTags(text: string): string[] {
  return text
    .split(",")
    .map((tag) => tag.trim())
    .filter(Boolean);
}

/** The entries in file order, and the numbers of the lines where text is lost for want of a ">". */
export function parseMemories(text: string, today: string): { memories: Memory[]; skippedAt: number[] } {
  const memories: Memory[] = [];
  const skippedAt: number[] = [];
  for (const { id, type, quoted, tags, created, lines, unquoted } of parseEntries(splitLines(text))) {
    const content = trimBlankLines(quoted.join("\n"));
    if (content) memories.push({ id, type, content, tags, created: created ?? today });
    for (const index of content ? unquoted : lines.slice(0, 1)) skippedAt.push(index + 1);
  }
  return { memories, skippedAt };
}

/** Keeps the first line's indentation, which matters in code. */
export const trimBlankLines = (text: string): string => text.trimEnd().replace(/^\s*\n/, "");

export function formatMemory({ id, content, tags, created }: Memory): string {
  const quoted = content.split("\n").map((line) => (line ? `> ${line}` : ">"));
  return `### ${id}\n${quoted.join("\n")}\n<!-- tags: ${tags.join(", ")} | created: ${created} -->\n`;
}

/** A whole memories file, without the sections that would be empty. */
export function formatMemories(memories: readonly Memory[]): string {
  const sections = MEMORY_TYPES.flatMap((type) => {
    const entries = memories.filter((memory) => memory.type === type).map(formatMemory);
    return entries.length > 0 ? [`## ${SECTIONS[type]}\n`, ...entries] : [];
  });
  return ["# Memories\n", ...sections].join("\n");
}

/** An edit judges each line by its text and keeps its bytes, so the user's text survives in whatever encoding it has. */
function linesOf(file: Buffer): { lines: string[]; bytes: Buffer[] } {
  const bytes = splitLines(file.toString("latin1")).map((line) => Buffer.from(line, "latin1"));
  return { lines: bytes.map(String), bytes };
}

/** Makes `entry` the first of its section, below the user's own text there: a quote after it would become its content. */
export function insertEntry(file: Buffer, type: MemoryType, entry: string): Buffer {
  const text = file.toString();
  const lineEnd = lineEnding(text);
  const withLineEnds = (added: string): Buffer => Buffer.from(added.replaceAll("\n", lineEnd));
  const { lines, bytes } = linesOf(/[\r\n]$/.test(text) ? file : Buffer.concat([file, withLineEnds("\n")]));
  const heading = lines.findIndex((line) => sectionOf(line) === type);
  if (heading === -1) return Buffer.concat([...bytes, withLineEnds(`\n## ${SECTIONS[type]}\n\n${entry}`)]);
  const next = lines.findIndex((line, index) => index > heading && (ENTRY.test(line) || sectionOf(line)));
  const intro = lines.slice(heading, next === -1 ? undefined : next);
  const lastQuote = intro.findLastIndex((line) => QUOTE.test(line) || detailsIn(line));
  const otherHeading = intro.findIndex((line, index) => index > Math.max(0, lastQuote) && line.startsWith("#"));
  const lastText = intro.slice(0, otherHeading === -1 ? undefined : otherHeading).findLastIndex((line) => line.trim());
  return Buffer.concat(bytes.toSpliced(heading + lastText + 1, 0, withLineEnds(`\n${entry}`)));
}

/** Takes out every entry with this id, and the blank line before it. Other text stays. */
export function removeEntries(file: Buffer, id: string): Buffer {
  const { lines, bytes } = linesOf(file);
  const doomed = new Set<number>();
  for (const entry of parseEntries(lines).filter((candidate) => candidate.id === id)) {
    const [first = 0] = entry.lines;
    if (lines[first - 1]?.trim() === "") doomed.add(first - 1);
    for (const index of entry.lines) doomed.add(index);
  }
  return Buffer.concat(bytes.filter((_, index) => !doomed.has(index)));
}
