import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode } from "./errno.ts";
import { isInOwnNamespace, type ProcessIdentity } from "./process-identity.ts";
import {
  describeProcess,
  HAS_PROC,
  hasOwnProcessTable,
  innermostPid,
  type ProcessRow,
  pidNamespaceOf,
  ps,
  psRows,
  readProc,
} from "./process-table.ts";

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

/** The process under the pid that it has here. A host sees those of its containers, but not the other way round. */
export function findProcess(identity: ProcessIdentity): ProcessRow | null {
  const { pid, start, namespace } = identity;
  if (isInOwnNamespace(identity)) {
    const row = describeProcess(pid);
    return row?.start === start ? row : null;
  }
  const matches = (row: ProcessRow): boolean =>
    row.start === start && innermostPid(row.pid) === pid && (pidNamespaceOf(row.pid) ?? namespace) === namespace;
  return listProcesses().find(matches) ?? null;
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
  /** It gets no SIGTERM. */
  spared?: number;
  /** Pids that were there before the tree. Skipping them makes a survey cheap. */
  strangers?: Set<number>;
  /** What an earlier survey found. */
  members?: readonly ProcessIdentity[];
  /** For another process's tree: that process, which is taken to be dead, and in whose namespace `members` are. */
  owner?: ProcessIdentity;
}

/** Every process that carries `tag`, shares a session with one, or descends from one. */
export function trackProcessTree(options: TreeOptions): ProcessTree {
  const { tag, leader, spared, strangers, members: earlier = [], owner } = options;
  // In a copy of a project, the original's run counts as dead. Its processes are not the copy's to end.
  if (owner && findProcess(owner)) return { survey: () => [], end: async () => 0 };
  let known = new Map(owner && !isInOwnNamespace(owner) ? [] : earlier.map(({ pid, start }) => [pid, start]));

  function survey(): ProcessRow[] {
    const rows = listProcesses(strangers);
    if (rows.length === 0) return [];
    const ownSession = describeProcess("self")?.session;
    const candidates = rows.filter((row) => row.session !== ownSession && pidToSignal(row.pid) !== null);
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
        if (late || (!met.has(pid) && pid !== spared)) sendSignal(pid, late ? "SIGKILL" : "SIGTERM");
        met.add(pid);
      }
      await sleep(25);
    }
    return met.size;
  }

  return { survey, end };
}

/** Null for a process that `/proc` shows from outside this pid namespace. */
function pidToSignal(pid: number): number | null {
  if (hasOwnProcessTable()) return pid;
  return pidNamespaceOf(pid) === pidNamespaceOf("self") ? innermostPid(pid) : null;
}

/** `pid` is that of a `ProcessRow`. False where the process has just ended, is another user's, or is out of reach. */
export function sendSignal(pid: number, signal: NodeJS.Signals): boolean {
  const target = pidToSignal(pid);
  try {
    return target !== null && process.kill(target, signal);
  } catch (error) {
    if (hasCode(error, "ESRCH", "EPERM")) return false;
    throw error;
  }
}
