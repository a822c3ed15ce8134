import type { Surroundings } from "../config/settings.ts";

export interface FolderEntry {
  name: string;
  isFolder: boolean;
  size: number;
  modifiedMs: number;
}

export interface OpenFile {
  /** Gives the number of bytes read, which is less than `length` at the end of the file. */
  read(buffer: Buffer, length: number, position: number): Promise<number>;
  close(): void;
}

/** Failures carry Node's codes: ENOENT, EACCES. */
export interface Files {
  /** Plain files and folders. Links are left out, so that nobody can point the monitor at another file. */
  list(folder: string): Promise<FolderEntry[]>;
  open(path: string): Promise<OpenFile>;
}

export interface BellWatch {
  /** False until it has shown that it works. Meanwhile the newest files are polled. */
  isRinging(): boolean;
  needsRestart(): boolean;
  stop(): void;
}

/** Calls `ring` when one of `paths` may have grown. It only saves time: no line depends on it. */
export type Bell = (paths: readonly string[], ring: (path: string) => void) => BellWatch;

/** One connection to a machine. */
export interface Link {
  files: Files;
  bell: Bell;
  /** Aborted, with a `RalphError` as its reason, once the link is of no more use. */
  ended: AbortSignal;
  /** Added to the machine's own times, it gives ours. The times in `files` have it added already. */
  clockOffsetMs: number;
  /** Who is logged in, and where. Absent for this machine. */
  address?: { host: string; port: number; user: string };
  close(): void;
}

export interface LinkOptions extends Surroundings {
  signal: AbortSignal;
  /** Hears of what was done on the user's behalf, such as recording a host key. */
  onNews(text: string): void;
  /** Default: 5 s. A dead link shows after three of these. */
  keepaliveMs?: number;
}

/** Up to `length` bytes. It takes one round trip where the first read brings the `expected` ones. */
export async function readFully(file: OpenFile, position: number, length: number, expected = length): Promise<Buffer> {
  const buffer = Buffer.allocUnsafeSlow(length);
  let filled = 0;
  for (let more = 1; more > 0 && filled < Math.max(1, Math.min(length, expected)); filled += more) {
    more = await file.read(buffer.subarray(filled), length - filled, position + filled);
  }
  return buffer.subarray(0, filled);
}
