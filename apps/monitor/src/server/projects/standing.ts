import type { NotedRun, ProjectNote } from "@ralph/agents/project-note";
import type { Loop, Standing } from "../feed/loop.ts";

/** A start time taken from a file name has whole seconds only. */
const START_PRECISION_MS = 1000;
/** The log and the note each look at the clock. */
const SAME_START_MS = 5000;
/** For so long, the note from before a run stands in for the one that is on its way. */
const NOTE_IS_DUE_MS = 10_000;

export function isRunOf({ own, projectPath }: Loop, note: ProjectNote, run: NotedRun): boolean {
  const told = own.facts.run;
  return (
    projectPath === note.root && told?.loopId === run.loopId && Math.abs(told.startedMs - run.startedMs) < SAME_START_MS
  );
}

/** One loop at a time works in a folder. A script is known by less, so its branch counts too. */
function workplaceOf({ own: { facts, listed } }: Loop): string {
  return facts.run?.root ?? `${facts.cwd ?? listed.name}\n${facts.branch}`;
}

/** Sets each of a VM's loops against the others, and against what Ralph has stated of its project. */
export function judgeStandings(
  loops: readonly Loop[],
  notes: readonly ProjectNote[],
  now: number,
): Map<Loop, Standing> {
  const latestIn = new Map<string, Loop>();
  const takenLists = new Set<object>();
  const standings = new Map<Loop, Standing>();
  for (const loop of loops.toSorted((a, b) => b.own.clock.startedAt - a.own.clock.startedAt)) {
    const told = loop.own.facts.run;
    const later = latestIn.get(workplaceOf(loop));
    if (!later) latestIn.set(workplaceOf(loop), loop);
    const isFollowed = later !== undefined && later.own.clock.startedAt >= loop.lastActivity - START_PRECISION_MS;

    const isNew = told?.isNoted === true && now - loop.own.clock.startedAt < NOTE_IS_DUE_MS;
    const note = notes.find(
      ({ root, writtenMs }) =>
        told && root === loop.projectPath && (isNew || writtenMs > told.startedMs - SAME_START_MS),
    );
    const run = note?.runs.find((run) => isRunOf(loop, note, run));
    const list = note?.lists.find((list) => list.file === told?.file && !takenLists.has(list));
    if (list) takenLists.add(list);
    const lastLineMs = Math.max(...loop.logs.map(({ facts }) => facts.lastLineMs));
    const isStruckOff = note !== undefined && !run && told?.isNoted === true && note.writtenMs > lastLineMs;
    const isDead = told !== null && !loop.end && (run ? run.isDead : isStruckOff || isFollowed);
    standings.set(loop, { note, run, list, isDead, isReplaced: isFollowed || (isDead && !run) });
  }
  return standings;
}
