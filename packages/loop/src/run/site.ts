import { IN_PLACE, type Lane, lanes, sourceKey } from "@ralph/core/state/journal";
import { Ledger } from "@ralph/core/state/ledger";
import { formatStamp } from "@ralph/core/system/format";
import type { Task } from "@ralph/core/task-list/task";
import { Recorder } from "../exec/recorder.ts";
import type { Bench } from "../exec/shell-command.ts";
import { Checkout } from "../git/checkout.ts";
import { ownFilesOf } from "../git/own-files.ts";
import { listPathIn } from "../workplace/worktree/file-copies.ts";
import type { Run, Site, Voice } from "./run.ts";

export function openSite(run: Run, lane: Lane, voice: Voice = run): Site {
  const { workspace, config, settings } = run;
  const own = ownFilesOf(workspace.root, config, lane.source, settings.files.settings);
  const ledger = sourceKey(lane.source) === sourceKey(run.source) ? run.ledger : new Ledger(workspace, lane.source);
  const { loopId, presence, emit, emitAs, close } = voice;
  return {
    loopId,
    presence,
    emit,
    emitAs,
    close,
    run,
    lane,
    ledger,
    checkout: new Checkout(lane.dir, own, run.copies),
  };
}

/** The checkout's own lane, as an earlier run left it, or empty. */
export function inPlaceLane({ workspace, source }: Run): Lane {
  const empty = { id: IN_PLACE, source, owner: null, work: null, holds: null, iteration: 0, worktree: null };
  return { ...(lanes.get(workspace, IN_PLACE) ?? empty), dir: workspace.root };
}

/** What agents and gates are told through their environment. */
export function envOf(site: Site, task: Pick<Task, "id" | "title"> | null, iteration: number): NodeJS.ProcessEnv {
  return {
    ...site.run.childEnv,
    RALPH_ROLE: "build",
    RALPH_TASK_ID: task?.id ?? "",
    RALPH_TASK_TITLE: task?.title.replaceAll("\0", "") ?? "",
    RALPH_TASK_FILE: listPathIn(site) ?? "",
    RALPH_ITERATION: String(iteration),
    RALPH_LOOP_ID: site.loopId,
    RALPH_WORKSPACE_ROOT: site.lane.dir,
    RALPH_EVENTS_FILE: site.presence.eventsFile,
    PWD: site.lane.dir,
  };
}

/** Runs something that is no iteration, such as the first round of gates, with a log and receipts of its own. */
export async function onErrand<T>(site: Site, name: string, errand: (bench: Bench) => Promise<T>): Promise<T> {
  const recorder = new Recorder(site.run.workspace.root, `${formatStamp(Date.now())}-${name}`);
  try {
    return await errand({ site, recorder, env: envOf(site, null, site.run.ledger.read().state.iteration) });
  } finally {
    recorder.close();
  }
}
