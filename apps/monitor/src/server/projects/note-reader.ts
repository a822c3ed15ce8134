import { NOTE_SUFFIX, type ProjectNote } from "@ralph/agents/project-note";
import { hasCode } from "@ralph/core/system/errno";
import type { VmSettings } from "../config/settings.ts";
import { type Files, readFully } from "../follow/link.ts";
import type { ListedFile } from "../follow/listing.ts";
import { parseNote } from "./note-schema.ts";

const LARGEST_NOTE_BYTES = 8 * 2 ** 20;
const LIST_EVERY_MS = 1000;
/** SFTP gives times in whole seconds, so a note that has just changed may change again and look the same. */
const SETTLES_AFTER_MS = 1100;

interface Known {
  stamp: string;
  changedAt: number;
  isSettled: boolean;
  note: ProjectNote | null;
}

/** Keeps up with what Ralph states of a VM's projects, in the home folder and beside the logs. */
export class NoteReader {
  readonly #vm: Pick<VmSettings, "noteFolder" | "folders">;
  readonly #onChange: (notes: ProjectNote[]) => void;
  #known = new Map<string, Known>();
  #dueAt = 0;

  constructor(vm: Pick<VmSettings, "noteFolder" | "folders">, onChange: (notes: ProjectNote[]) => void) {
    this.#vm = vm;
    this.#onChange = onChange;
  }

  /** Call it after each listing. Where the link fails, what is known stands. */
  async update(files: Files, besideLogs: readonly ListedFile[]): Promise<void> {
    if (performance.now() < this.#dueAt) return;
    this.#dueAt = Infinity;
    try {
      const known = new Map<string, Known>();
      for (const file of [...(await this.#listAtHome(files)), ...besideLogs])
        known.set(file.path, await this.#read(files, file));
      const isSame =
        known.size === this.#known.size && [...known].every(([path, now]) => now === this.#known.get(path));
      this.#known = known;
      if (!isSame) this.#onChange(this.#newest());
    } catch {
      // The follower reports a broken link, and the next listing tries again.
    } finally {
      this.#dueAt = performance.now() + LIST_EVERY_MS;
    }
  }

  async #listAtHome(files: Files): Promise<ListedFile[]> {
    const folder = this.#vm.noteFolder;
    const entries = await files.list(folder).catch((error) => (isOutOfReach(error) ? [] : Promise.reject(error)));
    return entries
      .filter(({ name, isFolder }) => !isFolder && name.endsWith(NOTE_SUFFIX))
      .map((entry) => ({ ...entry, path: `${folder}/${entry.name}` }));
  }

  async #read(files: Files, { path, size, modifiedMs }: ListedFile): Promise<Known> {
    const [stamp, now, before] = [`${size} ${modifiedMs}`, performance.now(), this.#known.get(path)];
    if (before?.stamp === stamp && before.isSettled) return before;
    const changedAt = before?.stamp === stamp ? before.changedAt : now;
    const file = await files.open(path).catch((error) => (isOutOfReach(error) ? null : Promise.reject(error)));
    try {
      // It may have been replaced by a longer one since it was listed.
      const bytes = file && (await readFully(file, 0, Math.min(2 * size + 4096, LARGEST_NOTE_BYTES)));
      const note = (bytes && parseNote(bytes.toString())) ?? before?.note ?? null;
      return { stamp, changedAt, isSettled: now - changedAt > SETTLES_AFTER_MS, note };
    } finally {
      file?.close();
    }
  }

  /** One for each project whose logs go to a watched folder. */
  #newest(): ProjectNote[] {
    const watched = [...this.#known].flatMap(([path, { note }]) =>
      note && (!path.startsWith(`${this.#vm.noteFolder}/`) || this.#isWatched(note.logFolder)) ? note : [],
    );
    return [...new Map(watched.sort((a, b) => a.writtenMs - b.writtenMs).map((note) => [note.root, note])).values()];
  }

  #isWatched(logFolder: string): boolean {
    return this.#vm.folders.some((folder) => {
      const fromRoot = `${folder.replace(/\/+$/, "")}/`;
      // Where the home folder is, SFTP does not say.
      return folder.startsWith("/")
        ? `${logFolder}/`.startsWith(fromRoot)
        : `${logFolder}/`.includes(fromRoot.replace(/^(?:[~.]\/)?/, "/"));
    });
  }
}

const isOutOfReach = (error: unknown): boolean => hasCode(error, "ENOENT", "EACCES", "ENOTDIR");
