import { setImmediate as turn } from "node:timers/promises";
import { createMatcher } from "../../lib/query.ts";
import type { Category } from "../../lib/row-kinds.ts";
import type { LogFeed } from "../feed/log-feed.ts";
import type { Draft, Position } from "../feed/place.ts";
import type { Files } from "../follow/link.ts";
import { BLOCK_BYTES } from "./blocks.ts";
import { indexOfPart, openParts, type Part } from "./log-parts.ts";
import { Sieve } from "./sieve.ts";
import { rowsOfSpan } from "./span-rows.ts";
import { type Span, spansFrom, spansUpTo } from "./spans.ts";

export interface Walk {
  /** 1 goes from old to new. */
  direction: 1 | -1;
  /** The row to go on from. Null starts at the far end. */
  from: Position | null;
  /** That row itself is wanted too. */
  isInclusive: boolean;
  category: Category;
  signal: AbortSignal;
}

/** A row; or how far the walk has come without one; or that the log's older lines are no longer there. */
export type Step = { timestamp: number; draft?: Draft; isCut?: true };

type Spot = Pick<Position, "head" | "offset">;

/** The live feed's last line, so that what comes live follows on. While it is still catching up, the file's end. */
function newestSpot({ heads, lastOffset, listed, clock }: LogFeed): Spot | null {
  const head = heads.all.at(-1);
  const isCatchingUp =
    !clock.isLive && (listed.size - lastOffset > BLOCK_BYTES || heads.all.length <= listed.rotated.length);
  return head && !isCatchingUp ? { head, offset: lastOffset } : null;
}

/** Where to begin: at the cursor in its own log, and in any other a little beyond its time. */
function spotFor(log: LogFeed, { from, direction }: Walk): Spot | null {
  const { key, marks } = log;
  if (from?.log === key) return from;
  if (!from) return direction < 0 ? newestSpot(log) : null;
  if (direction > 0) return marks.findLast(({ timestamp }) => timestamp < from.timestamp) ?? null;
  // The first mark's time may be a mere guess, where the log begins with lines that have none.
  return (
    marks[
      Math.max(
        0,
        marks.findLastIndex(({ timestamp }) => timestamp <= from.timestamp),
      ) + 1
    ] ?? newestSpot(log)
  );
}

/** Positive where `place` comes after the cursor. Rows of different logs go by time. */
function compare(place: Position, from: Position, isSameFile: boolean): number | null {
  if (place.log !== from.log) return place.timestamp - from.timestamp || (place.log < from.log ? -1 : 1);
  return isSameFile ? place.offset - from.offset || place.index - from.index : null;
}

async function* spansOf(parts: readonly Part[], spot: Spot | null, direction: 1 | -1): AsyncGenerator<[number, Span]> {
  const found = spot ? indexOfPart(parts, spot.head) : -1;
  // A file that is gone was older than all that are left.
  const first = found >= 0 ? found : direction > 0 ? 0 : spot ? -1 : parts.length - 1;
  for (let index = first, part = parts[index]; part; index += direction, part = parts[index]) {
    const offset = spot && index === found ? spot.offset : null;
    const spans =
      direction > 0 ? spansFrom(part.blocks, offset ?? 0, true) : spansUpTo(part.blocks, offset ?? part.lastOffset);
    for await (const span of spans) yield [index, span];
  }
}

/** One log's rows that hold `terms`, read from its files. */
export function walkLog(files: Files, log: LogFeed, terms: readonly string[], walk: Walk): AsyncGenerator<Step> {
  // Settled now, though the log's turn may come later.
  return walkFrom(spotFor(log, walk), { files, log, terms }, walk);
}

async function* walkFrom(
  spot: Spot | null,
  { files, log, terms }: { files: Files; log: LogFeed; terms: readonly string[] },
  walk: Walk,
): AsyncGenerator<Step> {
  const { direction, from, signal } = walk;
  const matches = createMatcher(walk.category, terms);
  const isAll = walk.category === "All" && terms.length === 0;
  const sieve = direction < 0 ? Sieve.for(terms, walk.category) : null;
  const parts = await openParts(
    files,
    log,
    spot ?? (direction > 0 ? { head: log.heads.all[0] ?? "", offset: 0 } : null),
  );
  const cursorsPart = from ? indexOfPart(parts, from.head) : -1;
  let isPastCursor = from === null;
  try {
    for await (const [index, span] of spansOf(parts, spot, direction)) {
      signal.throwIfAborted();
      const drafts = await rowsOfSpan(log, parts.slice(index), span, sieve);
      // Live lines are not to wait for a long search.
      await turn();
      for (const draft of direction > 0 ? drafts : drafts.toReversed()) {
        const order = from && !isPastCursor ? compare(draft.place, from, index === cursorsPart) : null;
        isPastCursor = order === null || order * direction > 0 || (order === 0 && walk.isInclusive);
        // Its call lies in an earlier span, and has the row.
        const isShownElsewhere = draft.strayId !== undefined && (index > 0 || span.start > 0);
        if (isPastCursor && !isShownElsewhere && (isAll || matches(draft.make(terms.length > 0))))
          yield { timestamp: draft.place.timestamp, draft };
      }
      const { head } = parts[index] as Part;
      const reached = log.marks.find((mark) => mark.head === head && mark.offset >= span.start);
      if (reached && !isAll) yield { timestamp: reached.timestamp };
      await turn();
    }
    const hasLostFiles = log.heads.all.length > parts.length || parts[0]?.isContinued || log.isGone;
    if (hasLostFiles && direction < 0) yield { timestamp: Infinity, isCut: true };
  } finally {
    for (const { blocks } of parts) void blocks.close();
  }
}
