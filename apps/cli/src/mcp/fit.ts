import { isFields } from "@ralph/core/system/fields";
import { clip } from "@ralph/core/system/text";

/** A result stays in the assistant's context, and Claude Code warns of one above 10,000 tokens. */
const LARGEST_RESULT_BYTES = 30_000;

/** The longest list and text that each try keeps. */
const LIMITS: [items: number, characters: number][] = [
  [Infinity, Infinity],
  [Infinity, 4000],
  [100, 2000],
  [50, 1000],
  [20, 1000],
  [10, 500],
  [3, 300],
  [1, 100],
];

/** The result as JSON of a bounded size. Lists lose their last items and texts their ends; `cut` says which. */
export function fitResult(result: object): string {
  let json = "";
  for (const [items, characters] of LIMITS) {
    const cut = new Set<string>();
    const shorten = (value: unknown, name: string): unknown => {
      if (typeof value === "string") {
        if (value.length > characters) cut.add(`${name}: only the first ${characters} characters`);
        return clip(value, characters);
      }
      if (Array.isArray(value)) {
        if (value.length > items) cut.add(`${name}: only the first ${items}`);
        return value.slice(0, items).map((item) => shorten(item, name));
      }
      if (!isFields(value)) return value;
      return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, shorten(field, key)]));
    };
    const shortened = shorten(result, "") as object;
    json = JSON.stringify(cut.size > 0 ? { ...shortened, cut: [...cut] } : shortened);
    if (Buffer.byteLength(json) <= LARGEST_RESULT_BYTES) break;
  }
  return json;
}
