import { clip, plainText } from "@ralph/core/system/text";

const INPUT_CHARACTERS = 1500;
const INPUT_VALUE_CHARACTERS = 500;
const DEEPEST_INPUT = 5;
/** What a value costs besides its text, so that a flood of empty ones is bounded too. */
const VALUE_OVERHEAD = 8;

/** Plain text, in which each state of a progress bar has a line of its own. */
export const readable = (text: string): string => plainText(text.includes("\r") ? text.replace(/\r+\n?/g, "\n") : text);

/** In ASCII: one wider character would double the size of the text, and the time to send it. */
export const leftOut = (characters: number): string => `[${characters} characters left out]`;

/** Plain text of about `length` characters at most. The middle goes, since a command's verdict is at the end. */
export function shortenText(text: string, length: number): string {
  if (text.length <= length) return readable(text);
  const head = text.slice(0, length / 2).replace(/[\ud800-\udbff]$/, "");
  const tail = text.slice(-length / 2).replace(/^[\udc00-\udfff]/, "");
  return `${readable(head)}\n${leftOut(text.length - head.length - tail.length)}\n${readable(tail)}`;
}

/** A copy of a tool's input with the same shape, as far as its share of an event allows. */
export function shortenInput(input: unknown, whole: boolean): unknown {
  let budget = whole ? Infinity : INPUT_CHARACTERS;

  function copy(value: unknown, depth: number): unknown {
    budget -= VALUE_OVERHEAD;
    if (typeof value === "string") {
      const text = readable(whole ? value : clip(value, Math.max(40, Math.min(budget, INPUT_VALUE_CHARACTERS))));
      budget -= text.length;
      return text;
    }
    if (typeof value !== "object" || value === null) return value;
    if (depth === DEEPEST_INPUT) return "…";
    const kept: [string, unknown][] = [];
    for (const key in value) {
      const name = clip(key, 100);
      budget -= name.length;
      kept.push(budget > 0 ? [name, copy((value as Record<string, unknown>)[key], depth + 1)] : ["…", "…"]);
      if (kept.at(-1)?.[0] === "…") break;
    }
    return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
  }

  return copy(input ?? {}, 0);
}
