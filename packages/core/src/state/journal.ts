// What is going on in a checkout right now, written down before it happens so that a crash can be recovered from.
import * as z from "zod/mini";
import { isAlive } from "../system/process-identity.ts";
import type { Workspace } from "../workspace.ts";
import { attemptOf, IN_PLACE, type LaneRecord, laneSchema, processSchema, type Source, sourceKey } from "./lane.ts";
import { upgradeLane } from "./lane-version-1.ts";
import { defineRecords, type Records } from "./store.ts";

/** A run that has begun and not ended cleanly. */
const runNoteSchema = z.looseObject({
  id: z.string(),
  owner: processSchema,
  /** Carried by every process that the run starts. */
  tag: z.string(),
  source: z.string(),
  /** Its processes when it last looked, some of which may have shed the tag. */
  members: z.array(processSchema),
  /** If the run is dead, it had stopped changing files by this time. */
  quietMs: z.number(),
});

/** Tracked files that the gates have rewritten in a lane, and that are not committed yet. */
const gateWritesSchema = z.looseObject({
  id: z.string(),
  /** The fingerprint of each as the gates left it. */
  files: z.record(z.string(), z.string()),
  /** Set while the first round runs. `cutOffMs` is added after a crash. */
  round: z.optional(z.object({ startedMs: z.number(), cutOffMs: z.optional(z.number()) })),
});

/** A task list that a planning agent may be writing. Its id is the list's file. */
const planNoteSchema = z.looseObject({
  id: z.string(),
  loopId: z.string(),
  owner: processSchema,
  /** What to go back to; null where there was no file. */
  text: z.nullable(z.string()),
});

/** Files of a lane that are set aside while checks run on other versions of them. Its id is the lane's. */
const swapNoteSchema = z.looseObject({
  id: z.string(),
  owner: processSchema,
  /** The copy of each is named after its place in this list. */
  files: z.array(z.object({ path: z.string(), existed: z.boolean(), standIn: z.optional(z.string()) })),
});

/** Manifests and lock files that Ralph has changed in a lane since its last set-up. Its id is the lane's. */
const installNoteSchema = z.looseObject({ id: z.string(), files: z.array(z.string()) });

/** A worktree between two tasks. It holds nobody's work. Its `path` is from the root, where it lies inside that. */
const spareSchema = z.looseObject({
  id: z.string(),
  path: z.string(),
  index: z.optional(z.number()),
  owner: processSchema,
});

export type SwapNote = z.infer<typeof swapNoteSchema>;
export type RunNote = z.infer<typeof runNoteSchema>;
export type PlanNote = z.infer<typeof planNoteSchema>;

export const runNotes: Records<RunNote> = defineRecords("runs", runNoteSchema);
export const planNotes: Records<PlanNote> = defineRecords("plans", planNoteSchema);
export const dueInstalls: Records<z.infer<typeof installNoteSchema>> = defineRecords("installs", installNoteSchema);
export const spareWorktrees: Records<z.infer<typeof spareSchema>> = defineRecords("spares", spareSchema);
export const swapNotes: Records<SwapNote> = defineRecords("swaps", swapNoteSchema);
export const gateWrites: Records<z.infer<typeof gateWritesSchema>> = defineRecords("gate-writes", gateWritesSchema);

/** For the engine's `Lane` class, which is the one writer. Everything else reads through `lanes`. */
export const laneFiles: Records<LaneRecord> = defineRecords("lanes", laneSchema, [upgradeLane]);
export const lanes: Pick<Records<LaneRecord>, "all" | "get"> = { all: laneFiles.all, get: laneFiles.get };

export const isOwned = ({ owner }: Pick<LaneRecord, "owner">): boolean => owner !== null && isAlive(owner);

/** The lanes that work through this list or prompt. */
export const lanesOf = (workspace: Workspace, source: Source): LaneRecord[] =>
  lanes.all(workspace).filter((lane) => sourceKey(lane.source) === sourceKey(source));

/** An agent may have touched the task list since Ralph last checked it. */
export function listIsGuarded(workspace: Workspace, source: Source): boolean {
  const key = sourceKey(source);
  const inPlace = lanes.get(workspace, IN_PLACE);
  if (inPlace && attemptOf(inPlace) && sourceKey(inPlace.source) === key) return true;
  return runNotes.all(workspace).some((note) => note.source === key && isAlive(note.owner));
}
