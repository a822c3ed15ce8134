import { setTimeout as sleep } from "node:timers/promises";
import { Unavailable } from "@ralph/forge/errors";
import type { Emit } from "../../events.ts";
import { warn } from "../../events.ts";

const RETRY_MS = 2000;

export type Insist = <T>(action: () => Promise<T>) => Promise<T>;

/** Repeats a call until the server or the remote answers it, also after a stop. Throws once `giveUp` says so. */
export function insisting(emit: Emit, giveUp: () => boolean): Insist {
  return async (action) => {
    for (let tries = 1; ; tries++) {
      try {
        return await action();
      } catch (error) {
        if (!(error instanceof Unavailable) || giveUp()) throw error;
        if (tries === 2) warn(emit, `Ralph will try again: ${error.message}`);
        await sleep(RETRY_MS);
      }
    }
  };
}
