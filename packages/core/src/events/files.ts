// Which events files a project has, and whose each one is.

import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import type { Problem } from "../errors.ts";
import { checkoutOf, listWorktrees } from "../loops/checkouts.ts";
import { PRIMARY, readMarker } from "../loops/registry.ts";
import { namesIn, statsOf } from "../system/files.ts";
import { formatStamp } from "../system/format.ts";

export interface EventsFile {
  path: string;
  name: string;
  /** For its events that name no loop themselves. */
  loopId: string;
}

const EVENTS_NAME = /^events(?:-.*)?\.jsonl$/;
const OWN_NAME = /^events-\d{8}-\d{6}-(.+)\.jsonl$/;

/** A free path for a loop's events: ralph-orchestrator's name with the loop's id added, since loops run side by side. */
export function newEventsFile(projectRoot: string, loopId: string, nowMs: number): string {
  const stamp = formatStamp(nowMs);
  const path = join(projectRoot, ".ralph", `events-${stamp}-${encodeURIComponent(loopId)}.jsonl`);
  return existsSync(path) ? newEventsFile(projectRoot, loopId, nowMs + 1000) : path;
}

export function loopIdInName(name: string): string | null {
  const encoded = OWN_NAME.exec(name)?.[1];
  return encoded ? percentDecode(encoded) : null;
}

/** In order of name, which is that of their start. ralph-orchestrator keeps a worktree loop's files in its worktree. */
export function listEventsFiles(projectRoot: string): EventsFile[] {
  const files = filesIn(projectRoot, PRIMARY);
  const worktrees = listWorktrees(projectRoot);
  if (worktrees.length === 0) return files;
  // A worktree also gets copies of the main checkout's files.
  const names = new Set(files.map(({ name }) => name));
  const others = worktrees.flatMap(({ path, loopId }) => (loopId ? filesIn(path, loopId) : []));
  return [...files, ...others.filter(({ name }) => !names.has(name))].sort((a, b) => (a.name < b.name ? -1 : 1));
}

function filesIn(checkout: string, loopId: string): EventsFile[] {
  const folder = join(checkout, ".ralph");
  return namesIn(folder)
    .filter((name) => EVENTS_NAME.test(name))
    .sort()
    .map((name) => ({ path: `${folder}/${name}`, name, loopId: loopIdInName(name) ?? loopId }));
}

/** `recorded`, taken from `checkout`, if it names an events file in a `.ralph` folder of this project; else null. */
export function checkedEventsFile(projectRoot: string, checkout: string, recorded: string): string | null {
  if (recorded.includes("\0")) return null;
  const path = resolve(checkout, recorded);
  const folder = dirname(path);
  if (!EVENTS_NAME.test(basename(path)) || basename(folder) !== ".ralph") return null;
  const owner = checkoutOf(projectRoot, dirname(folder));
  if (!owner || owner !== realpathSync(dirname(folder))) return null;
  return statsOf(path)?.isSymbolicLink() ? null : join(owner, ".ralph", basename(path));
}

/** The file that the checkout's `current-events` marker names; without a usable marker, its `.ralph/events.jsonl`. */
export function currentEventsFile(projectRoot: string, checkout: string, problems: Problem[]): string {
  const marked = readMarker(checkout, "current-events");
  const checked = marked && checkedEventsFile(projectRoot, checkout, marked);
  if (marked && !checked) {
    const path = join(checkout, ".ralph", "current-events");
    problems.push({ path, message: `Ignored ${path}: it names no events file of this project.` });
  }
  return checked || join(checkout, ".ralph", "events.jsonl");
}
