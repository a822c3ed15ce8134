import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";

interface WriteOptions {
  /** False skips the wait for the disk. For files that Ralph can rebuild after a power cut. */
  durable?: boolean;
}

/** Replaces the file in one step, making its folder if need be. Keeps its mode and follows a link. */
export function writeAtomic(path: string, data: string | Buffer, { durable = true }: WriteOptions = {}): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, data, { fsync: durable });
}

export function writeJsonAtomic(path: string, value: unknown, options?: WriteOptions): void {
  writeAtomic(path, `${JSON.stringify(value, null, 2)}\n`, options);
}
