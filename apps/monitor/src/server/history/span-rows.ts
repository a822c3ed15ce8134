import { createLineSplitter } from "@ralph/core/system/lines";
import { isTime } from "../feed/line-clock.ts";
import { LineRows, type RowClock } from "../feed/line-rows.ts";
import type { LogFeed } from "../feed/log-feed.ts";
import type { Draft, Place } from "../feed/place.ts";
import { LONGEST_LINE_BYTES } from "../follow/cursor.ts";
import type { Part } from "./log-parts.ts";
import type { Sieve } from "./sieve.ts";
import { linesWhere, type Span, spansFrom } from "./spans.ts";

/** A call's result is looked for no further on than this. */
const FARTHEST_RESULT_BYTES = 32 * 2 ** 20;
const NEXT_AGENT = ['"type":"agent_started"', '"type":"run_ended"', '"type":"thread.started"'];

/** A line with no time of its own gets that of the one before, or at first what the live feed noted nearby. */
function clockFor(log: LogFeed, head: string, offset: number): RowClock {
  const mark = log.marks.findLast((mark) => mark.head === head && mark.offset <= offset);
  const clock = {
    now: mark && mark !== log.marks[0] ? mark.timestamp : Math.min(log.earliestTimestamp, Date.now()),
    isLive: false,
    timeOf(ownTime: number | undefined): number {
      if (isTime(ownTime)) clock.now = ownTime + log.clock.offsetMs;
      return clock.now;
    },
  };
  return clock;
}

/** The rows whose lines lie in a span of `parts[0]`, oldest first. The other parts are the log's later files. */
export async function rowsOfSpan(
  log: LogFeed,
  parts: readonly Part[],
  span: Span,
  sieve: Sieve | null,
): Promise<Draft[]> {
  const { head } = parts[0] as Part;
  const drafts = new Map<Place, Draft>();
  let isPastSpan = false;
  const rows = new LineRows(log, clockFor(log, head, span.start), {
    draft(draft) {
      if (!isPastSpan || drafts.has(draft.place)) drafts.set(draft.place, draft);
    },
  });
  rows.head = head;
  rows.reader.takeAfter(log.reader);

  const sieved = sieve?.linesOf(span);
  if (sieved) for (const [text, offset] of sieved) rows.line(text, false, offset);
  else {
    const lines = createLineSplitter(LONGEST_LINE_BYTES, (text, cut, offset) =>
      rows.line(text, cut, span.start + offset),
    );
    lines.push(span.bytes);
    // A last line that is still being written is left for the live feed.
    const isWhole = span.bytes.at(-1) === 0x7d || parts.length > 1 || span.end - span.start > LONGEST_LINE_BYTES;
    if (isWhole) lines.end();
  }
  isPastSpan = true;
  await findResults(rows, parts, span.end);
  for (const { strayId } of drafts.values()) if (strayId !== undefined) sieve?.noteStray(strayId, span);
  return [...drafts.values()];
}

/** Reads on for the results of the calls that are still open. */
async function findResults(rows: LineRows, parts: readonly Part[], offset: number): Promise<void> {
  let readBytes = 0;
  for (const [index, { blocks }] of parts.entries()) {
    if (rows.pairing.openCallIds.length === 0) return;
    for await (const span of spansFrom(blocks, index === 0 ? offset : 0, false)) {
      for (const id of rows.pairing.openCallIds.filter(Boolean)) {
        for (const [text, offset] of linesWhere(span, (from) => span.bytes.indexOf(JSON.stringify(id), from))) {
          rows.line(text, false, offset);
          if (!rows.pairing.openCallIds.includes(id)) break;
        }
      }
      readBytes += span.bytes.length;
      if (rows.pairing.openCallIds.length === 0 || readBytes > FARTHEST_RESULT_BYTES) return;
      // A file that follows a rotation begins by naming the agent again.
      const isPreamble = index > 0 && span.start === 0;
      if (!isPreamble && NEXT_AGENT.some((sign) => span.bytes.includes(sign))) return rows.abandonCalls();
    }
  }
}
