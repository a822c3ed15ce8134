import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { RalphError } from "../errors.ts";
import { hasCode, unlessMissing } from "../system/errno.ts";
import { lineAt } from "./splice.ts";

const MEGABYTE = 1_000_000;

/** A file that a person wrote, BOM included, or null where it does not exist. `file` is its name in messages. */
export function readSource(path: string, file: string, maxBytes = MEGABYTE): string | null {
  const bytes = readSourceBytes(path, file, maxBytes);
  if (!bytes) return null;
  const text = bytes.toString();
  if (isUtf8(bytes)) return text;
  // Such bytes would be lost when the file is written back.
  throw new RalphError(`${file}:${lineAt(text, text.indexOf("\ufffd"))}: not UTF-8 text.`, {
    hint: "Save the file as UTF-8.",
  });
}

/** The same, in whatever encoding it has. */
export function readSourceBytes(path: string, file: string, maxBytes: number): Buffer | null {
  return unlessMissing(() => readBounded(path, file, maxBytes));
}

function readBounded(path: string, file: string, maxBytes: number): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new RalphError(`${file} is not a file.`, { hint: "Check the path." });
    if (stats.size <= maxBytes) return readFileSync(path);
    throw new RalphError(
      `${file} is larger than ${maxBytes / MEGABYTE} MB, the most that Ralph reads of such a file.`,
      {
        hint: "Move what Ralph does not need to another file.",
      },
    );
  } catch (cause) {
    if (!hasCode(cause, "EACCES", "EPERM")) throw cause;
    throw new RalphError(`Not allowed to read ${file}.`, { hint: "Check the file's owner and mode.", cause });
  }
}
