import { chmodSync, readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { hasCode } from "./errno.ts";
import { statsOf } from "./files.ts";

/** Lets the owner change what is in this folder. One that belongs to someone else stays as it is. */
export function makeWritable(folder: string, { recursive = false } = {}): void {
  try {
    const stats = statsOf(folder);
    if (!stats?.isDirectory()) return;
    if ((stats.mode & 0o700) !== 0o700) chmodSync(folder, stats.mode | 0o700);
    for (const entry of recursive ? readdirSync(folder, { withFileTypes: true }) : [])
      if (entry.isDirectory()) makeWritable(join(folder, entry.name), { recursive });
  } catch (error) {
    if (!hasCode(error, "EPERM", "EACCES", "ENOENT")) throw error;
  }
}

/** Also removes read-only folders, such as Go's module cache. False where someone else's files are left. */
export async function removeFolder(folder: string): Promise<boolean> {
  const remove = (): Promise<boolean> =>
    rm(folder, { recursive: true, force: true, maxRetries: 3 }).then(
      () => true,
      (error: unknown) => {
        if (hasCode(error, "EPERM", "EACCES")) return false;
        throw error;
      },
    );
  if (await remove()) return true;
  makeWritable(folder, { recursive: true });
  return remove();
}
