// A worktree gets copies of Ralph's files: the task list, the progress log, notes and specs. What is done to
// them is carried home by Ralph and never merged by git. So they cannot conflict, and need not be committed.
// The store keeps each as it was handed out, which tells what has been done to it even after a crash.

import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { sourceKey } from "@ralph/core/state/lane";
import { tick } from "@ralph/core/state/outcomes";
import { keepCopy } from "@ralph/core/state/saved-copy";
import { storePath } from "@ralph/core/state/store";
import { handOutFolder } from "@ralph/core/state/worktree-lanes";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { unlessMissing } from "@ralph/core/system/errno";
import { bytesOf, pathsUnder, statsOf } from "@ralph/core/system/files";
import { tryGit } from "@ralph/core/system/git";
import { joinNul } from "@ralph/core/system/git-snapshot";
import { withLockInTurn } from "@ralph/core/system/lock-in-turn";
import { insideRoot } from "@ralph/core/system/paths";
import { filesOfList, isFolderText, readListText } from "@ralph/core/task-list/folder-text";
import { parseTaskList } from "@ralph/core/task-list/parse";
import type { Task } from "@ralph/core/task-list/task";
import { warn } from "../../events.ts";
import { foldersAbove } from "../../git/obstacles.ts";
import { entryIn } from "../../tasks/entries.ts";
import { carryListHome } from "../../tasks/list-copy.ts";
import { type Marks, UNMARKED } from "../../tasks/list-guard.ts";
import type { OpenWorktree } from "../worktree.ts";

/** One file, by its path in the worktree and by its three places. */
interface HandOut {
  path: string;
  home: string;
  copy: string;
  base: string;
}

const baseFolder = ({ workspace, lane }: OpenWorktree): string => join(handOutFolder(workspace, lane.id), "files");
/** It exists while every copy has its base. Without it, no difference between the two is anyone's edit. */
const outMark = (place: OpenWorktree): string => join(baseFolder(place), "..", "out");
const isFile = (path: string): boolean => statsOf(path)?.isFile() ?? false;

/** A file from outside the project has its copy in Ralph's folder. */
export const pathOfCopy = (root: string, file: string): string =>
  insideRoot(root, file) ?? join(".ralph", basename(file));

function handOutOf(place: OpenWorktree, file: string): HandOut {
  const { root } = place.workspace;
  const path = pathOfCopy(root, file);
  return { path, home: resolve(root, file), copy: join(place.lane.dir, path), base: join(baseFolder(place), path) };
}

const progressOf = (place: OpenWorktree): HandOut => handOutOf(place, place.config.files.progress);

function listOf(place: OpenWorktree): HandOut | null {
  const { source } = place.lane.record;
  return source.kind === "list" ? handOutOf(place, source.file) : null;
}

/** The worktree's copy of the list. */
export function listCopyIn(place: OpenWorktree): string | null {
  const moved = place.lane.work?.listMovedTo;
  return moved ? join(place.lane.dir, moved) : (listOf(place)?.copy ?? null);
}

function putList(place: OpenWorktree, list: HandOut, text: string): void {
  for (const [path, content] of filesOfList(list.path, text)) {
    const copy = (!isFolderText(text) && listCopyIn(place)) || join(place.lane.dir, path);
    put(place, { ...list, path, copy, base: join(baseFolder(place), path) }, content);
  }
}

const filesUnder = (folder: string): string[] => pathsUnder(folder).filter((name) => isFile(join(folder, name)));

/** Notes and specs, in the checkout or the worktree. One outside Ralph's folder is an ordinary file. */
function notesOf(place: OpenWorktree): HandOut[] {
  const { workspace, config, lane, checkout } = place;
  const { root } = workspace;
  const { agents, specs_dir } = config.files;
  const folder = insideRoot(root, specs_dir);
  const specs =
    folder && checkout.own.has(`${folder}/`)
      ? [root, lane.dir].flatMap((dir) => filesUnder(join(dir, folder))).map((name) => join(folder, name))
      : [];
  return [...new Set([agents, ".ralph/agent/memories.md", ...specs])]
    .filter((file) => checkout.own.has(insideRoot(root, file) ?? ""))
    .map((file) => handOutOf(place, file))
    .filter(({ copy }) => staysInside(lane.dir, copy));
}

/** All that an agent may write to, by path from the root. */
export function sharedPaths(place: OpenWorktree): string[] {
  const list = place.ledger.read().list;
  const listFiles = list ? filesOfList(handOutOf(place, list.file).path, list.text).map(([path]) => path) : [];
  return [...listFiles, ...[progressOf(place), ...notesOf(place)].map(({ path }) => path)];
}

/** A committed link on the way would lead a write out of the worktree. */
function staysInside(dir: string, path: string): boolean {
  const folder = unlessMissing(() => fs.realpathSync(dirname(path)));
  return folder === null ? staysInside(dir, dirname(path)) : insideRoot(fs.realpathSync(dir), folder) !== null;
}

/** Through a link that an agent has put in place of one of their folders, the copies would be the originals. */
export function removeLinksToCopies(place: OpenWorktree, sinceMs: number): void {
  for (const folder of new Set(filesUnder(baseFolder(place)).flatMap(foldersAbove).sort())) {
    const stats = statsOf(join(place.lane.dir, folder));
    if (stats?.isSymbolicLink() && stats.ctimeMs >= sinceMs) fs.rmSync(join(place.lane.dir, folder));
  }
}

function put({ lane }: OpenWorktree, { path, copy, base }: HandOut, content: Buffer | string): void {
  if (!staysInside(lane.dir, copy)) {
    throw new RalphError(`A link on the way to ${path} leads out of the worktree ${lane.dir}.`, {
      hint: "Take that link out of git, or run without worktrees.",
    });
  }
  const bytes = Buffer.from(content);
  for (const file of [copy, base]) {
    if (isFile(file) && bytesOf(file)?.equals(bytes)) continue;
    fs.rmSync(file, { force: true });
    writeAtomic(file, bytes, { durable: false });
  }
}

