import type { AgentEvent, ToolCall, ToolResult } from "@ralph/agents/events";
import { commitsMade } from "@ralph/agents/tools/call-effects";
import type { Draft, Place } from "./place.ts";
import { type Caller, callRow, pairedRow, unmatchedRow } from "./rows.ts";
import { ShortList } from "./short-list.ts";

const MOST_CALLS = 1000;
const MOST_EARLY_RESULTS = 20;
/** Past this many open calls, their inputs are left to the parser, which bounds their size. */
const MOST_KEPT_INPUTS = 8;

interface OpenCall {
  place: Place;
  nested: boolean | undefined;
  caller: Caller;
  call: ToolCall;
}

/** Joins each result to its call's row, whichever comes first and however long it takes. */
export class Pairing {
  readonly #calls = new ShortList<OpenCall>(MOST_CALLS);
  readonly #earlyResults = new ShortList<{ place: Place; result: ToolResult }>(MOST_EARLY_RESULTS);

  get openCallIds(): string[] {
    return this.#calls.values.map(({ call }) => call.id);
  }

  /** The agent is gone, so its open calls will get no result. The next may use their ids again. */
  abandon(): Draft[] {
    const open = this.#calls.values;
    this.#calls.clear();
    this.#earlyResults.clear();
    return open.map(({ place, nested, caller, call }) => ({
      ...{ place, nested, failed: false },
      make: (whole) => ({ ...callRow(call, caller, whole), abandoned: true }),
    }));
  }

  call({ call, nested }: AgentEvent & { type: "tool_call" }, place: Place, caller: Caller): Draft {
    const early = this.#earlyResults.take(call.id);
    if (!early) {
      const kept = this.#calls.size < MOST_KEPT_INPUTS ? call : { ...call, input: {} };
      this.#calls.add(call.id, { place, nested, caller, call: kept });
      return { place, nested, failed: false, make: (whole) => callRow(call, caller, whole) };
    }
    const result = { ...early.result, commits: commitsMade(call, early.result.output) };
    // Its failure was counted when the result came.
    return { place: early.place, nested, failed: false, make: (whole) => pairedRow(call, caller, result, null, whole) };
  }

  result(event: AgentEvent & { type: "tool_result" }, place: Place): Draft {
    const { result, nested } = event;
    const { failed } = result;
    const open = this.#calls.take(result.id);
    if (!open) {
      this.#earlyResults.add(result.id, { place, result });
      return { place, nested, failed, strayId: result.id, make: (whole) => unmatchedRow(result, whole) };
    }
    const { call = open.call } = event;
    const { arrivedAt } = open.place;
    const durationMs = event.durationMs ?? (arrivedAt && place.arrivedAt ? place.arrivedAt - arrivedAt || null : null);
    return {
      place: open.place,
      nested,
      failed,
      make: (whole) => pairedRow(call, open.caller, result, durationMs, whole),
    };
  }
}
