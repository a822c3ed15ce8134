import { inform } from "../../events.ts";
import { quoteTitles } from "../../tasks/edits-in-words.ts";
import { findEntry } from "../../tasks/entries.ts";
import type { Workplace } from "../../workplace/workplace.ts";

const LOOK_EVERY_MS = 250;

/** Runs an iteration that ends early if its task stops being open, as when its issue is closed. */
export async function untilWithdrawn<T>(
  place: Workplace,
  key: string,
  iterate: (place: Workplace) => Promise<T>,
): Promise<T> {
  const withdrawal = new AbortController();
  const timer = setInterval(() => {
    try {
      if (findEntry(place.ledger, key)?.task.status !== "open") withdrawal.abort();
    } catch {
      // The iteration's own next reading says what is wrong.
    }
  }, LOOK_EVERY_MS);
  const launcher = { ...place.launcher, signal: AbortSignal.any([place.launcher.signal, withdrawal.signal]) };
  const result = await iterate(
    Object.defineProperty({ ...place, launcher }, "taskFile", { get: () => place.taskFile }),
  ).finally(() => clearInterval(timer));
  await setAsideIfWithdrawn(place, key);
  return result;
}

/** Moves the lane's work to a branch, so that it does not pass to the next task. */
export async function setAsideIfWithdrawn(place: Workplace, key: string): Promise<void> {
  const { work } = place.lane;
  const task = findEntry(place.ledger, key)?.task;
  if (work?.key !== key || task?.status === "open") return;
  const reason = task?.blockedReason ?? "it was closed";
  inform(place.emit, `Stopped work on ${quoteTitles([work])}: ${reason}.`);
  await place.setAside(work, task?.status === "blocked" ? { reason, output: "" } : null);
}
