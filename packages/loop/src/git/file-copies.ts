import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import type { FileNote } from "@ralph/core/state/lane";
import { storePath } from "@ralph/core/state/store";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { hasCode } from "@ralph/core/system/errno";
import { bytesOf, statsOf } from "@ralph/core/system/files";
import type { Workspace } from "@ralph/core/workspace";

const LARGEST_COPY_BYTES = 20 * 2 ** 20;
const MOST_COPY_BYTES = 200 * 2 ** 20;
const MOST_COPIES = 5000;

const stampOf = (stats: fs.Stats): string => `${stats.size}:${stats.mtimeMs}`;
const hashOf = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex").slice(0, 32);

/** Null for what is too large to hold, is no file or link, or may not be read. */
function contentOf(path: string, stats: fs.Stats): Buffer | null {
  if (stats.isSymbolicLink()) return fs.readlinkSync(path, "buffer");
  try {
    return stats.isFile() && stats.size <= LARGEST_COPY_BYTES ? fs.readFileSync(path) : null;
  } catch (error) {
    if (hasCode(error, "EACCES", "ENOENT")) return null;
    throw error;
  }
}

/** The same for the same content, whenever it was written. */
export function fingerprintOf(path: string): string {
  const stats = statsOf(path);
  if (!stats) return "missing";
  const content = contentOf(path, stats);
  return content ? `${stats.mode & 0o100}:${hashOf(content)}` : stampOf(stats);
}

export function compareFile(path: string, note: FileNote): "same" | "changed" | "missing" {
  const stats = statsOf(path);
  if (!stats) return "missing";
  if (stampOf(stats) === note.stamp) return "same";
  const content = note.hash ? contentOf(path, stats) : null;
  return content && hashOf(content) === note.hash ? "same" : "changed";
}

/** Copies of files that git does not hold. They stay out of git's objects because they may be secrets. */
export class FileCopies {
  readonly #folder: string;
  readonly #notes = new Map<string, FileNote>();
  #bytes = 0;

  constructor(workspace: Workspace) {
    this.#folder = storePath(workspace, "copies");
  }

  /** Notes the file as it is now, with a copy while the limits allow. */
  keep(path: string): FileNote {
    const stats = statsOf(path);
    if (!stats) return { stamp: "missing" };
    const known = this.#notes.get(path);
    if (known?.stamp === stampOf(stats)) return known;
    const note: FileNote = { stamp: stampOf(stats), mode: stats.mode };
    const roomLeft = this.#bytes < MOST_COPY_BYTES && this.#notes.size < MOST_COPIES;
    const content = roomLeft ? contentOf(path, stats) : null;
    if (content) {
      note.hash = hashOf(content);
      fs.mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      if (!fs.existsSync(join(this.#folder, note.hash)))
        writeAtomic(join(this.#folder, note.hash), content, { durable: false });
      this.#bytes += content.length;
      this.#notes.set(path, note);
    }
    return note;
  }

  read({ hash }: FileNote): Buffer | null {
    return hash ? bytesOf(join(this.#folder, hash)) : null;
  }

  /** False where there is no copy, or something else stands in its way. */
  putBack(path: string, note: FileNote): boolean {
    const [content, mode] = [this.read(note), note.mode ?? 0o644];
    if (!content || statsOf(path)?.isDirectory()) return false;
    try {
      fs.mkdirSync(dirname(path), { recursive: true });
    } catch (error) {
      if (hasCode(error, "EEXIST", "ENOTDIR")) return false;
      throw error;
    }
    fs.rmSync(path, { force: true });
    if ((mode & fs.constants.S_IFMT) === fs.constants.S_IFLNK) fs.symlinkSync(content, path);
    else fs.writeFileSync(path, content, { mode });
    return true;
  }

  discardAll(): void {
    fs.rmSync(this.#folder, { recursive: true, force: true });
  }
}
