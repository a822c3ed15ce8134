import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { writeAtomic } from "../system/atomic-write.ts";
import { bytesOf } from "../system/files.ts";
import { isAlive } from "../system/process-identity.ts";
import type { Workspace } from "../workspace.ts";
import { type PlanNote, planNotes, runNotes } from "./journal.ts";
import { keepCopy } from "./saved-copy.ts";

/** Once a later run has taken over from the plan's, the list has moved on, and the note must not take it back. */
export const crashedPlans = (workspace: Workspace): PlanNote[] =>
  planNotes.all(workspace).filter((note) => !isAlive(note.owner) && runNotes.get(workspace, note.loopId));

/** Puts the list back, and says so where it had changed. */
export function undoPlan(workspace: Workspace, { id: file, text }: PlanNote): string | null {
  const path = resolve(workspace.root, file);
  const draft = bytesOf(path);
  const changed = (draft?.toString() ?? null) !== text;
  const copy = changed && draft && keepCopy(workspace, file, draft);
  if (text === null) rmSync(path, { force: true });
  else if (changed) writeAtomic(path, text);
  planNotes.remove(workspace, file);
  return changed ? `${file} is as it was before the plan.${copy ? ` The draft is kept as ${copy}.` : ""}` : null;
}

/** Undoes what a killed `ralph plan` left, and gives a sentence on each list that it put back. */
export function undoCrashedPlans(workspace: Workspace): string[] {
  return crashedPlans(workspace).flatMap((note) => undoPlan(workspace, note) ?? []);
}
