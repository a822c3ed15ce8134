// Every access to known-projects.json goes through `withStore`: the lock is advisory, and binds only those who take it.
import { existsSync, lstatSync, renameSync, statSync, unlinkSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import type { Problem } from "../errors.ts";
import { hasCode } from "../system/errno.ts";
import { type Fields, isFields, nestsTooDeep, parseJson, textOf } from "../system/fields.ts";
import { corruptCopyPath, readTextIfPresent } from "../system/files.ts";
import { refuseLaterFormat } from "../system/format-version.ts";
import { withLock } from "../system/lock.ts";

/** A project in `~/.ralph/known-projects.json`. */
export interface KnownProject {
  /** The project's root. */
  path: string;
  /** Not unique: two projects can share a name. */
  name: string;
  /** When a run last started there, in RFC 3339; null where that was not recorded. */
  lastSeen: string | null;
}

export interface ProjectList {
  projects: KnownProject[];
  /** Entries whose folder no longer exists. They are not in `projects`. */
  vanished: KnownProject[];
  problems: Problem[];
}

/** Keys that other tools added are kept. */
type Entry = Fields & { path: string };
type Store = Fields & { projects: Entry[] };

const storeFile = (home: string): string => join(home, ".ralph", "known-projects.json");

/** The known projects. Those that have vanished are dropped from the file, unless `readOnly` is set. */
export async function listProjects(home: string, options: { readOnly?: boolean } = {}): Promise<ProjectList> {
  if (!existsSync(join(home, ".ralph"))) return { projects: [], vanished: [], problems: [] };
  return withStore(home, (entries) => entries, options.readOnly);
}

/** Adds the project at the absolute path `root`, or renews its entry. A new entry's name defaults to the folder's. */
export function registerProject(home: string, root: string, options: { name?: string } = {}): Promise<ProjectList> {
  return withStore(home, (entries) => {
    const known = entries.find(({ path }) => path === root);
    const name = options.name ?? textOf(known?.name) ?? basename(root);
    const entry = { ...known, path: root, name, last_seen: new Date().toISOString() };
    return known ? entries.map((other) => (other === known ? entry : other)) : [...entries, entry];
  });
}

/** Removes the entry for `root`. The project's own files stay. */
export function forgetProject(home: string, root: string): Promise<ProjectList> {
  return withStore(home, (entries) => entries.filter(({ path }) => path !== root));
}

function withStore(home: string, change: (entries: Entry[]) => Entry[], readOnly = false): Promise<ProjectList> {
  const file = storeFile(home);
  const lockPath = `${file}.lock`;
  removeFlockFile(lockPath);
  async function update(): Promise<ProjectList> {
    const problems: Problem[] = [];
    const store = readStore(file) ?? setAside(file, problems, readOnly);
    const vanished = store.projects.filter(({ path }) => hasVanished(path));
    const present = store.projects.filter((entry) => !vanished.includes(entry));
    const projects = change([...new Map(present.map((entry) => [entry.path, entry])).values()]);
    if (!readOnly && JSON.stringify(projects) !== JSON.stringify(store.projects)) {
      // Most calls only read, and need not load the writer.
      const { writeJsonAtomic } = await import("../system/atomic-write.ts");
      writeJsonAtomic(file, { ...store, projects });
    }
    return { projects: projects.map(toProject), vanished: vanished.map(toProject), problems };
  }
  return withLock(file, update, { lockPath, shared: true });
}

/** A tool that locks with flock leaves an ordinary file where the lock's folder has to go. */
function removeFlockFile(lockPath: string): void {
  try {
    if (lstatSync(lockPath, { throwIfNoEntry: false })?.isFile()) unlinkSync(lockPath);
  } catch (error) {
    // Another process removed it first, and may hold the lock already.
    if (!hasCode(error, "ENOENT", "EISDIR", "EPERM")) throw error;
  }
}

/** Null where the file is corrupt. */
function readStore(file: string): Store | null {
  const text = readTextIfPresent(file)?.trim();
  if (!text) return { projects: [] };
  const store = parseJson(text);
  refuseLaterFormat(file, store);
  const isEntry = (entry: unknown): boolean => isFields(entry) && isAbsolute(textOf(entry.path) ?? "");
  if (nestsTooDeep(store)) return null;
  return isFields(store) && Array.isArray(store.projects) && store.projects.every(isEntry) ? (store as Store) : null;
}

function setAside(file: string, problems: Problem[], readOnly: boolean): Store {
  const copy = corruptCopyPath(file);
  if (!readOnly) renameSync(file, copy);
  const outcome = readOnly ? "" : ` It was set aside as ${copy}; each project comes back with its next run.`;
  problems.push({ path: file, message: `${file} is corrupt: it is not a JSON list of projects.${outcome}` });
  return { projects: [] };
}

/** A folder that cannot be reached just now is still a project. */
function hasVanished(path: string): boolean {
  try {
    return !statSync(path).isDirectory();
  } catch (error) {
    return hasCode(error, "ENOENT", "ENOTDIR");
  }
}

function toProject(entry: Entry): KnownProject {
  return { path: entry.path, name: textOf(entry.name) ?? basename(entry.path), lastSeen: textOf(entry.last_seen) };
}
