// Checks are compared in the checkout itself, with some of its files exchanged. Anywhere else, an editable
// install, a workspace link or a build folder could lead them back to the code that they are not meant to test.

import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lanes, type SwapNote, swapNotes } from "@ralph/core/state/journal";
import { IN_PLACE } from "@ralph/core/state/lane";
import { keepCopy } from "@ralph/core/state/saved-copy";
import { storePath } from "@ralph/core/state/store";
import { unlessMissing } from "@ralph/core/system/errno";
import { formerSpellings, statsOf } from "@ralph/core/system/files";
import { withLockInTurn } from "@ralph/core/system/lock-in-turn";
import { isAlive, ownIdentity } from "@ralph/core/system/process-identity";
import { listSome } from "@ralph/core/system/text";
import type { Workspace } from "@ralph/core/workspace";
import { type Emit, warn } from "../events.ts";
import type { Edits } from "./changed-files.ts";
import { type Checkout, removeFile } from "./checkout.ts";
import { fingerprintOf } from "./file-copies.ts";
import { isFileAt } from "./obstacles.ts";

/** The file as the baseline has it, or lacks it. */
export const AS_BEFORE = Symbol("as before");

/** What stands in for each file: a text, no file, or the baseline's version. */
export type StandIns = ReadonlyMap<string, string | null | typeof AS_BEFORE>;

export interface SwapPlace {
  workspace: Workspace;
  checkout: Checkout;
  lane: { id: string };
  emit: Emit;
}

const folderOf = (workspace: Workspace, id: string): string => storePath(workspace, "swapped", encodeURIComponent(id));

function copyEntry(from: string, to: string): void {
  fs.mkdirSync(dirname(to), { recursive: true });
  if (statsOf(from)?.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from), to);
  else fs.copyFileSync(from, to);
}

/** Python trusts compiled code while its source has the same size and was written in the same second. */
async function rewriting(dir: string, paths: readonly string[], write: () => unknown): Promise<void> {
  const cacheKey = (path: string): string | null => {
    const stats = statsOf(join(dir, path));
    return stats?.isFile() ? `${stats.size}:${Math.floor(stats.mtimeMs / 1000)}` : null;
  };
  const keys = new Map(paths.map((path) => [path, cacheKey(path)]));
  await write();
  const lookalikes = paths.filter((path) => keys.get(path) && keys.get(path) === cacheKey(path));
  if (lookalikes.length > 0) await sleep(1010 - (Date.now() % 1000));
  for (const path of lookalikes) unlessMissing(() => fs.utimesSync(join(dir, path), new Date(), new Date()));
}

/** False where a file has become a folder, or the other way round. */
export function canSwap(dir: string, standIns: StandIns): boolean {
  const hasFileAbove = (path: string): boolean =>
    path !== "." && (standIns.has(path) || isFileAt(dir, path) || hasFileAbove(dirname(path)));
  return [...standIns.keys()].every((path) => !hasFileAbove(dirname(path)) && !statsOf(join(dir, path))?.isDirectory());
}

/** Runs `action` with the stand-ins in place. The real files wait in the store, and come back after a crash too. */
export async function withStandIns<T>(
  { workspace, checkout, lane: { id }, emit }: SwapPlace,
  baseline: Edits["baseline"],
  standIns: StandIns,
  action: () => Promise<T>,
): Promise<T> {
  const { dir } = checkout;
  const paths = [...standIns.keys()];
  const renamed = formerSpellings(dir, paths);
  const note: SwapNote = {
    id,
    owner: ownIdentity(),
    files: paths.map((path) => ({ path, existed: isFileAt(dir, path) && !renamed.includes(path) })),
  };
  fs.rmSync(folderOf(workspace, id), { recursive: true, force: true });
  for (const [index, { path, existed }] of note.files.entries())
    if (existed) copyEntry(join(dir, path), join(folderOf(workspace, id), String(index)));
  swapNotes.put(workspace, note);
  try {
    await rewriting(dir, paths, async () => {
      for (const [path, standIn] of standIns) {
        if (standIn === null) removeFile(dir, path);
        else if (standIn !== AS_BEFORE) fs.writeFileSync(join(dir, path), standIn);
      }
      await checkout.restoreFiles(
        baseline,
        paths.filter((path) => standIns.get(path) === AS_BEFORE),
      );
    });
    for (const file of note.files) file.standIn = fingerprintOf(join(dir, file.path));
    swapNotes.put(workspace, note);
    return await action();
  } finally {
    await swapBack(workspace, dir, note, emit);
  }
}

/** May be repeated. An edit that was made to a stand-in is kept as a copy. */
async function swapBack(workspace: Workspace, dir: string, { id, files }: SwapNote, emit: Emit): Promise<void> {
  const kept: string[] = [];
  const paths = files.map(({ path }) => path);
  await rewriting(dir, paths, () => {
    // Removals come first, since one of them may differ from a file that comes back in letter case alone.
    const inOrder = [...files.entries()].sort(([, a], [, b]) => Number(a.existed) - Number(b.existed));
    for (const [index, { path, existed, standIn }] of inOrder) {
      const [place, copy] = [join(dir, path), join(folderOf(workspace, id), String(index))];
      const isEdited = standIn && ![standIn, fingerprintOf(copy)].includes(fingerprintOf(place));
      if (isEdited && statsOf(place)?.isFile()) kept.push(keepCopy(workspace, path, fs.readFileSync(place)));
      if (!existed) removeFile(dir, path);
      else {
        fs.rmSync(place, { force: true });
        copyEntry(copy, place);
      }
    }
  });
  forget(workspace, id);
  if (kept.length > 0)
    warn(emit, `Files were edited while older versions stood in for them. The edits are in ${listSome(kept)}.`);
}

function forget(workspace: Workspace, id: string): void {
  swapNotes.remove(workspace, id);
  fs.rmSync(folderOf(workspace, id), { recursive: true, force: true });
}

/** Puts back the files of runs that were killed in the middle of a comparison. */
export async function undoCrashedSwaps(workspace: Workspace, emit: Emit): Promise<void> {
  const crashed = (): SwapNote[] => swapNotes.all(workspace).filter(({ owner }) => !isAlive(owner));
  // The watchdog and the next run may both be at it.
  if (crashed().length > 0)
    await withLockInTurn(storePath(workspace, "swaps"), () => swapAllBack(workspace, crashed(), emit));
}

async function swapAllBack(workspace: Workspace, notes: readonly SwapNote[], emit: Emit): Promise<void> {
  for (const note of notes) {
    const dir = note.id === IN_PLACE ? workspace.root : lanes.get(workspace, note.id)?.dir;
    if (dir && fs.existsSync(dir)) {
      await swapBack(workspace, dir, note, emit);
      continue;
    }
    const aside = storePath(workspace, "undone", `${encodeURIComponent(note.id)}-${Date.now()}`);
    await swapBack(workspace, aside, note, emit);
    warn(emit, `The worktree of ${note.id} is gone. The files that it had changed are kept in ${aside}.`);
  }
}
