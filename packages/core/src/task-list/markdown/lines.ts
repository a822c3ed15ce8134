import type { Span } from "../../source-text/splice.ts";
import { listError } from "../problems.ts";

/** A line that is not blank, or a whole fenced block or HTML comment. */
export interface Line extends Span {
  kind: "text" | "fence" | "comment";
  number: number;
  /** In columns, with tab stops every four. */
  indent: number;
  /** Without colour codes and the white space around it; for a fence, the code inside. `start` is where this begins. */
  text: string;
}

const FENCE = /^(?:[-*+] +)?(`{3,}(?=[^`]*$)|~{3,})/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with one
const COLOUR = /\x1b\[[\d;:]*[mK]/g;
/** What a copy from a terminal or a page can put in front of a line without showing it. */
const UNSEEN = new RegExp(`${COLOUR.source}|\\u200b|\\ufeff`, "y");
const HIDDEN_BOX = /^[ \t]*(?:[-*+]|\d+[.)])[ \t]*\[.\]|^#+ Task \d+:/m;

/** Cuts Markdown into lines. A list is read twice an iteration, which a full parser is far too slow for. */
export function scanLines(file: string, source: string): Line[] {
  // Text pasted from a page has no-break spaces. The offsets stay the same.
  const text = source.replaceAll("\u00a0", " ");
  const lines: Line[] = [];
  const newline = text.includes("\n") ? "\n" : "\r";
  let block: { line: Line; closer: string; code: string[] } | null = null;
  for (let next = 0, number = 1; next < text.length; number++) {
    const found = text.indexOf(newline, next);
    const lineStart = next;
    let end = found < 0 ? text.length : found;
    next = end + 1;
    if (end > lineStart && text[end - 1] === "\r") end--;
    const { start, indent } = skipIndent(text, lineStart, end);
    const written = text.slice(start, end);
    const content = (written.includes("\x1b") ? written.replace(COLOUR, "") : written).trimEnd();
    if (block) {
      const { line, closer, code } = block;
      line.end = end;
      if (line.kind === "comment" ? content.includes(closer) : closesFence(content, closer)) {
        if (line.kind === "fence") line.text = code.join("\n");
        block = null;
      } else code.push(" ".repeat(Math.max(0, indent - line.indent)) + content);
    } else if (content !== "") {
      const line: Line = { kind: "text", number, indent, text: content, start, end };
      lines.push(line);
      const fence = FENCE.exec(content)?.[1];
      if (fence) {
        line.kind = "fence";
        block = { line, closer: fence, code: [] };
      } else if (content.startsWith("<!--")) {
        line.kind = "comment";
        if (!content.includes("-->", 2)) block = { line, closer: "-->", code: [] };
      } else if (content.startsWith("<<<<<<< ")) {
        throw listError(file, number, "a merge conflict starts here.", "Resolve it: both sides would count as tasks.");
      }
    }
  }
  if (block && HIDDEN_BOX.test(text.slice(block.line.start))) {
    const problem = `this ${block.line.kind === "fence" ? "code fence" : "comment"} is never closed, and hides the tasks below it.`;
    throw listError(file, block.line.number, problem, `Close it with ${block.closer}.`);
  }
  return lines;
}

function skipIndent(text: string, lineStart: number, end: number): { start: number; indent: number } {
  let start = lineStart;
  let indent = 0;
  while (start < end) {
    UNSEEN.lastIndex = start;
    if (isSpace(text.charCodeAt(start))) indent += text[start++] === "\t" ? 4 - (indent % 4) : 1;
    else if (UNSEEN.test(text)) start = UNSEEN.lastIndex;
    else break;
  }
  return { start, indent };
}

/** Text typed with a CJK keyboard is indented with ideographic spaces. */
function isSpace(code: number): boolean {
  return code === 32 || code === 9 || code === 0x3000;
}

function closesFence(content: string, opener: string): boolean {
  return content.startsWith(opener) && /^(?:`+|~+)$/.test(content);
}
