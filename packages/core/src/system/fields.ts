// JSON without a schema, for state files and agents' lines: loading zod would take longer than the work.

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const textOf = (value: unknown): string | null => (typeof value === "string" ? value : null);

export const wholeOf = (value: unknown): number | null =>
  Number.isSafeInteger(value) && (value as number) >= 0 ? (value as number) : null;

/** Undefined where `text` is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The most levels of lists and tables in any file. Deeper values would overflow the stack of whatever walks them. */
export const DEEPEST_NESTING = 64;

export function nestsTooDeep(value: unknown, depth = 0): boolean {
  if (depth > DEEPEST_NESTING) return true;
  return (
    typeof value === "object" && value !== null && Object.values(value).some((item) => nestsTooDeep(item, depth + 1))
  );
}

/** The index after the brace that closes the one at `start`, or else the line's length. */
export function endOfObject(line: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let index = start; index < line.length; index++) {
    const character = line[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === "\\" ? 1 : 0;
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return index + 1;
  }
  return line.length;
}
