// Reads the two files in which loops announce themselves: loop.lock and loops.json.
import { join, relative, resolve } from "node:path";
import { type Problem, RalphError } from "../errors.ts";
import { type Fields, isFields, parseJson, textOf, wholeOf } from "../system/fields.ts";
import { readTextIfPresent } from "../system/files.ts";
import { refuseLaterFormat } from "../system/format-version.ts";
import { orProblem } from "../system/problems.ts";
import { processFolder } from "../system/process-folder.ts";
import {
  isInOwnNamespace,
  type JudgedProcess,
  type Life,
  lifeByFile,
  lifeOf,
  type ProcessIdentity,
} from "../system/process-identity.ts";
import { resolveWorkspace } from "../workspace.ts";
import { isInside } from "./checkouts.ts";
import { foreignProcess } from "./liveness.ts";

/** The name under which a project's in-place loop is listed. */
export const PRIMARY = "(primary)";

export interface LoopRecord {
  id: string;
  /** It comes from the main checkout's loop.lock. */
  primary: boolean;
  /** ralph-orchestrator wrote it. */
  foreign: boolean;
  /** In the loop's own pid namespace. */
  pid: number;
  /** Null where the loop is stale. */
  process: JudgedProcess | null;
  started: string;
  prompt: string;
  /** As recorded, and so unchecked. */
  worktreePath: string | null;
  /** As recorded, and so unchecked. */
  eventsFile: string | null;
}

export const lockFile = (checkout: string): string => join(checkout, ".ralph", "loop.lock");
export const registryFile = (projectRoot: string): string => join(projectRoot, ".ralph", "loops.json");
export const stopMarker = (checkout: string): string => join(checkout, ".ralph", "stop-requested");

export function readMarker(checkout: string, name: "current-events" | "current-loop-id"): string | null {
  return readTextIfPresent(join(checkout, ".ralph", name))?.trim() || null;
}

/** Every announced loop, running or stale, the in-place one first. It changes nothing. */
export function readLoopRecords(projectRoot: string, problems: Problem[] = []): LoopRecord[] {
  const primary = orProblem(lockFile(projectRoot), problems, () => readPrimary(projectRoot));
  const path = registryFile(projectRoot);
  const entries = orProblem(path, problems, () => readRegistry(projectRoot).loops) ?? [];
  const registered = entries.flatMap((entry, index) => {
    const record = toRecord(projectRoot, entry);
    if (!record) problems.push({ path, message: `Skipped entry ${index + 1} of ${path}: it lacks an id or a pid.` });
    return record ?? [];
  });
  return primary ? [primary, ...registered] : registered;
}

export function runningLoops(projectRoot: string): LoopRecord[] {
  return readLoopRecords(projectRoot).filter((record) => record.process);
}

/** A live loop of ralph-orchestrator. Its locks and ours do not exclude each other, so Ralph does not write beside it. */
export function foreignLoop(projectRoot: string): LoopRecord | null {
  return runningLoops(projectRoot).find((record) => record.foreign) ?? null;
}

export function refuseBesideForeignLoop(projectRoot: string): void {
  const loop = foreignLoop(projectRoot);
  if (!loop) return;
  throw new RalphError(`${projectRoot} is busy: ralph-orchestrator runs a loop there (process ${loop.pid}).`, {
    hint: "Wait for it, or end it with `ralph loops stop`.",
  });
}

/** Throws a SyntaxError where the file is corrupt. */
export function readRegistry(projectRoot: string): Fields & { loops: unknown[] } {
  const registry = parseJson(readTextIfPresent(registryFile(projectRoot))?.trim() || '{"loops":[]}');
  refuseLaterFormat(registryFile(projectRoot), registry);
  if (isFields(registry) && Array.isArray(registry.loops)) return { ...registry, loops: registry.loops };
  throw new SyntaxError("it is corrupt, and not a JSON list of loops");
}

function readPrimary(projectRoot: string): LoopRecord | null {
  const text = readTextIfPresent(lockFile(projectRoot))?.trim();
  if (!text) return null;
  const lock = parseJson(text);
  const id = (isFields(lock) && textOf(lock.id)) || readMarker(projectRoot, "current-loop-id") || PRIMARY;
  const record = isFields(lock) && toRecord(projectRoot, { ...lock, id });
  if (!record) throw new SyntaxError("it is corrupt, and names no process");
  return { ...record, primary: true };
}

/** Null for an entry that is not a loop's. */
export function toRecord(projectRoot: string, entry: unknown): LoopRecord | null {
  if (!isFields(entry)) return null;
  const [id, pid, start] = [textOf(entry.id), wholeOf(entry.pid), textOf(entry.pid_start)];
  if (!id || pid === null) return null;
  const started = textOf(entry.started) ?? "";
  const recordedPath = textOf(entry.worktree_path);
  const recordedRoot = textOf(entry.project) ?? projectRoot;
  let worktreePath = recordedPath ? resolve(projectRoot, recordedPath) : null;
  const isClaimed = (): boolean =>
    [projectRoot, worktreePath].some((checkout) => checkout && lockPid(checkout) === pid);
  const identity =
    start === null
      ? foreignProcess(pid, started, isClaimed)
      : { pid, start, namespace: textOf(entry.pid_namespace) ?? undefined };
  const life = !identity ? "dead" : start === null ? "alive" : lifeInProject(identity, projectRoot, recordedRoot);
  const process = identity && life !== "dead" ? { ...identity, life } : null;
  if (process && worktreePath && isInside(recordedRoot, worktreePath)) {
    worktreePath = join(projectRoot, relative(recordedRoot, worktreePath));
  }
  return {
    id,
    primary: false,
    foreign: start === null,
    pid,
    process,
    started,
    prompt: textOf(entry.prompt) ?? "",
    worktreePath,
    eventsFile: textOf(entry.events_file),
  };
}

/** A record that names another root is from this project under another path, as in a container, or from its original. */
function lifeInProject(identity: ProcessIdentity, projectRoot: string, recordedRoot: string): Life {
  const folders = (): string[] => [processFolder(resolveWorkspace(projectRoot))];
  if (recordedRoot === projectRoot) return lifeOf(identity, folders);
  // The original's process is none of a copy's business, so its pid proves nothing. It does not hold a copied pipe.
  const life = lifeByFile(identity, folders());
  return life === "unknown" && isInOwnNamespace(identity) ? "dead" : life;
}

function lockPid(checkout: string): unknown {
  const lock = parseJson(orProblem(checkout, [], () => readTextIfPresent(lockFile(checkout))) ?? "");
  return isFields(lock) ? lock.pid : null;
}
