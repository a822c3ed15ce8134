import { statSync } from "node:fs";
import type { Problem } from "../errors.ts";
import { readJsonl, readJsonlTail } from "../system/jsonl.ts";
import { orProblem } from "../system/problems.ts";
import { type EventsFile, listEventsFiles } from "./files.ts";
import { eventParser, type ProjectEvent } from "./log.ts";

/** All that are given must match exactly. */
export interface EventFilter {
  topic?: string;
  iteration?: number;
  loopId?: string;
  /** Only this many, the newest of those that match. Older history is then left unread. */
  last?: number;
}

/** The events of all the project's loops, oldest first. It changes no file. */
export function readEvents(
  projectRoot: string,
  filter: EventFilter = {},
): { events: ProjectEvent[]; problems: Problem[] } {
  return readEventsFiles(listEventsFiles(projectRoot), filter);
}

interface Placed {
  event: ProjectEvent;
  ms: number;
  file: string;
}

/** Where a copy has reset the files' times, a loop is still found if it outlived fewer later ones than this. */
const OLDER_FILES_IN_A_ROW = 8;

// The sort is stable, so events of one moment and file stay in the order of their lines.
const byTime = (a: Placed, b: Placed): number => a.ms - b.ms || (a.file < b.file ? -1 : Number(a.file > b.file));

export function readEventsFiles(files: readonly EventsFile[], filter: EventFilter): ReturnType<typeof readEvents> {
  const problems: Problem[] = [];
  const matches = (event: ProjectEvent): boolean =>
    event.topic === (filter.topic ?? event.topic) &&
    event.iteration === (filter.iteration ?? event.iteration) &&
    event.loopId === (filter.loopId ?? event.loopId);
  const placed =
    filter.last === undefined
      ? files.flatMap((file) => readFile(file, problems).filter(({ event }) => matches(event)))
      : newest(files, filter.last, matches, problems);
  return { events: placed.sort(byTime).map(({ event }) => event), problems };
}

/** With `enough`, only the end of the file. */
function readFile(
  file: EventsFile,
  problems: Problem[],
  enough?: (tail: readonly ProjectEvent[]) => boolean,
): Placed[] {
  const { path, name, loopId } = file;
  const parse = eventParser(loopId);
  const contents = orProblem(path, problems, () =>
    enough ? readJsonlTail(path, parse, enough) : readJsonl(path, parse),
  );
  problems.push(...(contents?.problems ?? []));
  // An event whose time cannot be read stays behind the one before it.
  let ms = 0;
  return (contents?.records ?? []).map((event) => {
    ms = Date.parse(event.ts) || ms;
    return { event, ms, file: name };
  });
}

/**
 * Reads files from the newest back, until they hold only older events than those in hand. It does so by
 * time of change, which finds a long loop that outlived later ones, and by name, which survives a copy.
 */
function newest(
  files: readonly EventsFile[],
  amount: number,
  matches: (event: ProjectEvent) => boolean,
  problems: Problem[],
): Placed[] {
  if (amount <= 0) return [];
  let kept: Placed[] = [];
  const isTooOld = (ms: number): boolean => kept.length === amount && ms < (kept[0]?.ms ?? 0);
  const enough = (tail: readonly ProjectEvent[]): boolean =>
    isTooOld(Date.parse(tail[0]?.ts ?? "")) || tail.filter(matches).length >= amount;

  const tails = new Map<EventsFile, Placed[]>();
  const byName = files.toReversed();
  for (const order of [byName, byLatestChange(byName)]) {
    let older = 0;
    for (const file of order) {
      const tail = tails.get(file) ?? readFile(file, problems, enough);
      if (!tails.has(file)) kept = [...kept, ...tail.filter(({ event }) => matches(event))].sort(byTime).slice(-amount);
      tails.set(file, tail);
      if (tail.length > 0) older = tail.every(({ ms }) => isTooOld(ms)) ? older + 1 : 0;
      if (older === OLDER_FILES_IN_A_ROW) break;
    }
  }
  return kept;
}

function byLatestChange(files: readonly EventsFile[]): EventsFile[] {
  // A file that cannot be examined is reported if its turn to be read comes.
  const changedMs = ({ path }: EventsFile): number => orProblem(path, [], () => statSync(path).mtimeMs) ?? 0;
  return files
    .map((file) => ({ file, ms: changedMs(file) }))
    .sort((a, b) => b.ms - a.ms)
    .map(({ file }) => file);
}
