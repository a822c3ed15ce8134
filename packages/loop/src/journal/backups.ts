import { appendFileSync, readFileSync, rmSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { runNotes } from "@ralph/core/state/journal";
import { storePath } from "@ralph/core/state/store";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { unlessMissing } from "@ralph/core/system/errno";
import { bytesOf, fileStamp, namesIn, readBytes } from "@ralph/core/system/files";
import type { Workspace } from "@ralph/core/workspace";
import type { BackedUpFiles } from "../settings.ts";

const sizeOf = (path: string): number | null => unlessMissing(() => statSync(path).size);
const SEAM_BYTES = 256;
const isTooLarge = (path: string): boolean => (sizeOf(path) ?? 0) > 10_000_000;

/** The same until another file takes this one's place. The inode alone will not do: a freed one is reused at once. */
function identityOf(path: string): string | null {
  const stats = unlessMissing(() => statSync(path, { bigint: true }));
  return stats && `${stats.ino}:${stats.birthtimeNs}`;
}

const folderOf = (workspace: Workspace): string => storePath(workspace, "kept");

/** Each file that has a copy, as [path from the root, the copy's path]. */
function copiesIn(workspace: Workspace): [string, string][] {
  return namesIn(folderOf(workspace))
    .filter((name) => name.endsWith(".kept"))
    .map((name) => [decodeURIComponent(name.slice(0, -".kept".length)), join(folderOf(workspace), name)]);
}

/**
 * Puts back files that an agent deleted during a run that is still going or has crashed. It must come
 * before the config is read, or a deleted ralph.toml would read as "no gates".
 */
export function restoreBackups(workspace: Workspace): string[] {
  if (runNotes.all(workspace).length === 0) return [];
  const missing = copiesIn(workspace).filter(([file]) => !fileStamp(resolve(workspace.root, file)));
  for (const [file, copy] of missing) writeAtomic(resolve(workspace.root, file), readFileSync(copy));
  return missing.map(([file]) => file);
}

/** Holds last good copies of Ralph's files outside the working tree, and puts back those that vanish. */
export class Backups {
  readonly #workspace: Workspace;
  readonly #files: BackedUpFiles;
  readonly #stamps = new Map<string, string>();
  readonly #identities = new Map<string, string | null>();
  readonly #atStart = new Map<string, string>();

  constructor(workspace: Workspace, files: BackedUpFiles) {
    this.#workspace = workspace;
    this.#files = files;
    for (const path of [...files.settings, ...files.living])
      if (!isTooLarge(path)) this.#atStart.set(path, String(bytesOf(path)));
    if (runNotes.all(workspace).length > 0) return;
    // Between runs the files are the user's: what they deleted or shortened stays so.
    rmSync(folderOf(workspace), { recursive: true, force: true });
  }

  /** The files that a run reads once, at its start. */
  get settings(): readonly string[] {
    return this.#files.settings;
  }

  /** Brings copies up to date, and gives the files that it had to put back. */
  sync(): string[] {
    const { settings, living, log } = this.#files;
    const restored = [...settings, ...living].filter((path) => this.#syncFile(path));
    if (this.#syncLog(log)) restored.push(log);
    return restored.map((path) => relative(this.#workspace.root, path));
  }

  /** Files that have been rewritten since the last `sync`, each with what it held until then. */
  rewritten(): { path: string; before: Buffer; now: Buffer }[] {
    return [...this.#stamps].flatMap(([path, stamp]) => {
      const [before, now] =
        fileStamp(path) === stamp || isTooLarge(path) ? [] : [bytesOf(this.#copyOf(path)), bytesOf(path)];
      return before && now && !now.equals(before) && path !== this.#files.log ? { path, before, now } : [];
    });
  }

  /** True if, since the last `sync`, a new file has taken this one's place, rather than its content being edited. */
  wasReplaced(path: string): boolean {
    return this.#identities.get(path) !== identityOf(path);
  }

  heldAtStart(path: string, content: Buffer): boolean {
    return this.#atStart.get(path) === String(content);
  }

  #copyOf(path: string): string {
    return join(folderOf(this.#workspace), `${encodeURIComponent(relative(this.#workspace.root, path))}.kept`);
  }

  #syncFile(path: string): boolean {
    const stamp = fileStamp(path);
    if (stamp && (stamp === this.#stamps.get(path) || (path !== this.#files.log && isTooLarge(path)))) return false;
    const [from, to] = stamp ? [path, this.#copyOf(path)] : [this.#copyOf(path), path];
    const bytes = fileStamp(from) && bytesOf(from);
    if (!bytes) return false;
    writeAtomic(to, bytes, { durable: false });
    if (stamp) this.#stamps.set(path, stamp);
    this.#identities.set(path, identityOf(path));
    return !stamp;
  }

  /** The log can be megabytes, so only what was appended is copied. */
  #syncLog(path: string): boolean {
    const copy = this.#copyOf(path);
    const [size, kept] = [sizeOf(path), sizeOf(copy)];
    if (kept === null || size === null) return this.#syncFile(path);
    if (size === kept) return false;
    if (size < kept) {
      const [old, now] = [readFileSync(copy), readFileSync(path)];
      writeAtomic(path, old.includes(now) ? old : Buffer.concat([old, now]));
      return true;
    }
    const seam = Math.max(0, kept - SEAM_BYTES);
    const grown = readBytes(path, seam, size - seam);
    if (!grown.subarray(0, kept - seam).equals(readBytes(copy, seam, SEAM_BYTES))) return this.#syncFile(path);
    appendFileSync(copy, grown.subarray(kept - seam));
    return false;
  }
}
