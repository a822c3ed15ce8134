// A worktree gets copies of Ralph's files: the task list, the progress log, notes and specs. What is done to
// them is carried home by Ralph and never merged by git. So they cannot conflict, and need not be committed.
// The store keeps each as it was handed out, which tells what has been done to it even after a crash.

import {
  appendFileSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { sourceKey } from "@ralph/core/state/journal";
import { tick } from "@ralph/core/state/outcomes";
import { storePath } from "@ralph/core/state/store";
import { handOutFolder } from "@ralph/core/state/worktree-lanes";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { unlessMissing } from "@ralph/core/system/errno";
import { tryGit } from "@ralph/core/system/git";
import { joinNul } from "@ralph/core/system/git-snapshot";
import { parseTaskList } from "@ralph/core/task-list/parse";
import type { Task } from "@ralph/core/task-list/task";
import { warn } from "../../events.ts";
import { insideRoot } from "../../git/own-files.ts";
import { keepCopy } from "../../journal/saved-copy.ts";
import { findEntry, type Site } from "../../run/run.ts";
import { carryListHome } from "../../tasks/list-copy.ts";
import { type Marks, readIfPresent } from "../../tasks/list-guard.ts";
import { withLockInTurn } from "./lock-in-turn.ts";

/** One file, by its path in the worktree and by its three places. */
interface HandOut {
  path: string;
  home: string;
  copy: string;
  base: string;
}

const UNMARKED: Marks = { own: "open", others: [], copy: null };

const baseFolder = ({ run, lane }: Site): string => join(handOutFolder(run.workspace, lane.id), "files");
/** It exists while every copy has its base. Without it, no difference between the two is anyone's edit. */
const outMark = (site: Site): string => join(baseFolder(site), "..", "out");
const bytesOf = (path: string): Buffer | null => unlessMissing(() => readFileSync(path));
const isFile = (path: string): boolean => unlessMissing(() => lstatSync(path).isFile()) ?? false;

function handOutOf(site: Site, file: string): HandOut {
  const { root } = site.run.workspace;
  const path = insideRoot(root, file) ?? join(".ralph", basename(file));
  return { path, home: resolve(root, file), copy: join(site.lane.dir, path), base: join(baseFolder(site), path) };
}

const progressOf = (site: Site): HandOut => handOutOf(site, site.run.config.files.progress);

function listOf(site: Site): HandOut | null {
  const { source } = site.lane;
  return source.kind === "list" ? handOutOf(site, source.file) : null;
}

/** The list that an agent in this lane is to tick. */
export function listPathIn(site: Site): string | null {
  const list = listOf(site);
  return list && (site.lane.worktree ? list.copy : list.home);
}

function filesUnder(folder: string): string[] {
  const names = unlessMissing(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [];
  return names.filter((name) => isFile(join(folder, name)));
}

/** Notes and specs, in the checkout or the worktree. One outside Ralph's folder is an ordinary file. */
function notesOf(site: Site): HandOut[] {
  const { run, lane, checkout } = site;
  const { root } = run.workspace;
  const { agents, specs_dir } = run.config.files;
  const folder = insideRoot(root, specs_dir);
  const specs =
    folder && checkout.own.has(`${folder}/`)
      ? [root, lane.dir].flatMap((dir) => filesUnder(join(dir, folder))).map((name) => join(folder, name))
      : [];
  return [...new Set([agents, ".ralph/agent/memories.md", ...specs])]
    .filter((file) => checkout.own.has(insideRoot(root, file) ?? ""))
    .map((file) => handOutOf(site, file))
    .filter(({ copy }) => staysInside(lane.dir, copy));
}

/** A committed link on the way would lead a write out of the worktree. */
function staysInside(dir: string, path: string): boolean {
  const folder = unlessMissing(() => realpathSync(dirname(path)));
  return folder === null ? staysInside(dir, dirname(path)) : insideRoot(realpathSync(dir), folder) !== null;
}

function put({ lane }: Site, { path, copy, base }: HandOut, content: Buffer | string): void {
  if (!staysInside(lane.dir, copy)) {
    throw new RalphError(`A link on the way to ${path} leads out of the worktree ${lane.dir}.`, {
      hint: "Take that link out of git, or run without worktrees.",
    });
  }
  const bytes = Buffer.from(content);
  for (const place of [copy, base]) {
    if (isFile(place) && bytesOf(place)?.equals(bytes)) continue;
    rmSync(place, { force: true });
    writeAtomic(place, bytes, { durable: false });
  }
}

/** Brings the worktree's copies up to date, before an iteration. Gives the lane's task as its copy has it. */
export async function handOutCopies(site: Site): Promise<Task | null> {
  await collectCopies(site, null);
  rmSync(outMark(site), { force: true });
  for (const note of notesOf(site)) {
    const content = bytesOf(note.home) ?? bytesOf(note.copy);
    if (content) put(site, note, content);
  }
  const { list: trusted, entries } = site.ledger.read();
  const list = listOf(site);
  if (list && trusted) put(site, list, trusted.text);
  const progress = progressOf(site);
  put(site, progress, bytesOf(progress.home) ?? "");
  writeFileSync(outMark(site), "");
  return findEntry(entries, site.lane.holds)?.task ?? null;
}

/** Carries notes and list edits home. Gives the mark on `task`, where an agent has just worked on one. */
export async function collectCopies(site: Site, task: Task | null): Promise<Marks> {
  if (!existsSync(outMark(site))) return UNMARKED;
  carryProgressHome(progressOf(site));
  for (const note of notesOf(site)) await carryNoteHome(site, note);

  const list = listOf(site);
  const handedOut = list && readIfPresent(list.base);
  if (!list || !handedOut) return UNMARKED;
  const edited = readIfPresent(list.copy);
  if (edited === handedOut || (edited === null && !task)) return UNMARKED;
  const original = parseTaskList(sourceKey(site.lane.source), handedOut);
  const isTick = task && edited === tick(original, task.id).text;
  if (edited !== null && !isTick && (await isAsCommitted(site, list.path, edited))) return UNMARKED;
  const { marks, accepted } = await carryListHome(site, { original, edited, task });
  put(site, list, accepted);
  return marks;
}

/** An agent's `git checkout .` puts the committed version in a copy's place, and means no edit by it. */
async function isAsCommitted({ lane }: Site, path: string, text: string): Promise<boolean> {
  const commit = lane.work?.baseline.head ?? "HEAD";
  const { ok, stdout } = await tryGit(lane.dir, ["cat-file", "--filters", `${commit}:${path}`]);
  return ok && stdout === text;
}

/** The log at home only grows, so whatever is new in the copy goes to its end. */
function carryProgressHome({ home, copy, base }: HandOut): void {
  const [before, now] = [readIfPresent(base) ?? "", readIfPresent(copy)];
  if (now === null || now === before) return;
  const oldLines = new Set(now.startsWith(before) ? [] : before.split("\n"));
  const lines = (now.startsWith(before) ? now.slice(before.length) : now).split("\n");
  const added = lines.filter((line) => !oldLines.has(line)).join("\n");
  if (added.trim()) appendFileSync(home, added.replace(/\n?$/, "\n"));
  writeAtomic(base, now, { durable: false });
}

async function carryNoteHome(site: Site, note: HandOut): Promise<void> {
  const [before, now] = [bytesOf(note.base), isFile(note.copy) ? bytesOf(note.copy) : null];
  if (!now || before?.equals(now) || (await isAsCommitted(site, note.path, now.toString()))) return;
  // Two workers that both read the note at home would each write back only their own lines.
  await withLockInTurn(storePath(site.run.workspace, "notes"), () => mergeNote(site, note, before, now));
  writeAtomic(note.base, now, { durable: false });
}

/** Where the note was changed at home too, the lines of both stay. */
async function mergeNote(
  site: Site,
  { path, home, copy, base }: HandOut,
  before: Buffer | null,
  now: Buffer,
): Promise<void> {
  const { ledger, lane, emit } = site;
  const atHome = bytesOf(home);
  if (!atHome || before?.equals(atHome)) {
    // Git may not hold the version that this replaces.
    if (atHome && !now.includes(atHome)) keepCopy(ledger, path, atHome);
    writeAtomic(home, now);
  } else if (!atHome.equals(now)) {
    if (!before) writeAtomic(base, "", { durable: false });
    const merged = await tryGit(lane.dir, ["merge-file", "--union", "--stdout", home, base, copy]);
    if (merged.ok) writeAtomic(home, merged.stdout);
    else
      warn(emit, `${path} was also changed in the checkout. The worktree's is kept as ${keepCopy(ledger, path, now)}.`);
  }
}

/** Carries the last edits home, and leaves these files in the worktree as its branch has them. */
export async function withdrawCopies(site: Site): Promise<void> {
  await collectCopies(site, null);
  const paths = filesUnder(baseFolder(site));
  if (paths.length === 0) return;
  rmSync(outMark(site), { force: true });
  for (const path of paths) rmSync(join(site.lane.dir, path), { force: true });
  // It passes over the paths that git does not track, and then reports failure.
  await tryGit(site.lane.dir, ["checkout-index", "--quiet", "--force", "-z", "--stdin"], { stdin: joinNul(paths) });
  forgetHandOuts(site);
}

export function forgetHandOuts({ run, lane }: Site): void {
  rmSync(handOutFolder(run.workspace, lane.id), { recursive: true, force: true });
}
