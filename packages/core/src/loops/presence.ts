import { randomBytes } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Problem } from "../errors.ts";
import { newEventsFile } from "../events/files.ts";
import { writeAtomic, writeJsonAtomic } from "../system/atomic-write.ts";
import { readTextIfPresent } from "../system/files.ts";
import { ownIdentity } from "../system/process-identity.ts";
import { removeDeadProcesses, showLife } from "../system/show-life.ts";
import { clip } from "../system/text.ts";
import { resolveWorkspace, type Workspace } from "../workspace.ts";
import { appendHistory, type HistoryStep } from "./history.ts";
import { type LiveStatus, liveFile, removeLiveFiles } from "./live-status.ts";
import { lockFile, readLoopRecords, registryFile, stopMarker } from "./registry.ts";
import { updateRegistry } from "./update-registry.ts";

export interface Announcement {
  id: string;
  prompt: string;
  /** Absolute. Without it, the loop works in place in the workspace's checkout. */
  worktreePath?: string;
}

/** A loop as other processes see it. */
export interface Presence {
  /** Absolute, and in the main project, so that it outlives a worktree. */
  eventsFile: string;
  problems: Problem[];
  /** Adds to the loop's history. */
  record(step: HistoryStep): void;
  /** True once for each request to stop after the iteration. */
  takeStopRequest(): boolean;
  /** Puts back what an agent has deleted or overwritten. */
  restore(): Promise<void>;
  /** `reason` goes into the history. Later calls do nothing. */
  withdraw(reason?: string): Promise<void>;
}

const PROMPT_LENGTH = 100;
const REQUEST_POLL_MS = 200;
/** What a shell reports for SIGKILL. */
const KILLED_EXIT_CODE = 137;

export function newLoopId(): string {
  return `loop-${Math.floor(Date.now() / 1000)}-${randomBytes(2).toString("hex")}`;
}

export function writeLiveStatus(projectRoot: string, loopId: string, status: LiveStatus): void {
  writeJsonAtomic(liveFile(projectRoot, loopId, "json"), status, { durable: false });
}

/**
 * Does what `ralph loops stop` asks through a file, where it cannot send a signal: from a container, another
 * machine or another user. It polls, because file events do not cross all of those. Gives the function that ends it.
 */
function obeyStopFiles(projectRoot: string, id: string): () => void {
  let stopping = false;
  const timer = setInterval(() => {
    // Not SIGKILL, which the first process of a container cannot send to itself.
    if (existsSync(liveFile(projectRoot, id, "kill"))) process.exit(KILLED_EXIT_CODE);
    if (stopping || !existsSync(liveFile(projectRoot, id, "stop-now"))) return;
    stopping = true;
    process.kill(process.pid, "SIGUSR2");
  }, REQUEST_POLL_MS).unref();
  return () => clearInterval(timer);
}

/**
 * Makes this process visible as a loop. From here on `ralph loops stop` may send it SIGUSR2, so handle
 * that first. The caller must already have the checkout to itself.
 */
export async function announceLoop(
  { root, projectRoot }: Pick<Workspace, "root" | "projectRoot">,
  { id, prompt, worktreePath }: Announcement,
): Promise<Presence> {
  const checkout = worktreePath ?? root;
  const project = resolveWorkspace(projectRoot);
  const eventsFile = newEventsFile(projectRoot, id, Date.now());
  const entry = {
    id,
    pid: process.pid,
    started: new Date().toISOString(),
    prompt: clip(prompt, PROMPT_LENGTH),
    pid_start: ownIdentity().start,
    pid_namespace: ownIdentity().namespace,
    project: projectRoot,
    events_file: relative(projectRoot, eventsFile),
  };
  const ownFiles = new Map<string, string>();
  if (!worktreePath) {
    ownFiles.set(join(root, ".ralph", "current-events"), root === projectRoot ? entry.events_file : eventsFile);
    ownFiles.set(join(root, ".ralph", "current-loop-id"), id);
    ownFiles.set(lockFile(root), `${JSON.stringify(entry, null, 2)}\n`);
  }
  const registers = checkout !== projectRoot;
  const stopRequests = [liveFile(projectRoot, id, "stop"), stopMarker(checkout)];
  const problems: Problem[] = [];
  let withdrawn = false;

  function takeStopRequest(): boolean {
    const found = stopRequests.filter((path) => existsSync(path));
    for (const path of found) rmSync(path, { force: true });
    return found.length > 0;
  }

  async function restore(): Promise<void> {
    if (withdrawn) return;
    showLife(project);
    mkdirSync(dirname(eventsFile), { recursive: true });
    if (!existsSync(eventsFile)) appendFileSync(eventsFile, "");
    for (const [path, text] of ownFiles) {
      if (readTextIfPresent(path) === text) continue;
      // A committed link in its place would lead the write elsewhere.
      rmSync(path, { force: true });
      writeAtomic(path, text, { durable: false });
    }
    if (registers && !readLoopRecords(projectRoot).some((record) => record.id === id && record.process)) {
      const add = { ...entry, worktree_path: checkout, workspace: checkout };
      problems.push(...(await updateRegistry(projectRoot, { remove: id, add })));
    }
  }

  async function withdraw(reason = "ended"): Promise<void> {
    if (withdrawn) return;
    withdrawn = true;
    stopObeying();
    takeStopRequest();
    removeLiveFiles(projectRoot, id);
    if (!worktreePath) rmSync(lockFile(root), { force: true });
    if (registers && existsSync(registryFile(projectRoot))) await updateRegistry(projectRoot, { remove: id });
    if (existsSync(projectRoot)) record({ kind: "loop_completed", reason });
  }

  const record = (step: HistoryStep): void => appendHistory(projectRoot, id, step);

  // A request that is already there was meant for an earlier run.
  takeStopRequest();
  removeLiveFiles(projectRoot, id);
  const stopObeying = obeyStopFiles(projectRoot, id);
  removeDeadProcesses(project);
  record({ kind: "loop_started", prompt });
  await restore();
  if (!registers && existsSync(registryFile(projectRoot))) problems.push(...(await updateRegistry(projectRoot, {})));
  return { eventsFile, problems, record, takeStopRequest, restore, withdraw };
}
