import type { ToolCall } from "../events.ts";

export interface PendingCall {
  call: ToolCall;
  timeMs: number | undefined;
}

const MOST_CALLS = 1000;
const MOST_CHARACTERS = 2_000_000;
const VALUE_OVERHEAD = 16;
const DEEPEST = 8;

function weigh(value: unknown, depth = 0): number {
  if (typeof value === "string") return VALUE_OVERHEAD + value.length;
  if (typeof value !== "object" || value === null) return VALUE_OVERHEAD;
  if (depth === DEEPEST) return MOST_CHARACTERS / 100;
  let weight = VALUE_OVERHEAD;
  for (const key in value) weight += key.length + weigh((value as Record<string, unknown>)[key], depth + 1);
  return weight;
}

/** Calls that wait for a result. None expires by age, since a tool may take hours; the oldest make room. */
export class PendingCalls {
  private readonly calls = new Map<string, PendingCall & { weight: number }>();
  private weight = 0;

  add(call: ToolCall, timeMs: number | undefined): void {
    this.take(call.id);
    const weight = call.id.length + call.name.length + weigh(call.input);
    this.calls.set(call.id, { call, timeMs, weight });
    this.weight += weight;
    while (this.calls.size > MOST_CALLS || (this.weight > MOST_CHARACTERS && this.calls.size > 1)) {
      this.take(this.calls.keys().next().value as string);
    }
  }

  has(id: string): boolean {
    return this.calls.has(id);
  }

  take(id: string): PendingCall | undefined {
    const pending = this.calls.get(id);
    if (pending) {
      this.calls.delete(id);
      this.weight -= pending.weight;
    }
    return pending;
  }
}
