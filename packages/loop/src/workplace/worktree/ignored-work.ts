import { existsSync } from "node:fs";
import { join } from "node:path";
import { statsOf } from "@ralph/core/system/files";
import { git, splitNul } from "@ralph/core/system/git";
import { listSome } from "@ralph/core/system/text";
import { warn } from "../../events.ts";
import { isMadeByTools } from "../../git/ignored-kinds.ts";
import { saveWork } from "../../git/refs.ts";
import type { OpenWorktree } from "../worktree.ts";
import { isSetupFile } from "./prepare.ts";

const IGNORED = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard"];
/** More than this in one place is a build's output. */
const MOST_FILES = 50;
const LARGEST_BYTES = 2 ** 20;

/** A rule such as `lib/` can hide a source file that the agent wrote. Saves the ignored files that the checkout lacks. */
export async function saveIgnoredWork(
  { workspace, lane, checkout, emit }: OpenWorktree,
  places: readonly string[],
): Promise<void> {
  const isWork = (path: string): boolean => !isMadeByTools(path) && !checkout.own.has(path) && !isSetupFile(lane, path);
  const isOnlyHere = (path: string): boolean =>
    !path.endsWith("/") &&
    !existsSync(join(workspace.root, path)) &&
    (statsOf(join(lane.dir, path))?.size ?? 0) <= LARGEST_BYTES;
  const found = new Set<string>();
  for (const place of places.filter(isWork)) {
    const files = place.endsWith("/") ? splitNul(await git(lane.dir, [...IGNORED, "--", place])) : [place];
    if (files.length <= MOST_FILES) for (const file of files.filter(isWork).filter(isOnlyHere)) found.add(file);
  }
  if (found.size === 0) return;
  const ref = await saveWork(lane.dir, found, lane.id);
  warn(emit, `Not merged, because git ignores it: ${listSome([...found])}. It is saved as ${ref}.`);
}
