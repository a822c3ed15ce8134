import { distance } from "fastest-levenshtein";

/** The values of the names that are closest to `typed`, if any is close. */
export function nearest<T>(typed: string, known: readonly [name: string, value: T][]): T[] {
  const word = typed.slice(0, 80).toLowerCase().replaceAll("_", "-");
  const sorted = (text: string): string => [...text].sort().join("");
  const gaps = known.map(([name]) => {
    const gap = distance(word, name);
    const isSwap = gap === 2 && sorted(word) === sorted(name);
    const isPart = word.length >= 3 && (name.startsWith(word) || name.endsWith(`-${word}`));
    return Math.min(gap, isSwap || isPart ? 1 : gap);
  });
  const least = Math.min(...gaps, word.length < 2 ? 0 : word.length < 6 ? 1 : word.length < 12 ? 2 : 3);
  return [...new Set(known.filter((_, index) => gaps[index] === least).map(([, value]) => value))];
}

export function didYouMean(choices: readonly string[]): string | undefined {
  return choices.length > 0 ? `Did you mean ${choices.slice(0, 4).join(" or ")}?` : undefined;
}
