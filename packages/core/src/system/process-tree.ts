import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode } from "./errno.ts";
import {
  describeProcess,
  HAS_PROC,
  type ProcessIdentity,
  type ProcessRow,
  ps,
  psRows,
  readProc,
} from "./process-identity.ts";

/**
 * Agents start their tools in other process groups, and a daemon loses its parent. The environment
 * is inherited through both, so a tag in this variable finds them all, even after Ralph has died.
 */
const TAG_VARIABLE = "RALPH_PROCESS_TAGS";
const GRACE_MS = 3000;
const KILL_WAIT_MS = 2000;

export function withTag(env: NodeJS.ProcessEnv, tag: string): NodeJS.ProcessEnv {
  return { ...env, [TAG_VARIABLE]: `${env[TAG_VARIABLE] ?? ":"}${tag}:` };
}

/** The ids in `/proc` now. Empty on other systems. */
export function currentPids(): Set<number> {
  return new Set(HAS_PROC ? readdirSync("/proc").map(Number).filter(Number.isInteger) : []);
}

export function listProcesses(skip?: Set<number>): ProcessRow[] {
  if (!HAS_PROC) return psRows("-ax");
  const pids = currentPids();
  // The pid of a process that has gone may be handed to one that matters.
  for (const pid of skip ?? []) if (!pids.has(pid)) skip?.delete(pid);
  return [...pids].flatMap((pid) => (skip?.has(pid) ? [] : (describeProcess(pid) ?? [])));
}

function tagTester(tag: string): (pid: number) => boolean {
  const pattern = new RegExp(`${TAG_VARIABLE}=[\\w:-]*:${tag}:`);
  if (HAS_PROC) return (pid) => pattern.test(readProc(pid, "environ") ?? "");
  const tagged = ps("-axEww", "-o", "pid=", "-o", "command=")
    .split("\n")
    .filter((line) => pattern.test(line))
    .map((line) => Number.parseInt(line, 10));
  return (pid) => tagged.includes(pid);
}

export interface ProcessTree {
  /** Looks for members now, and remembers them in case they later shed tag, session and parent. */
  survey(): ProcessRow[];
  /** SIGTERM, then SIGKILL for what ignores it. Gives the number of processes that it met. */
  end(): Promise<number>;
}

interface TreeOptions {
  tag: string;
  /** A detached child of this process, whose session belongs to the tree. */
  leader?: number;
  /** Pids that were there before the tree. Skipping them makes a survey cheap. */
  strangers?: Set<number>;
  /** What an earlier survey found. */
  members?: readonly ProcessIdentity[];
}

/** Every process that carries `tag`, shares a session with one, or descends from one. */
export function trackProcessTree({ tag, leader, strangers, members: earlier = [] }: TreeOptions): ProcessTree {
  let known = new Map(earlier.map(({ pid, start }) => [pid, start]));

  function survey(): ProcessRow[] {
    const rows = listProcesses(strangers);
    if (rows.length === 0) return [];
    const ownSession = describeProcess(process.pid)?.session;
    const candidates = rows.filter((row) => row.session !== ownSession);
    const isTagged = tagTester(tag);
    const members = new Set(
      candidates.filter((row) => known.get(row.pid) === row.start || row.session === leader || isTagged(row.pid)),
    );
    // A Set's iterator also visits what is added on the way.
    for (const member of members) {
      for (const row of candidates) {
        if (row.parent === member.pid || row.session === member.session) members.add(row);
      }
    }
    known = new Map([...members].map((row) => [row.pid, row.start]));
    return [...members];
  }

  async function end(): Promise<number> {
    const met = new Set<number>();
    const killAt = performance.now() + GRACE_MS;
    for (let rows = survey(); rows.length > 0 && performance.now() < killAt + KILL_WAIT_MS; rows = survey()) {
      const late = performance.now() >= killAt;
      for (const { pid } of rows) {
        if (late || !met.has(pid)) sendSignal(pid, late ? "SIGKILL" : "SIGTERM");
        met.add(pid);
      }
      await sleep(25);
    }
    return met.size;
  }

  return { survey, end };
}

/** A process that has just ended, or that turned into another user's, is passed over. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (!hasCode(error, "ESRCH", "EPERM")) throw error;
  }
}
