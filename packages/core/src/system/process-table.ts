// The processes that this one can see, from `/proc` or `ps`.
import { execFileSync } from "node:child_process";
import { readFileSync, readlinkSync } from "node:fs";
import { hasCode } from "./errno.ts";

export interface ProcessRow {
  /** As `/proc` or `ps` numbers it. */
  pid: number;
  /** Opaque; compare for equality only. */
  start: string;
  parent: number;
  /** The session on Linux, the process group elsewhere. A detached child leads both. */
  session: number;
  name: string;
}

export const HAS_PROC = process.platform === "linux";

let bootId: string | undefined;

/** A file of `/proc/<pid>`, or null where the process is gone or another user's. */
export function readProc(pid: number | "self", file: string): string | null {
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
export function describeProcess(pid: number | "self"): ProcessRow | null {
  if (pid !== "self" && !(Number.isInteger(pid) && pid > 0)) return null;
  if (!HAS_PROC) return psRows("-p", String(pid === "self" ? process.pid : pid))[0] ?? null;
  const stat = readProc(pid, "stat");
  if (!stat) return null;
  // The name may hold spaces and brackets, so fields count from the last ")".
  const nameEnd = stat.lastIndexOf(")");
  const fields = stat.slice(nameEnd + 2).split(" ");
  if (fields[0] === "Z" || fields[0] === "X") return null;
  bootId ??= readFileSync("/proc/sys/kernel/random/boot_id", "utf8").slice(0, 8);
  return {
    pid: Number.parseInt(stat, 10),
    parent: Number(fields[1]),
    session: Number(fields[3]),
    start: `${bootId}.${fields[19]}`,
    name: stat.slice(stat.indexOf("(") + 1, nameEnd),
  };
}

/** The boot of the kernel under which a process started; null where `start` does not say. */
export const bootOf = (start: string): string | null => /^(\w+)\.\d+$/.exec(start)?.[1] ?? null;

function readProcLink(path: string): string | null {
  try {
    return readlinkSync(`/proc/${path}`);
  } catch (error) {
    if (hasCode(error, "ENOENT", "ESRCH", "EACCES", "EPERM")) return null;
    throw error;
  }
}

/** The number of a process's pid namespace; null where it is gone or another user's. */
export const pidNamespaceOf = (pid: number | "self"): string | null =>
  readProcLink(`${pid}/ns/pid`)?.match(/\d+/)?.[0] ?? null;

/** The kernel gives its first pid namespace this number. Every other lies inside that one. */
const HOST_NAMESPACE = "4026531836";

/** False inside a container, from where the host's processes cannot be seen. */
export const isOnHost = (): boolean => !HAS_PROC || pidNamespaceOf("self") === HOST_NAMESPACE;

let procIsOwn: boolean | undefined;

/** False in a pid namespace that has mounted no `/proc` of its own: the pids in there are not those that `kill` takes. */
export function hasOwnProcessTable(): boolean {
  procIsOwn ??= !HAS_PROC || readProcLink("self") === String(process.pid);
  return procIsOwn;
}

/** The pid by which a process knows itself, which in a container is not the one that the host sees. */
export function innermostPid(pid: number): number {
  return Number(readProc(pid, "status")?.match(/^NSpid:.*\s(\d+)$/m)?.[1] ?? pid);
}
