import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { hasCode } from "./errno.ts";

/** A pid alone is not enough: the system hands it out again. */
export interface ProcessIdentity {
  pid: number;
  /** Opaque; compare for equality only. */
  start: string;
}

export interface ProcessRow extends ProcessIdentity {
  parent: number;
  /** The session on Linux, the process group elsewhere. A detached child leads both. */
  session: number;
  name: string;
}

export const HAS_PROC = process.platform === "linux";

let bootId: string | undefined;

/** A file of `/proc/<pid>`, or null where the process is gone or another user's. */
export function readProc(pid: number, file: string): string | null {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch (error) {
    if (hasCode(error, "ENOENT", "ESRCH", "EACCES", "EPERM")) return null;
    throw error;
  }
}

/** What `ps` prints, in a fixed language and time zone; "" where it finds no process. */
export function ps(...args: string[]): string {
  try {
    const env = { PATH: "/bin:/usr/bin", LC_ALL: "C", TZ: "UTC" };
    return execFileSync("ps", args, { env, encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });
  } catch (error) {
    if ((error as { status?: number }).status === 1) return "";
    throw error;
  }
}

/** Living processes as `ps` lists them, for systems without `/proc`. */
export function psRows(...selection: string[]): ProcessRow[] {
  const columns = ["pid=", "ppid=", "pgid=", "stat=", "lstart=", "ucomm="].flatMap((name) => ["-o", name]);
  return ps(...selection, ...columns)
    .split("\n")
    .flatMap((line) => {
      const [pid, parent, session, state, ...rest] = line.trim().split(/\s+/);
      if (!state || state.startsWith("Z")) return [];
      const [start, name] = [rest.slice(0, 5).join("_"), rest.slice(5).join(" ")];
      return [{ pid: Number(pid), parent: Number(parent), session: Number(session), start, name }];
    });
}

/** Null where no such process lives. A zombie counts as dead. */
export function describeProcess(pid: number): ProcessRow | null {
  if (!Number.isInteger(pid) || pid <= 0) return null;
  if (!HAS_PROC) return psRows("-p", String(pid))[0] ?? null;
  const stat = readProc(pid, "stat");
  if (!stat) return null;
  // The name may hold spaces and brackets, so fields count from the last ")".
  const nameEnd = stat.lastIndexOf(")");
  const fields = stat.slice(nameEnd + 2).split(" ");
  if (fields[0] === "Z" || fields[0] === "X") return null;
  bootId ??= readFileSync("/proc/sys/kernel/random/boot_id", "utf8").slice(0, 8);
  return {
    pid,
    parent: Number(fields[1]),
    session: Number(fields[3]),
    start: `${bootId}.${fields[19]}`,
    name: stat.slice(stat.indexOf("(") + 1, nameEnd),
  };
}

let own: ProcessIdentity | undefined;

export function ownIdentity(): ProcessIdentity {
  own ??= { pid: process.pid, start: describeProcess(process.pid)?.start ?? "unknown" };
  return own;
}

export function isAlive({ pid, start }: ProcessIdentity): boolean {
  return pid === process.pid ? ownIdentity().start === start : describeProcess(pid)?.start === start;
}
