import { createHash } from "node:crypto";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { NOTE_FOLDER, NOTE_SUFFIX, type ProjectNote } from "@ralph/agents/project-note";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { isFields, parseJson } from "@ralph/core/system/fields";
import { namesIn, readTextIfPresent } from "@ralph/core/system/files";
import { sweepScratch } from "@ralph/core/system/scratch";
import { openStreamFolder } from "../../run/listeners/stream-file.ts";

const nameFor = (root: string): string => createHash("sha256").update(root).digest("hex").slice(0, 16) + NOTE_SUFFIX;

function readAt(path: string): ProjectNote | null {
  const note = parseJson(readTextIfPresent(path) ?? "");
  return isFields(note) && note.version === 1 ? (note as unknown as ProjectNote) : null;
}

export const readNote = (home: string, root: string): ProjectNote | null =>
  readAt(join(home, NOTE_FOLDER, nameFor(root)));

export function writeNote(home: string, note: ProjectNote): void {
  const path = join(home, NOTE_FOLDER, nameFor(note.root));
  const text = JSON.stringify(note);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  sweepScratch(dirname(path));
  writeAtomic(path, text, { mode: 0o600 });
  // Until something needs a person, the logs say enough to a monitor that cannot see the home folder.
  const copy = join(note.logFolder, basename(path));
  if (note.needs.length === 0 && !existsSync(copy)) return;
  openStreamFolder({ RALPH_STREAM_DIR: note.logFolder });
  sweepScratch(note.logFolder);
  writeAtomic(copy, text, { mode: 0o600, followsLink: false, durable: false });
}

export function removeNote(home: string, root: string): void {
  const logFolder = readNote(home, root)?.logFolder;
  for (const folder of [logFolder, join(home, NOTE_FOLDER)])
    if (folder) rmSync(join(folder, nameFor(root)), { force: true });
}

/** Nobody could clear the alerts of a project that has been deleted. */
export function removeNotesOfVanished(home: string): void {
  for (const name of namesIn(join(home, NOTE_FOLDER))) {
    const root = readAt(join(home, NOTE_FOLDER, name))?.root;
    if (root && !existsSync(root)) removeNote(home, root);
  }
}
