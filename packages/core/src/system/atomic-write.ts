import * as fs from "node:fs";
import { dirname } from "node:path";
import { hasCode, unlessMissing } from "./errno.ts";
import { scratchPath } from "./scratch.ts";

interface WriteOptions {
  /** False skips the wait for the disk. For files that Ralph can rebuild after a power cut. */
  durable?: boolean;
  /** For a file of Ralph's own in a folder that others may write to: it is private, and replaces a link. */
  isPrivate?: boolean;
}

/**
 * Replaces the file in one step, making its folder if need be. Keeps its mode and follows a link.
 * Not write-file-atomic: what that leaves after a kill, `TODO.md.1234`, cannot be told from a user's own copy.
 */
export function writeAtomic(
  path: string,
  data: string | Buffer,
  { durable = true, isPrivate }: WriteOptions = {},
): void {
  const old = isPrivate ? undefined : unlessMissing(() => fs.statSync(path, { throwIfNoEntry: false }));
  if (!old) fs.mkdirSync(dirname(path), { recursive: true });
  const target = (old && unlessMissing(() => fs.realpathSync.native(path))) || path;
  const scratch = scratchPath(target);
  try {
    fs.writeFileSync(scratch, data, { flag: "wx", mode: isPrivate ? 0o600 : old?.mode, flush: durable });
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
