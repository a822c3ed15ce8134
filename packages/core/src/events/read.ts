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

// The sort is stable, so events of one moment and file stay in the order of their lines.
const byTime = (a: Placed, b: Placed): number => a.ms - b.ms || (a.file < b.file ? -1 : Number(a.file > b.file));

export function readEventsFiles(files: readonly EventsFile[], filter: EventFilter): ReturnType<typeof readEvents> {
  const { last, topic, iteration, loopId } = filter;
  const problems: Problem[] = [];
  const matches = (event: ProjectEvent): boolean =>
    event.topic === (topic ?? event.topic) &&
    event.iteration === (iteration ?? event.iteration) &&
    event.loopId === (loopId ?? event.loopId);

  function read({ path, name, loopId: fileLoopId }: EventsFile): Placed[] {
    const parse = eventParser(fileLoopId);
    const contents = orProblem(path, problems, () =>
      last === undefined
        ? readJsonl(path, parse)
        : readJsonlTail(path, parse, (tail) => tail.filter(matches).length >= last),
    );
    problems.push(...(contents?.problems ?? []));
    // An event whose time cannot be read stays behind the one before it.
    let ms = 0;
    return (contents?.records ?? []).map((event) => {
      ms = Date.parse(event.ts) || ms;
      return { event, ms, file: name };
    });
  }

  const isWanted = ({ event }: Placed): boolean => matches(event);
  const placed =
    last === undefined ? files.flatMap(read).filter(isWanted).sort(byTime) : newest(files, last, read, isWanted);
  return { events: placed.map(({ event }) => event), problems };
}

/**
 * Reads files from the newest back, until one holds only older events than those in hand. It does so by
 * time of change, which finds a long loop that outlived later ones, and by name, which survives a copy.
 */
function newest(
  files: readonly EventsFile[],
  amount: number,
  read: (file: EventsFile) => Placed[],
  isWanted: (placed: Placed) => boolean,
): Placed[] {
  if (amount <= 0) return [];
  let kept: Placed[] = [];
  const seen = new Map<EventsFile, Placed[]>();
  const byName = files.toReversed();
  for (const order of [byName, byLatestChange(byName)]) {
    for (const file of order) {
      const tail = seen.get(file) ?? read(file);
      if (!seen.has(file)) kept = [...kept, ...tail.filter(isWanted)].sort(byTime).slice(-amount);
      seen.set(file, tail);
      const oldest = kept.length === amount && kept[0];
      if (oldest && tail.length > 0 && tail.every((placed) => byTime(placed, oldest) < 0)) break;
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
