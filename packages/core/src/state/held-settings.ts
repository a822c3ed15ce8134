// An agent must not set the rules of a later run either. So a config, prompt or permission file that changes
// during a run is held: runs go on reading it as it was, until a person accepts the edit or takes it out.
import { relative, resolve } from "node:path";
import * as z from "zod/mini";
import { bytesOf, isFile, statsOf } from "../system/files.ts";
import { isAlive } from "../system/process-identity.ts";
import type { Workspace } from "../workspace.ts";
import { runNotes } from "./journal.ts";
import { defineRecords } from "./store.ts";

/** Null stands for no file. */
const content = z.nullable(z.string());

const fileSchema = z.object({
  file: z.string(),
  trusted: content,
  /** What a run left in its place. Absent while a run is watching the file. */
  edited: z.optional(content),
});

type Watched = z.infer<typeof fileSchema>;

/** The text to use in place of each held file, by its absolute path. */
export type HeldSettings = ReadonlyMap<string, string | null>;

const ID = "watched";
const notes = defineRecords("settings", z.object({ id: z.string(), files: z.array(fileSchema) }));

const watchedIn = (workspace: Workspace): Watched[] => notes.get(workspace, ID)?.files ?? [];

function save(workspace: Workspace, files: Watched[]): void {
  if (files.length > 0) notes.put(workspace, { id: ID, files });
  else notes.remove(workspace, ID);
}

function textOf({ root }: Workspace, file: string): string | null {
  const path = resolve(root, file);
  return isFile(path) ? String(bytesOf(path)) : null;
}

const linesOf = (text: string | null): Set<string> => new Set(text?.match(/\S.*\S|\S/g));

/** False once a person has taken out all that the run's edit brought in, whatever else they have changed. */
function isHeld(workspace: Workspace, { file, trusted, edited }: Watched): boolean {
  const now = textOf(workspace, file);
  if (now === trusted || now === edited || edited === undefined) return now !== trusted;
  const [before, left, present] = [linesOf(trusted), linesOf(edited), linesOf(now)];
  const added = [...left].filter((line) => !before.has(line));
  return added.length > 0
    ? added.some((line) => present.has(line))
    : [...before].some((line) => !left.has(line) && !present.has(line));
}

function heldIn(workspace: Workspace): Watched[] {
  const held = watchedIn(workspace).filter((each) => isHeld(workspace, each));
  const runs = held.length > 0 ? runNotes.all(workspace) : [];
  if (runs.length === 0 || runs.some(({ owner }) => isAlive(owner))) return held;
  // What was written after a crash is the user's.
  const endedMs = Math.max(...runs.map(({ quietMs }) => quietMs));
  const changedMs = (file: string): number => Math.floor(statsOf(resolve(workspace.root, file))?.ctimeMs ?? 0);
  return held.filter(({ file, edited }) => edited !== undefined || changedMs(file) <= endedMs);
}

export function heldSettings(workspace: Workspace): HeldSettings {
  return new Map(heldIn(workspace).map(({ file, trusted }) => [resolve(workspace.root, file), trusted]));
}

/** By their paths from the root. */
export const heldFiles = (workspace: Workspace): string[] => heldIn(workspace).map(({ file }) => file);

/** Each held file, with what runs read in its place and what it holds now. */
export function heldEdits(workspace: Workspace): { file: string; trusted: string | null; now: string | null }[] {
  return heldIn(workspace).map(({ file, trusted }) => ({ file, trusted, now: textOf(workspace, file) }));
}

/** At the start of a run: from here on, a change to one of these files is held. */
export function watchSettings(workspace: Workspace, paths: readonly string[]): void {
  const kept = heldIn(workspace);
  const fresh = paths
    .map((path) => relative(workspace.root, path))
    .filter((file) => !kept.some((each) => each.file === file))
    .map((file) => ({ file, trusted: textOf(workspace, file) }));
  save(workspace, [...kept.map(({ file, trusted }) => ({ file, trusted })), ...fresh]);
}

/** Once no run is left: from here on, a change is the user's. */
export function stopWatchingSettings(workspace: Workspace): void {
  const held = heldIn(workspace).map((each) => ({ edited: textOf(workspace, each.file), ...each }));
  save(workspace, held);
}

/** The next run reads every file as it is. */
export function acceptSettings(workspace: Workspace): void {
  save(workspace, []);
}
