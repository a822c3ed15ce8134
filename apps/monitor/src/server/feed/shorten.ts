import { clip, plainText } from "@ralph/core/system/text";

const INPUT_CHARACTERS = 1500;
const INPUT_VALUE_CHARACTERS = 500;
const DEEPEST_INPUT = 5;
/** What a value costs besides its text, so that a flood of empty ones is bounded too. */
const VALUE_OVERHEAD = 8;

/** Plain text of about `length` characters at most. The middle goes, since a command's verdict is at the end. */
export function shortenText(text: string, length: number): string {
  if (text.length <= length) return plainText(text);
  const head = text.slice(0, length / 2).replace(/[\ud800-\udbff]$/, "");
  const tail = text.slice(-length / 2).replace(/^[\udc00-\udfff]/, "");
  const leftOut = text.length - head.length - tail.length;
  // In ASCII: one wider character would double the size of the text, and the time to send it.
  return `${plainText(head)}\n[${leftOut} characters left out]\n${plainText(tail)}`;
}

/** A copy of a tool's input with the same shape, as far as its share of an event allows. */
export function shortenInput(input: unknown): unknown {
  let budget = INPUT_CHARACTERS;

  function copy(value: unknown, depth: number): unknown {
    budget -= VALUE_OVERHEAD;
    if (typeof value === "string") {
      const text = clip(value, Math.max(40, Math.min(budget, INPUT_VALUE_CHARACTERS)));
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
