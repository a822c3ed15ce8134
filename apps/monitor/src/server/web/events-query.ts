import { SNAPSHOT_SIZE } from "../../lib/protocol.ts";
import { LONGEST_SEARCH } from "../../lib/query.ts";
import { CATEGORY_NAMES } from "../../lib/row-kinds.ts";
import { readCursor } from "../feed/place.ts";
import type { Walk } from "../history/log-walk.ts";

const MOST_ROWS = 1000;
const CURSORS = ["before", "after", "at"] as const;

export interface EventsQuery extends Omit<Walk, "signal"> {
  search: string;
  limit: number;
}

/** What the address of an events route asks for; or, as a text, what is wrong with it. */
export function readEventsQuery(query: URLSearchParams): EventsQuery | string {
  const search = query.get("q") ?? "";
  if (search.length > LONGEST_SEARCH) return `"q" has ${search.length} characters, and may have ${LONGEST_SEARCH}.`;
  const limit = query.get("limit") ?? `${SNAPSHOT_SIZE}`;
  if (!/^[1-9]\d*$/.test(limit) || Number(limit) > MOST_ROWS)
    return `"limit" must be a whole number from 1 to ${MOST_ROWS}.`;
  const only = query.get("only") ?? "All";
  const category = CATEGORY_NAMES.find((name) => name.toLowerCase() === only.toLowerCase());
  if (!category) return `"only" must be one of ${CATEGORY_NAMES.join(", ").toLowerCase()}.`;

  const [name, another] = CURSORS.filter((name) => query.has(name));
  if (another) return `"${name}" and "${another}" cannot be used together.`;
  const cursor = name && query.get(name);
  const from = cursor ? readCursor(cursor) : null;
  if (name && !from && !(name === "after" && cursor === "start")) return `"${name}" must be the "cursor" of an event.`;
  const isInclusive = name === "at";
  return {
    search,
    category,
    from,
    isInclusive,
    limit: isInclusive ? 1 : Number(limit),
    direction: name === "after" ? 1 : -1,
  };
}
