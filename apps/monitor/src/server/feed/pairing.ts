import type { AgentEvent, ToolCall, ToolResult } from "@ralph/agents/events";
import { commitsMade, impliedDiff } from "@ralph/agents/tools/call-effects";
import { type Caller, callRow, pairedRow, type Row, unmatchedRow } from "./rows.ts";

/** A row's place in a feed, and the means to make it. Most rows of a long backlog leave the ring unmade. */
export interface Draft {
  id: string;
  timestamp: number;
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
}

const MOST_CALLS = 1000;
const MOST_EARLY_RESULTS = 20;

/** Joins each result to its call's row, whichever comes first and however long it takes. */
export class Pairing {
  readonly #calls = new Map<string, { place: Place; caller: Caller; name: string; summary: string }>();
  readonly #earlyResults = new Map<string, { place: Place; result: ToolResult }>();

  /** Some agents number their calls from zero in each session. */
  forget(): void {
    this.#calls.clear();
    this.#earlyResults.clear();
  }

  call({ call, nested }: AgentEvent & { type: "tool_call" }, place: Place, caller: Caller): Draft {
    const { id, timestamp } = place;
    const early = this.#earlyResults.get(call.id);
    if (!early) {
      remember(this.#calls, call.id, { place, caller, name: call.name, summary: call.summary }, MOST_CALLS);
      return { id, timestamp, nested, failed: false, make: () => callRow(call, caller) };
    }
    this.#earlyResults.delete(call.id);
    const { failed, output, diff } = early.result;
    const result = {
      ...early.result,
      diff: diff ?? (failed ? undefined : impliedDiff(call)),
      commits: commitsMade(call, output),
    };
    // Its failure was counted when the result came.
    return { id: early.place.id, timestamp, nested, failed: false, make: () => pairedRow(call, caller, result, null) };
  }

  result(event: AgentEvent & { type: "tool_result" }, place: Place): Draft {
    const { result, nested } = event;
    const { failed } = result;
    const pending = this.#calls.get(result.id);
    if (!pending) {
      remember(this.#earlyResults, result.id, { place, result }, MOST_EARLY_RESULTS);
      return { id: place.id, timestamp: place.timestamp, nested, failed, make: () => unmatchedRow(result) };
    }
    this.#calls.delete(result.id);
    // The parser lets go of very large inputs.
    const call: ToolCall = event.call ?? { id: result.id, name: pending.name, summary: pending.summary, input: {} };
    const { id, timestamp, arrivedAt } = pending.place;
    const durationMs = event.durationMs ?? (arrivedAt && place.arrivedAt ? place.arrivedAt - arrivedAt || null : null);
    return { id, timestamp, nested, failed, make: () => pairedRow(call, pending.caller, result, durationMs) };
  }
}

function remember<Value>(map: Map<string, Value>, key: string, value: Value, most: number): void {
  map.set(key, value);
  if (map.size > most) map.delete(map.keys().next().value as string);
}
