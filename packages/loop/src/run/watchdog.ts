import { spawn } from "node:child_process";
import { runNotes } from "@ralph/core/state/journal";
import { isAlive } from "@ralph/core/system/process-identity";
import { trackProcessTree } from "@ralph/core/system/process-tree";
import type { Workspace } from "@ralph/core/workspace";
import type { Surroundings } from "./request.ts";

/**
 * Starts a shell that waits on a pipe from this process. If the pipe closes without a word, this
 * process was killed, and the shell becomes `ralph __reap`. Gives the function that dismisses it.
 */
export function startWatchdog({ workspace, ralphArgv, env }: Surroundings, loopId: string, tag: string): () => void {
  const argv = [
    "-c",
    'read -r word || exec "$@"',
    "ralph-watchdog",
    ...ralphArgv,
    "__reap",
    workspace.root,
    loopId,
    tag,
  ];
  const child = spawn("/bin/sh", argv, { cwd: "/", env, detached: true, stdio: ["pipe", "ignore", "ignore"] });
  // Without it, the next run still ends what a crash left.
  child.on("error", () => {}).unref();
  child.stdin.on("error", () => {});
  return () => child.stdin.end("done\n");
}

/** What the watchdog does: ends everything that a killed run had started, and notes when that was over. */
export async function reap(workspace: Workspace | null, loopId: string, tag: string): Promise<void> {
  await trackProcessTree({ tag }).end();
  const note = workspace && runNotes.get(workspace, loopId);
  if (note) runNotes.put(workspace, { ...note, reapedMs: Date.now() });
}

export interface Crash {
  loopIds: string[];
  survivors: number;
  atMs: number | null;
}

/** Ends what crashed runs have left running. They are known by their tag, so no stranger with a reused pid is hit. */
export async function endSurvivors(workspace: Workspace): Promise<Crash | null> {
  const dead = runNotes.all(workspace).filter((note) => !isAlive(note.owner));
  if (dead.length === 0) return null;
  let survivors = 0;
  for (const { tag } of dead) survivors += await trackProcessTree({ tag }).end();
  const atMs = Math.max(...dead.map((note) => note.reapedMs ?? Infinity));
  return {
    loopIds: dead.map((note) => note.id),
    survivors,
    atMs: Number.isFinite(atMs) && survivors === 0 ? atMs : null,
  };
}
