import type { Ledger } from "@ralph/core/state/ledger";
import type { Emit } from "../events.ts";
import { warn } from "../events.ts";

const MOST_NOTES = 20;

/** A warning that the run's summary and the report repeat, since nobody reads a whole night's output. */
export async function remark({ ledger, emit }: { ledger: Ledger; emit: Emit }, text: string): Promise<void> {
  if (ledger.read().state.last_run?.notes?.includes(text)) return;
  warn(emit, text);
  await ledger.update(({ state: { last_run } }) => {
    if (last_run) last_run.notes = [...(last_run.notes ?? []), text].slice(-MOST_NOTES);
  });
}
