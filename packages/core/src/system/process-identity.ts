// Who a process is, and whether it lives: by its pid in the same pid namespace, and else by its owner file.
import { accessSync, constants } from "node:fs";
import { basename, join } from "node:path";
import { hasCode } from "./errno.ts";
import { namesIn } from "./files.ts";
import { ownerOf, readOwnerFile } from "./owner-file.ts";
import { knownProcessFolders } from "./process-folder.ts";
import { bootOf, describeProcess, HAS_PROC, hasOwnProcessTable, pidNamespaceOf } from "./process-table.ts";

/** A pid alone is not enough: the system hands it out again, and each container counts from 1. */
export interface ProcessIdentity {
  pid: number;
  /** Opaque; compare for equality only. */
  start: string;
  /** The pid namespace. Release 0.1.0 recorded none, and such a process is judged by its pid. */
  namespace?: string;
}

/** "unknown" is never treated as dead. */
export type Life = "alive" | "dead" | "unknown";

export interface JudgedProcess extends ProcessIdentity {
  life: Life;
}

let own: ProcessIdentity | undefined;

/** Call `showLife` before it goes into a project's records, or other pid namespaces will take this process for dead. */
export function ownIdentity(): ProcessIdentity {
  own ??= {
    pid: process.pid,
    start: describeProcess("self")?.start ?? "unknown",
    namespace: (HAS_PROC && pidNamespaceOf("self")) || process.platform,
  };
  return own;
}

export function isSameProcess(a: ProcessIdentity | null | undefined, b: ProcessIdentity | null | undefined): boolean {
  return Boolean(a && b && a.pid === b.pid && a.start === b.start && a.namespace === b.namespace);
}

/** Whether its pid can be looked up from here. A namespace's number is only unique within one boot. */
export function isInOwnNamespace({ start, namespace }: ProcessIdentity): boolean {
  if (namespace === undefined) return true;
  const self = ownIdentity();
  return namespace === self.namespace && bootOf(start) === bootOf(self.start) && hasOwnProcessTable();
}

/** True also where that cannot be told. */
export const isAlive = (identity: ProcessIdentity): boolean => lifeOf(identity) !== "dead";

/** `folders` gives the places where its owner file may be. */
export function lifeOf(identity: ProcessIdentity, folders: () => string[] = knownProcessFolders): Life {
  return lifeByPid(identity) ?? lifeByFile(identity, folders());
}

/** For the process that an owner file names. */
export function lifeOfOwner(path: string): Life {
  return lifeByPid(ownerOf(basename(path))) ?? readOwnerFile(path, ownIdentity());
}

/** A process removes its file as it exits, so one that has none in a folder that can be read has ended. */
export function lifeByFile(identity: ProcessIdentity, folders: readonly string[]): Life {
  const readable = folders.filter(canRead);
  const lives = readable.flatMap((folder) =>
    namesIn(folder)
      .filter((name) => isSameProcess(ownerOf(name), identity))
      .map((name) => readOwnerFile(join(folder, name), ownIdentity())),
  );
  if (lives.includes("alive")) return "alive";
  return readable.length === 0 || lives.includes("unknown") ? "unknown" : "dead";
}

function canRead(folder: string): boolean {
  try {
    accessSync(folder, constants.R_OK);
    return true;
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EACCES", "EPERM")) return false;
    throw error;
  }
}

/** Null where the pid cannot tell. */
function lifeByPid(identity: ProcessIdentity): Life | null {
  const { pid, start, namespace } = identity;
  if (isSameProcess(identity, ownIdentity())) return "alive";
  if (!isInOwnNamespace(identity)) return null;
  const row = describeProcess(pid);
  // With `hidepid`, /proc leaves out other users' processes.
  if (!row && namespace !== undefined && isAnotherUsers(pid)) return null;
  return row?.start === start ? "alive" : "dead";
}

function isAnotherUsers(pid: number): boolean {
  try {
    if (pid > 0) process.kill(pid, 0);
    return false;
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}

/** For messages: "process 12", with what the user must know before they look for that pid. */
export function nameProcess(identity: (ProcessIdentity & { life?: Life }) | null): string {
  if (!identity) return "process unknown";
  const name = `process ${identity.pid}`;
  if (isInOwnNamespace(identity)) return name;
  if ((identity.life ?? lifeOf(identity)) !== "unknown") return `${name} of another pid namespace`;
  return `${name} of another container or machine, and Ralph cannot tell whether it still runs. If it has ended, use \`ralph loops prune --force\``;
}
