import type { Entry } from "@ralph/core/state/entries";

/** The model for a task's next iteration: one rung above `start` for each failed attempt. One that is no rung stays. */
export function climb(ladder: readonly string[], start: string | undefined, { record }: Entry): string | undefined {
  const rung = start === undefined ? 0 : ladder.indexOf(start);
  // A task that the final check has sent back has all of its attempts again, but has failed once.
  const failures = record.attempts + (record.broke ? 1 : 0);
  return rung < 0 ? start : ladder[Math.min(rung + failures, ladder.length - 1)];
}
