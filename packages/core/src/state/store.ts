import { rmSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod/mini";
import { RalphError } from "../errors.ts";
import { writeJsonAtomic } from "../system/atomic-write.ts";
import { type Fields, isFields, parseJson } from "../system/fields.ts";
import { namesIn, readTextIfPresent } from "../system/files.ts";
import { FORMAT_VERSION, refuseLaterFormat, versionOf } from "../system/format-version.ts";
import type { Workspace } from "../workspace.ts";

/**
 * The store is `ralph/` in the checkout's git directory: out of reach of `git clean`, and of an agent
 * that tidies the working tree. It holds the trusted list and state, backups, and the journal.
 */
export function storePath({ gitDir, root }: Workspace, ...parts: string[]): string {
  return join(gitDir ? join(gitDir, "ralph") : join(root, ".ralph", "vault"), ...parts);
}

/** A folder of the store with one JSON file for each record. */
export interface Records<Item extends { id: string }> {
  all(workspace: Workspace): Item[];
  get(workspace: Workspace, id: string): Item | null;
  /** It is on the disk when this returns. */
  put(workspace: Workspace, item: Item): void;
  remove(workspace: Workspace, id: string): void;
}

/** Each of `upgrades` takes a record one format version further. */
export function defineRecords<Item extends { id: string }>(
  folder: string,
  schema: z.ZodMiniType<Item>,
  upgrades: readonly ((record: Fields) => Fields)[] = [],
): Records<Item> {
  const version = FORMAT_VERSION + upgrades.length;
  const pathOf = (workspace: Workspace, id: string): string =>
    storePath(workspace, folder, `${encodeURIComponent(id)}.json`);

  function read(path: string): Item | null {
    const stored = parseJson(readTextIfPresent(path) ?? "");
    refuseLaterFormat(path, stored, version);
    // Only a failing disk leaves a file that is no JSON. The work itself is still in the checkout.
    if (!isFields(stored)) return null;
    const current = upgrades.slice(versionOf(stored) - FORMAT_VERSION).reduce((record, next) => next(record), stored);
    const { version: _, ...record } = current;
    const parsed = schema.safeParse(record);
    if (parsed.success) return parsed.data;
    throw new RalphError(`${path} is damaged: "${parsed.error.issues[0]?.path.join(".")}" is missing or wrong.`, {
      hint: "Delete that file while no loop runs. Your work is not in it, and stays where it is.",
    });
  }

  return {
    all: (workspace) =>
      namesIn(storePath(workspace, folder))
        .filter((name) => name.endsWith(".json"))
        .flatMap((name) => read(storePath(workspace, folder, name)) ?? []),
    get: (workspace, id) => read(pathOf(workspace, id)),
    put: (workspace, item) => writeJsonAtomic(pathOf(workspace, item.id), { version, ...item }),
    remove: (workspace, id) => rmSync(pathOf(workspace, id), { force: true }),
  };
}
