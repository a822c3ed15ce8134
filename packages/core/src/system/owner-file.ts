// An owner file names a process, and shows across pid namespaces whether it lives: it is a named pipe that the
// process holds open. The kernel closes it at any death and never during a pause, and no child inherits it.
// Unlike a socket, a pipe is probed synchronously, needs only read permission, and takes a path of any length.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { hostname } from "node:os";
import { basename, dirname } from "node:path";
import { hasCode } from "./errno.ts";
import { readTextIfPresent } from "./files.ts";
import type { Life, ProcessIdentity } from "./process-identity.ts";
import { bootOf, HAS_PROC } from "./process-table.ts";

const { O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_RDWR } = fs.constants;

/** ext2 to ext4, XFS, Btrfs, ZFS, F2FS, bcachefs, tmpfs and overlayfs, which only one kernel has mounted at a time. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0xca451a4e, 0x01021994, 0x794c7630];
const LOCAL = "local";

/** Two processes reach the same pipe by its name only if this is equal. Each mount of a shared folder has its own pipes. */
function mountOf(folder: string, { start }: ProcessIdentity): string {
  if (HAS_PROC && LOCAL_FILE_SYSTEMS.includes(fs.statfsSync(folder).type >>> 0)) return LOCAL;
  return `${bootOf(start)}.${fs.statSync(folder).dev}`;
}

let machine: string | undefined;

/** It outlasts a reboot. The host name is part of it, since the containers of one image share its machine id. */
function ownMachine(): string {
  machine ??= process
    .getBuiltinModule("node:crypto")
    .createHash("sha256")
    .update(`${readTextIfPresent("/etc/machine-id")}${hostname()}`)
    .digest("hex")
    .slice(0, 8);
  return machine;
}

/** A name that no other file has had. Release 0.1.0 wrote no "@" parts, and reads only the pid and the start. */
export function newOwnerName(self: ProcessIdentity, folder: string): string {
  const random = Math.floor(Math.random() * 2 ** 48).toString(36);
  return [`${self.pid}-${self.start}-${random}`, self.namespace, ownMachine(), mountOf(folder, self)].join("@");
}

export function ownerOf(name: string): ProcessIdentity {
  const [pid, start = ""] = name.split("-");
  return { pid: Number(pid), start, namespace: name.split("@")[1] };
}

/** Pipes that this process holds until it ends. A link to one is far cheaper than a new pipe. */
const lastingPipes = new Set<string>();
const devicesWithoutPipes = new Set<number>();

/** Has later owner files link to the one at `path`, which this process keeps until it ends. */
export function reusePipe(path: string): void {
  if (fs.lstatSync(path).isFIFO()) lastingPipes.add(path);
}

/**
 * Gives the function that lets go of it. Without a pipe to link to, and where a new one is not wanted
 * or cannot be made, it is a plain file, which shows no death.
 */
export function createOwnerFile(path: string, { newPipe }: { newPipe: boolean }): () => void {
  if ([...lastingPipes].some((pipe) => tryLink(pipe, path))) return () => {};
  if (!newPipe || !makePipe(path)) {
    fs.writeFileSync(path, "");
    return () => {};
  }
  let descriptor: number | null = fs.openSync(path, O_RDWR);
  return () => {
    if (descriptor !== null) fs.closeSync(descriptor);
    descriptor = null;
  };
}

function tryLink(pipe: string, path: string): boolean {
  try {
    fs.linkSync(pipe, path);
    return true;
  } catch {
    // It is on another device, or has been deleted.
    return false;
  }
}

/** Node has no call for it. Other systems have no pid namespaces, and their containers run under another kernel. */
function makePipe(path: string): boolean {
  const { dev } = fs.statSync(dirname(path));
  if (!HAS_PROC || devicesWithoutPipes.has(dev)) return false;
  const env = { PATH: `/usr/bin:/bin:${process.env.PATH ?? "/usr/local/bin"}` };
  spawnSync("mkfifo", ["-m", "644", "--", path], { env, stdio: "ignore" });
  if (fs.existsSync(path)) return true;
  devicesWithoutPipes.add(dev);
  return false;
}

/** What the file alone tells `self` about its owner. */
export function readOwnerFile(path: string, self: ProcessIdentity): Life {
  const [, , machine, mount] = basename(path).split("@");
  const [boot, ownBoot] = [bootOf(ownerOf(basename(path)).start), bootOf(self.start)];
  try {
    const pipe = probePipe(path);
    if (pipe === "held") return "alive";
    const sameMount = mount === mountOf(dirname(path), self);
    if (pipe === "free" && sameMount) return "dead";
    // Another boot is this machine's past, unless a second kernel can have the folder too.
    const rebooted = boot && ownBoot && boot !== ownBoot && (sameMount || machine === ownMachine());
    return rebooted ? "dead" : "unknown";
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return "dead";
    if (hasCode(error, "EACCES", "EPERM", "ELOOP", "ENXIO", "EOPNOTSUPP")) return "unknown";
    throw error;
  }
}

/** Reading an empty pipe gives its end where nobody has it open for writing, and would wait where somebody has. */
function probePipe(path: string): "held" | "free" | "no pipe" {
  const descriptor = fs.openSync(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
  try {
    if (!fs.fstatSync(descriptor).isFIFO()) return "no pipe";
    return fs.readSync(descriptor, Buffer.alloc(1)) === 0 ? "free" : "held";
  } catch (error) {
    if (hasCode(error, "EAGAIN")) return "held";
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}
