import { rmSync } from "node:fs";
import { join } from "node:path";
import { writeJsonAtomic } from "../system/atomic-write.ts";
import { isFields, parseJson } from "../system/fields.ts";
import { namesIn, readTextIfPresent } from "../system/files.ts";
import { FORMAT_VERSION, refuseLaterFormat } from "../system/format-version.ts";
import type { Workspace } from "../workspace.ts";

/**
 * The store is `ralph/` in the checkout's git directory: out of reach of `git clean`, and of an agent
 * that tidies the working tree. It holds last good copies and the journal that a crash is fixed from.
 */
export function storePath({ gitDir, root }: Workspace, ...parts: string[]): string {
  return join(gitDir ? join(gitDir, "ralph") : join(root, ".ralph", "vault"), ...parts);
}

/** A folder of the store with one JSON file for each record. */
export interface Records<Item extends { id: string }> {
  all(workspace: Workspace): Item[];
  get(workspace: Workspace, id: string): Item | null;
  put(workspace: Workspace, item: Item): void;
  remove(workspace: Workspace, id: string): void;
}

export function defineRecords<Item extends { id: string }>(folder: string): Records<Item> {
  const pathOf = (workspace: Workspace, id: string): string =>
    storePath(workspace, folder, `${encodeURIComponent(id)}.json`);
  return {
    all: (workspace) =>
      namesIn(storePath(workspace, folder))
        .filter((name) => name.endsWith(".json"))
        .flatMap((name) => readItem<Item>(storePath(workspace, folder, name)) ?? []),
    get: (workspace, id) => readItem<Item>(pathOf(workspace, id)),
    put: (workspace, item) =>
      writeJsonAtomic(pathOf(workspace, item.id), { version: FORMAT_VERSION, ...item }, { durable: false }),
    remove: (workspace, id) => rmSync(pathOf(workspace, id), { force: true }),
  };
}

function readItem<Item>(path: string): Item | null {
  const item = parseJson(readTextIfPresent(path) ?? "");
  refuseLaterFormat(path, item);
  // Writes are atomic, so only a power cut leaves a broken one. The work itself is still in the checkout.
  return isFields(item) ? (item as Item) : null;
}
