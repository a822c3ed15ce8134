import type { Entry } from "@ralph/core/state/entries";
import type { Ledger } from "@ralph/core/state/ledger";
import { count, oneLine } from "@ralph/core/system/text";
import { type Emit, warn } from "../events.ts";
import type { Ending } from "../exec/lifetime.ts";
import { remark } from "../tasks/remarks.ts";

const RETRY_AFTER_MS = 5 * 60_000;
/** One cause may skip every task, and must not crowd out the other notes of the run. */
const MOST_REMARKS = 3;

/** Tasks that could not begin, as after a failed `before_task` hook. They stay open, and this run passes them over. */
export class SkippedTasks {
  readonly #ledger: Ledger;
  /** By the task's key. */
  readonly #skips = new Map<string, { text: string; atMs: number }>();

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  has(key: string): boolean {
    return this.#skips.has(key);
  }

  async add({ task, record }: Entry, reason: string, emit: Emit): Promise<void> {
    const text = `Skipped task ${oneLine(task.id, 40)}, with no attempt used: ${reason}`;
    this.#skips.set(record.key, { text, atMs: Date.now() });
    if (this.#skips.size > MOST_REMARKS) warn(emit, text);
    else await remark({ ledger: this.#ledger, emit }, text);
  }

  /** For a run that stays up, and so has no next run to try them again. */
  forgetOld(nowMs: number): void {
    for (const [key, { atMs }] of this.#skips) if (nowMs - atMs >= RETRY_AFTER_MS) this.#skips.delete(key);
  }

  /** Null where none of them is still open. */
  ending(hint: string): Ending | null {
    const [first, ...others] = this.#ledger
      .read()
      .entries.flatMap(({ task, record }) => (task.status === "open" && this.#skips.get(record.key)) || []);
    if (!first) return null;
    const more = others.length > 0 ? ` (and ${count(others.length, "more task")})` : "";
    return { reason: "skipped", message: first.text + more, hint };
  }
}
