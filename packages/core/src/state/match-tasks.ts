import type { TaskListFormat } from "../task-list/task.ts";

interface Named {
  id: string;
  title: string;
}

/** Past this many pairs, looking for similar titles would take too long. */
const MOST_COMPARISONS = 250_000;

/**
 * Which task of a changed list is which of the old one. JSON and YAML have ids of their own. Markdown's
 * are positions, so there a task is known by its title, or else as a rewording of one that is gone.
 */
export function matchTasks<Old extends Named, New extends Named>(
  before: readonly Old[],
  after: readonly New[],
  format: TaskListFormat,
): Map<Old, New> {
  const pairs = new Map<Old, New>();
  const unpaired = new Set(after);
  const pair = (old: Old, task: New): void => {
    pairs.set(old, task);
    unpaired.delete(task);
  };
  function pairBy(keyOf: (task: Named) => string, among: readonly Old[] = before): void {
    const waiting = new Map<string, New[]>();
    for (const task of unpaired) waiting.set(keyOf(task), [...(waiting.get(keyOf(task)) ?? []), task]);
    for (const old of among) {
      const task = pairs.has(old) ? undefined : waiting.get(keyOf(old))?.shift();
      if (task) pair(old, task);
    }
  }

  for (const [index, old] of before.entries()) {
    const task = after[index];
    if (task?.id !== old.id || task.title !== old.title) break;
    pair(old, task);
  }
  if (pairs.size === before.length) return pairs;

  pairBy((task) => `${task.id}\n${task.title}`, format === "markdown" ? [] : before);
  pairBy((task) => task.title);
  pairBy((task) => task.id, format === "markdown" ? before.filter((old) => old.title === "") : before);
  if (format !== "markdown") return pairs;

  const gone = before.filter((old) => !pairs.has(old));
  if (gone.length * unpaired.size > MOST_COMPARISONS) return pairs;
  const candidates = gone.flatMap((old) =>
    [...unpaired].map((task) => ({ old, task, score: likeness(old.title, task.title) })),
  );
  for (const { old, task, score } of candidates.sort((a, b) => b.score - a.score)) {
    if (score > 0.5 && !pairs.has(old) && unpaired.has(task)) pair(old, task);
  }
  return pairs;
}

/** Pairs what `matchTasks` left over where a new task stands in the very place of an old one. */
export function matchByPlace<Old, New>(before: readonly Old[], after: readonly New[], pairs: Map<Old, New>): void {
  const taken = new Set(pairs.values());
  const places = new Map(after.map((task, index) => [task, index]));
  let place = 0;
  for (const old of before) {
    const candidate = after[place];
    if (!pairs.has(old) && candidate && !taken.has(candidate)) {
      pairs.set(old, candidate);
      taken.add(candidate);
    }
    const match = pairs.get(old);
    if (match) place = (places.get(match) ?? place) + 1;
  }
}

const wordsOf = (title: string): Set<string> => new Set(title.toLowerCase().match(/[\p{L}\p{N}]+/gu));

/** The share of the shorter title's words that the longer one has too, less a little for its extra words. */
function likeness(first: string, second: string): number {
  const [a, b] = [wordsOf(first), wordsOf(second)];
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared === 0 ? 0 : (shared / Math.min(a.size, b.size) + shared / Math.max(a.size, b.size)) / 2;
}
