import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Failure } from "@ralph/core/state/schema";
import { statsOf } from "@ralph/core/system/files";
import { listSome } from "@ralph/core/system/text";
import { pathsOfKind, readStatus, type Status } from "./status.ts";

export interface Conflict {
  path: string;
  /** False for one that git cannot write into the file: a binary file, or one that a side deleted. */
  hasMarkers: boolean;
}

/** The line of the first conflict marker in a file; null where it has none. */
export function markerLine(path: string): number | null {
  if (!statsOf(path)?.isFile()) return null;
  const lines = readFileSync(path, "latin1").split("\n");
  const index = lines.findIndex((line) => /^(?:<{7,}|>{7,}) /.test(line));
  return index < 0 ? null : index + 1;
}

export function conflictsIn(dir: string, status: Status): Conflict[] {
  return pathsOfKind(status, "unmerged").map((path) => ({ path, hasMarkers: markerLine(join(dir, path)) !== null }));
}

/** Names those that still stand. One with markers is resolved once they are gone; any other, once it is staged. */
export async function findUnresolved(dir: string, conflicts: readonly Conflict[]): Promise<Failure | null> {
  if (conflicts.length === 0) return null;
  const unmerged = pathsOfKind(await readStatus(dir), "unmerged");
  const places = conflicts.flatMap(({ path, hasMarkers }) => {
    if (!hasMarkers) return unmerged.includes(path) ? [path] : [];
    const line = markerLine(join(dir, path));
    return line === null ? [] : [`${path} line ${line}`];
  });
  return places.length === 0 ? null : { reason: `conflict in ${listSome(places)}`, output: places.join("\n") };
}
