/** Offsets into a text; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export function splice(text: string, { start, end }: Span, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

export function insertAt(text: string, offset: number, addition: string): string {
  return splice(text, { start: offset, end: offset }, addition);
}

/** The line end that the text uses. */
export function lineEnding(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? "\n";
}

/** The 1-based line that holds `offset`. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

export function startOfLine(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== "\n" && text[start - 1] !== "\r") start--;
  return start;
}

/** Where the line that holds `offset` ends, before its line end. */
export function endOfLine(text: string, offset: number): number {
  const length = text.slice(offset).search(/[\r\n]/);
  return length < 0 ? text.length : offset + length;
}

/** The white space that starts the line that holds `offset`. */
export function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(startOfLine(text, offset)))?.[0] ?? "";
}

/** Puts `lines` below the line that holds `offset`. A text with no last line end still has none. */
export function insertLines(text: string, offset: number, lines: readonly string[]): string {
  const eol = lineEnding(text);
  return insertAt(text, endOfLine(text, offset), lines.map((line) => eol + line).join(""));
}

export function appendLines(text: string, lines: readonly string[]): string {
  const eol = lineEnding(text);
  return text + (text === "" || /[\r\n]$/.test(text) ? "" : eol) + lines.join(eol) + eol;
}

/** Removes every line that `span` touches: the reverse of `insertLines`. */
export function removeLines(text: string, span: Span): string {
  const start = startOfLine(text, span.start);
  const end = endOfLine(text, span.end);
  if (start === 0) return text.slice(end).replace(/^(?:\r\n|\n|\r)/, "");
  return splice(text, { start: start - (text.startsWith("\r\n", start - 2) ? 2 : 1), end }, "");
}

/** The BOM, or "", and what follows it. */
export function splitBom(text: string): [bom: string, body: string] {
  return text.startsWith("\ufeff") ? ["\ufeff", text.slice(1)] : ["", text];
}

/** Puts the same text in place of each of `spans`, which are in the text's order. */
export const spliceAll = (text: string, spans: readonly Span[], replacement: string): string =>
  spans.reduceRight((result, span) => splice(result, span, replacement), text);
