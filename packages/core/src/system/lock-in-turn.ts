import { withLock } from "./lock.ts";

const lastInLine = new Map<string, Promise<unknown>>();

/** Waits for a lock for as long as it takes. This process's workers get it in the order in which they asked. */
export function withLockInTurn<T>(file: string, action: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const ahead = lastInLine.get(file) ?? Promise.resolve();
  const turn = ahead.then(() => withLock(file, action, { waitMs: Infinity, signal }));
  lastInLine.set(
    file,
    turn.catch(() => {}),
  );
  return turn;
}
