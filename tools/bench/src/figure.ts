/** One measurement, beside a baseline from the same run. */
export interface Figure {
  name: string;
  value: number;
  unit: string;
  baseline: { name: string; value: number };
  /** The target: a ratio to the baseline, a distance from it, or a bound on the value itself. */
  target: { maxRatio: number } | { minRatio: number } | { maxAbove: number } | { max: number } | { min: number };
}

/** What each file in `suites/` exports as `suite`. */
export type Suite = () => AsyncIterable<Figure>;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** Median milliseconds of each action. They take turns, so that a busy moment hits all alike. */
export async function timeInTurns<Name extends string>(
  rounds: number,
  actions: Record<Name, () => unknown>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => unknown>(actions).map(([name, act]) => ({ name, act, times: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { act, times } of entries) {
      const start = performance.now();
      await act();
      times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}
