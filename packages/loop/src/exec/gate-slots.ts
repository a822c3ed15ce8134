import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Release, tryLock } from "@ralph/core/system/lock";
import { withLockInTurn } from "@ralph/core/system/lock-in-turn";
import type { ExecContext } from "./executor.ts";

const POLL_MS = 25;

/** Each slot is a lock in `folder`, so that the limit holds among all runs in a project, and a crash frees it. */
export interface GateSlots {
  folder: string;
  count: number;
}

/**
 * Runs `action` once a slot is free. It keeps the slot for all its commands, since one gate may prepare
 * a database for the next. After a stop it waits no longer: the commands then end at once.
 */
export async function withGateSlot<T>(context: ExecContext, action: (context: ExecContext) => Promise<T>): Promise<T> {
  const { gateSlots, ...inSlot } = context;
  const release = gateSlots && (await awaitSlot(gateSlots, context));
  try {
    return await action(inSlot);
  } finally {
    await release?.();
  }
}

async function awaitSlot({ folder, count }: GateSlots, { signal, emit }: ExecContext): Promise<Release | null> {
  async function takeFirstFree(): Promise<Release> {
    for (let slot = 1; ; slot = (slot % count) + 1) {
      const release = await tryLock(join(folder, `gate-slot-${slot}`));
      if (release) return release;
      if (slot === count) await sleep(POLL_MS, undefined, { signal });
    }
  }
  const notice = setTimeout(() => emit({ type: "check_waiting", limit: count }), 20 * POLL_MS);
  try {
    // Only the first in line looks for a slot, so that no worker is passed over.
    return await withLockInTurn(join(folder, "gate-line"), takeFirstFree, signal);
  } catch (error) {
    if (signal.aborted) return null;
    throw error;
  } finally {
    clearTimeout(notice);
  }
}
