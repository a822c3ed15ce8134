// Decides which events files an emitted event goes to.
import { type Problem, RalphError } from "../errors.ts";
import { checkoutOf } from "../loops/checkouts.ts";
import { type LoopRecord, runningLoops } from "../loops/registry.ts";
import type { Workspace } from "../workspace.ts";
import { checkedEventsFile, currentEventsFile } from "./files.ts";
import { GUIDANCE_TOPIC } from "./log.ts";

export interface Destination {
  file: string;
  /** The running loop that reads it; null where none does. */
  loopId: string | null;
}

/**
 * Inside a loop's worktree, that loop. Elsewhere guidance goes to every running loop, and another event
 * to the in-place loop or the only one. Failing these, it goes to the project's current file.
 */
export function routeEvent(
  { root, projectRoot }: Pick<Workspace, "root" | "projectRoot">,
  topic: string,
  problems: Problem[],
): Destination[] {
  const running = runningLoops(projectRoot);
  const here = running.filter(({ worktreePath }) => worktreePath === root);
  const everyone = topic === GUIDANCE_TOPIC || running.length === 1;
  const chosen = here.length > 0 ? here : running.filter(({ primary }) => everyone || primary);
  const destinations = chosen.flatMap((record) => {
    const file = fileOf(projectRoot, record, problems);
    return file ? [{ file, loopId: record.id }] : [];
  });
  if (destinations.length > 0) return destinations;
  return [{ file: currentEventsFile(projectRoot, projectRoot, problems), loopId: null }];
}

/** The file that a running loop reads; null where it is not running. */
export function routeToLoop(projectRoot: string, loopId: string, problems: Problem[]): Destination | null {
  const record = runningLoops(projectRoot).find(({ id }) => id === loopId);
  if (!record) return null;
  const file = fileOf(projectRoot, record, problems);
  if (file) return { file, loopId };
  throw new RalphError(`Loop ${loopId} has no events file inside ${projectRoot}.`, {
    hint: "Ralph writes nothing outside the project. Check the loop's entry in .ralph/loops.json.",
  });
}

function fileOf(projectRoot: string, record: LoopRecord, problems: Problem[]): string | null {
  if (record.eventsFile) return checkedEventsFile(projectRoot, projectRoot, record.eventsFile);
  const checkout = record.worktreePath ? checkoutOf(projectRoot, record.worktreePath) : projectRoot;
  return checkout && currentEventsFile(projectRoot, checkout, problems);
}
