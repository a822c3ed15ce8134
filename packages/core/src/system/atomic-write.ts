import * as fs from "node:fs";
import { dirname } from "node:path";
import { hasCode, unlessMissing } from "./errno.ts";
import { scratchPath } from "./scratch.ts";

interface WriteOptions {
  /** False skips the wait for the disk. For files that Ralph can rebuild after a power cut. */
  durable?: boolean;
  /** False replaces a link itself. For files that are never the user's, in a folder that an agent can write to. */
  followsLink?: boolean;
  /** For a file that is not there yet. */
  mode?: number;
}

/**
 * Replaces the file in one step, making its folder if need be. Keeps its mode and follows a link.
 * Not write-file-atomic: what that leaves after a kill, `TODO.md.1234`, cannot be told from a user's own copy.
 */
export function writeAtomic(path: string, data: string | Buffer, options: WriteOptions = {}): void {
  const { durable = true, followsLink = true } = options;
  const old = followsLink ? unlessMissing(() => fs.statSync(path, { throwIfNoEntry: false })) : fileStats(path);
  if (!old) fs.mkdirSync(dirname(path), { recursive: true });
  const target = (old && followsLink && unlessMissing(() => fs.realpathSync.native(path))) || path;
  const scratch = scratchPath(target);
  try {
    fs.writeFileSync(scratch, data, { flag: "wx", mode: old?.mode ?? options.mode, flush: durable });
    // Root, as in a container, must not take over a user's file.
    if (old?.uid && process.getuid?.() === 0) fs.chownSync(scratch, old.uid, old.gid);
    if (old) fs.chmodSync(scratch, old.mode);
    fs.renameSync(scratch, target);
    if (durable) flushFolder(dirname(target));
  } catch (error) {
    fs.rmSync(scratch, { force: true });
    throw error;
  }
}

function fileStats(path: string): fs.Stats | null {
  const stats = unlessMissing(() => fs.lstatSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() ? stats : null;
}

/** A rename is on the disk only once its folder is. */
function flushFolder(folder: string): void {
  const descriptor = fs.openSync(folder, "r");
  try {
    fs.fsyncSync(descriptor);
  } catch (error) {
    // Some shared and network file systems cannot do this for a folder.
    if (!hasCode(error, "EINVAL", "ENOTSUP")) throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}

export function writeJsonAtomic(path: string, value: unknown, options?: WriteOptions): void {
  writeAtomic(path, `${JSON.stringify(value, null, 2)}\n`, options);
}