/** Brings the worktree's copies up to date, before an iteration. Gives the lane's task as its copy has it. */
export async function handOutCopies(place: OpenWorktree): Promise<Task | null> {
  await collectCopies(place, null);
  fs.rmSync(outMark(place), { force: true });
  for (const note of notesOf(place)) {
    const content = bytesOf(note.home) ?? bytesOf(note.copy);
    if (content) put(place, note, content);
  }
  const { list: trusted, entries } = place.ledger.read();
  const list = listOf(place);
  if (list && trusted) putList(place, list, trusted.text);
  const progress = progressOf(place);
  put(place, progress, bytesOf(progress.home) ?? "");
  fs.writeFileSync(outMark(place), "");
  return entryIn(entries, place.lane.record.holds)?.task ?? null;
}

/** Carries notes and list edits home. Gives the mark on `task`, where an agent has just worked on one. */
export async function collectCopies(place: OpenWorktree, task: Task | null): Promise<Marks> {
  if (!fs.existsSync(outMark(place))) return UNMARKED;
  carryProgressHome(progressOf(place));
  for (const note of notesOf(place)) await carryNoteHome(place, note);

  const list = listOf(place);
  const handedOut = list && readListText(list.base);
  if (!list || !handedOut) return UNMARKED;
  const edited = readListText(listCopyIn(place) ?? list.copy);
  if (edited === handedOut || (edited === null && !task)) return UNMARKED;
  const original = parseTaskList(sourceKey(place.lane.record.source), handedOut, place.ledger.read().list ?? {});
  const isTick = task && edited === tick(original, task.id).text;
  if (edited !== null && !isTick && (await isAsCommitted(place, list.path, edited))) return UNMARKED;
  const { marks, accepted } = await carryListHome(place, { original, edited, task });
  // A list that was moved is one of the task's changes, and keeps its tick.
  if (!place.lane.work?.listMovedTo) putList(place, list, accepted);
  return marks;
}

/** An agent's `git checkout .` puts the committed version in a copy's place, and means no edit by it. */
async function isAsCommitted({ lane }: OpenWorktree, path: string, text: string): Promise<boolean> {
  const commit = lane.work?.baseline.head ?? "HEAD";
  const { ok, stdout } = await tryGit(lane.dir, ["cat-file", "--filters", `${commit}:${path}`]);
  return ok && stdout === text;
}

/** The log at home only grows, so whatever is new in the copy goes to its end. */
function carryProgressHome({ home, copy, base }: HandOut): void {
  const [before, now] = [bytesOf(base)?.toString() ?? "", bytesOf(copy)?.toString()];
  if (now === undefined || now === before) return;
  const oldLines = new Set(now.startsWith(before) ? [] : before.split("\n"));
  const lines = (now.startsWith(before) ? now.slice(before.length) : now).split("\n");
  const added = lines.filter((line) => !oldLines.has(line)).join("\n");
  if (added.trim()) fs.appendFileSync(home, added.replace(/\n?$/, "\n"));
  writeAtomic(base, now, { durable: false });
}

async function carryNoteHome(place: OpenWorktree, note: HandOut): Promise<void> {
  const [before, now] = [bytesOf(note.base), isFile(note.copy) ? bytesOf(note.copy) : null];
  if (!now || before?.equals(now) || (await isAsCommitted(place, note.path, now.toString()))) return;
  // Two workers that both read the note at home would each write back only their own lines.
  await withLockInTurn(storePath(place.workspace, "notes"), () => mergeNote(place, note, before, now));
  writeAtomic(note.base, now, { durable: false });
}

/** Where the note was changed at home too, the lines of both stay. */
async function mergeNote(place: OpenWorktree, note: HandOut, before: Buffer | null, now: Buffer): Promise<void> {
  const { workspace, lane, emit } = place;
  const { path, home, copy, base } = note;
  const atHome = bytesOf(home);
  if (!atHome || before?.equals(atHome)) {
    // Git may not hold the version that this replaces.
    if (atHome && !now.includes(atHome)) keepCopy(workspace, path, atHome);
    writeAtomic(home, now);
  } else if (!atHome.equals(now)) {
    if (!before) writeAtomic(base, "", { durable: false });
    const merged = await tryGit(lane.dir, ["merge-file", "--union", "--stdout", home, base, copy]);
    if (merged.ok) writeAtomic(home, merged.stdout);
    else
      warn(
        emit,
        `${path} was also changed in the checkout. The worktree's is kept as ${keepCopy(workspace, path, now)}.`,
      );
  }
}

/** Carries the last edits home, and leaves these files in the worktree as its branch has them. */
export async function withdrawCopies(place: OpenWorktree): Promise<void> {
  await collectCopies(place, null);
  const paths = filesUnder(baseFolder(place));
  if (paths.length === 0) return;
  fs.rmSync(outMark(place), { force: true });
  for (const path of paths) fs.rmSync(join(place.lane.dir, path), { force: true });
  // It passes over the paths that git does not track, and then reports failure.
  await tryGit(place.lane.dir, ["checkout-index", "--quiet", "--force", "-z", "--stdin"], { stdin: joinNul(paths) });
  forgetHandOuts(place);
}

export const isHandedOut = (place: OpenWorktree, path: string): boolean => isFile(join(baseFolder(place), path));

export function forgetHandOuts({ workspace, lane }: OpenWorktree): void {
  fs.rmSync(handOutFolder(workspace, lane.id), { recursive: true, force: true });
}
