import { endOfObject, parseJson } from "@ralph/core/system/fields";
import { type Fields, isFields } from "./fields.ts";

const LONGEST_LINE = 1024 * 1024;
/** How many times over a line may be scanned. */
const EFFORT = 16;

export function parseRecord(line: string): Fields | undefined {
  // A failed parse is slow, and most lines that are not JSON show it at once.
  if (line[0] !== "{" && line.trimStart()[0] !== "{") return undefined;
  const value = parseJson(line);
  return isFields(value) ? value : undefined;
}

/**
 * Recovers events from lines where one was written inside another. The inner event's newline
 * usually comes with it, so the outer one's second half is the next line that does not parse.
 */
export class TangledLines {
  private firstHalf = "";
  private readonly isEvent: (record: Fields) => boolean;

  constructor(isEvent: (record: Fields) => boolean) {
    this.isEvent = isEvent;
  }

  /** The events in a line that is not JSON, and as strings its parts that are not events. */
  untangle(line: string): (Fields | string)[] {
    if (line.length > LONGEST_LINE) return [line];
    const fixed = this.firstHalf && parseRecord(this.firstHalf + line);
    this.firstHalf = "";
    if (fixed) return [fixed];

    let effort = EFFORT * line.length;
    for (let start = line.indexOf('{"'); start >= 0 && effort > 0; start = line.indexOf('{"', start + 1)) {
      const end = endOfObject(line, start);
      effort -= end - start + 64;
      const inner = parseRecord(line.slice(start, end));
      const parts = inner && this.isEvent(inner) && this.partsAround(inner, line.slice(0, start), line.slice(end));
      if (parts) return parts;
    }
    return [line];
  }

  private partsAround(inner: Fields, before: string, after: string): (Fields | string)[] | undefined {
    const outer = parseRecord(before + after);
    if (outer) return after.trim() ? [inner, outer] : [outer, inner];
    if (!before.startsWith("{")) return [before, inner, after];
    // Otherwise it is only a value inside a line that was cut short, such as a tool's input.
    if (after.trim()) return undefined;
    this.firstHalf = before;
    return [inner];
  }
}
