import { lstatSync, readFileSync } from "node:fs";
import { unlessMissing } from "@ralph/core/system/errno";

/** The line of the first conflict marker in a file; null where it has none. */
export function markerLine(path: string): number | null {
  if (!unlessMissing(() => lstatSync(path))?.isFile()) return null;
  const index = readFileSync(path, "latin1")
    .split("\n")
    .findIndex((line) => /^(?:<{7,}|>{7,}) /.test(line));
  return index < 0 ? null : index + 1;
}
