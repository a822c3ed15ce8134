import type { AgentEvent, ToolCall, ToolResult } from "@ralph/agents/events";
import { commitsMade, impliedDiff } from "@ralph/agents/tools/call-effects";
import { type Caller, callRow, pairedRow, type Row, unmatchedRow } from "./rows.ts";
import { ShortList } from "./short-list.ts";

/** A row's place in a feed, and the means to make it. Most rows of a long backlog leave the ring unmade. */
export interface Draft {
  place: Place;
  nested: boolean | undefined;
  failed: boolean;
  make(): Row;
}

/** Where and when a line was read. */
export interface Place {
  id: string;
  timestamp: number;
  /** Null for a line that was not seen as it was written. */
  arrivedAt: number | null;
  /** Set by the ring, so that a later draft for this place replaces the row. */
  row: number | null;
  worker: number | undefined;
}

const MOST_CALLS = 1000;
const MOST_EARLY_RESULTS = 20;

/** Joins each result to its call's row, whichever comes first and however long it takes. */
export class Pairing {
  readonly #calls = new ShortList<{ place: Place; caller: Caller; name: string; summary: string }>(MOST_CALLS);
  readonly #earlyResults = new ShortList<{ place: Place; result: ToolResult }>(MOST_EARLY_RESULTS);

  /** Some agents number their calls from zero in each session. */
  forget(): void {
    this.#calls.clear();
    this.#earlyResults.clear();
  }

  call({ call, nested }: AgentEvent & { type: "tool_call" }, place: Place, caller: Caller): Draft {
    const early = this.#earlyResults.take(call.id);
    if (!early) {
      this.#calls.add(call.id, { place, caller, name: call.name, summary: call.summary });
      return { place, nested, failed: false, make: () => callRow(call, caller) };
    }
    const { failed, output, diff } = early.result;
    const result = {
      ...early.result,
      diff: diff ?? (failed ? undefined : impliedDiff(call)),
      commits: commitsMade(call, output),
    };
    // Its failure was counted when the result came.
    return { place: early.place, nested, failed: false, make: () => pairedRow(call, caller, result, null) };
  }

  result(event: AgentEvent & { type: "tool_result" }, place: Place): Draft {
    const { result, nested } = event;
    const { failed } = result;
    const pending = this.#calls.take(result.id);
    if (!pending) {
      this.#earlyResults.add(result.id, { place, result });
      return { place, nested, failed, make: () => unmatchedRow(result) };
    }
    // The parser lets go of very large inputs.
    const call: ToolCall = event.call ?? { id: result.id, name: pending.name, summary: pending.summary, input: {} };
    const { arrivedAt } = pending.place;
    const durationMs = event.durationMs ?? (arrivedAt && place.arrivedAt ? place.arrivedAt - arrivedAt || null : null);
    return { place: pending.place, nested, failed, make: () => pairedRow(call, pending.caller, result, durationMs) };
  }
}
