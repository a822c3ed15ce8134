import { Unavailable } from "@ralph/forge/errors";
import type { RunControl } from "../../exec/control.ts";

const LONGEST_BACKOFF_MS = 5 * 60_000;

export interface Patience {
  control: RunControl;
  /** The first wait in an outage. It doubles each time. */
  backoffMs: number;
  /** For how long an outage is waited out. A rate limit always is. */
  outageMs: number;
  giveUp(): boolean;
  whileWaiting?(wait: () => Promise<void>): Promise<void>;
  onWait(trouble: Unavailable, untilMs: number): void;
}

/** Starts `action` again until the other side answers. Throws the last trouble where it gives up. */
export async function patiently<T>(patience: Patience, action: () => Promise<T>): Promise<T> {
  const { control, backoffMs, outageMs, giveUp, onWait, whileWaiting = (wait) => wait() } = patience;
  for (let waitedMs = 0; ; ) {
    try {
      return await action();
    } catch (error) {
      if (!(error instanceof Unavailable) || control.stopReason || giveUp()) throw error;
      if (error.untilMs === null && waitedMs >= outageMs) throw error;
      const waitMs = Math.min(waitedMs + backoffMs, LONGEST_BACKOFF_MS);
      if (error.untilMs === null) waitedMs += waitMs;
      const untilMs = error.untilMs ?? Date.now() + waitMs;
      onWait(error, untilMs);
      await whileWaiting(() => control.sleepUntil(untilMs, () => control.stopReason !== null || giveUp()));
      if (control.stopReason || giveUp()) throw error;
    }
  }
}

export const waitingEvent = ({ untilMs: limit, message }: Unavailable, untilMs: number) =>
  ({ type: "waiting", cause: limit === null ? "outage" : "rate_limit", untilMs, detail: message }) as const;
