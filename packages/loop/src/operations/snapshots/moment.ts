import { lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { loadConfig } from "@ralph/core/config/load";
import { configSchema } from "@ralph/core/config/schema";
import { RalphError } from "@ralph/core/errors";
import { lanes } from "@ralph/core/state/journal";
import { IN_PLACE, workOf } from "@ralph/core/state/lane";
import { loadState } from "@ralph/core/state/ledger";
import { storePath } from "@ralph/core/state/store";
import { namesIn } from "@ralph/core/system/files";
import { joinNul, stagePaths } from "@ralph/core/system/git-snapshot";
import { insideRoot } from "@ralph/core/system/paths";
import { orProblem } from "@ralph/core/system/problems";
import { findTaskList } from "@ralph/core/task-list/locate";
import type { Workspace } from "@ralph/core/workspace";
import * as z from "zod/mini";
import { isFileAt } from "../../git/obstacles.ts";
import { requireCommit } from "../../git/preflight.ts";
import { commitOf } from "../../git/refs.ts";
import { unfinishedOperation } from "../../git/repair.ts";
import { readStatus } from "../../git/status.ts";
import type { RawGit } from "./raw-git.ts";
import { captureStaging } from "./staging.ts";

/** A checkout at one instant. Its trees are in git's objects. */
export const momentSchema = z.object({
  head: z.string(),
  /** Null on a detached HEAD. */
  branch: z.nullable(z.string()),
  /** Where a rollback puts these branches; null for one that did not exist. */
  tips: z.array(z.tuple([z.string(), z.nullable(z.string())])),
  files: z.string(),
  index: z.string(),
  /** The part of the store that belongs to this checkout's tasks. Snapshots hold it under this key. */
  vault: z.string(),
  /** The files that were read from the disk, byte for byte, with their modes. The rest of `files` is `head`'s. */
  modes: z.array(z.tuple([z.string(), z.number()])),
  intended: z.array(z.tuple([z.string(), z.string()])),
  /** Nothing is known of these, so a rollback never deletes them. */
  ignored: z.array(z.string()),
  /** Recorded as present or absent, ignored or not. */
  named: z.array(z.string()),
  /** The commit that the unfinished work started from. */
  baseline: z.nullable(z.string()),
});

export type Moment = z.infer<typeof momentSchema>;

export const SNAPSHOTS_FOLDER = ".ralph/snapshots";

export const IN_PLACE_FILE = `lanes/${IN_PLACE}.json`;

/** Records the checkout, and changes nothing in it. `also` names ignored files and other branches to take in. */
export async function captureMoment(
  workspace: Workspace,
  rawGit: RawGit,
  also: { paths: readonly string[]; branches: readonly string[] },
): Promise<Moment> {
  const { root } = workspace;
  const status = await readStatus(root);
  const { branch, entries, ignored } = status;
  const head = requireCommit(status);
  const operation = unfinishedOperation(root);
  if (operation || entries.some(({ kind }) => kind === "unmerged")) {
    const trouble = operation ? `A git ${operation} is in progress` : "Files are in conflict";
    const hint = `Finish it, or run: git ${operation ? `${operation} --abort` : "reset"}`;
    throw new RalphError(`${trouble}, which no snapshot can hold.`, { hint });
  }

  const named = [...new Set([...ralphFiles(workspace), ...also.paths])];
  const { index, intended, unwatched } = await captureStaging(root);
  const hidden = unwatched.filter((path) => isFileAt(root, path));
  const candidates = [...entries.map(({ path }) => path), ...named, ...hidden];
  const paths = new Set(candidates.filter((path) => !path.startsWith(`${SNAPSHOTS_FOLDER}/`)));
  const present = new Set([...paths].filter((path) => isFileAt(root, path)));
  const raw = rawGit(root);
  await raw(["read-tree", head]);
  const absent = [...paths].filter((path) => !present.has(path));
  await raw(["update-index", "--force-remove", "-z", "--stdin"], { stdin: joinNul(absent) });
  await stagePaths(raw, present);

  const branches = [...new Set([...(branch ? [branch] : []), ...also.branches])].sort();
  return {
    head,
    branch,
    tips: await Promise.all(
      branches.map(async (name) => [name, await commitOf(root, `refs/heads/${name}`)] as [string, string | null]),
    ),
    files: await raw(["write-tree", "--missing-ok"]),
    index,
    vault: await captureStore(workspace, rawGit),
    modes: [...present].map((path) => [path, lstatSync(join(root, path)).mode]),
    intended,
    ignored,
    named,
    baseline: workOf(lanes.get(workspace, IN_PLACE))?.baseline.content ?? null,
  };
}

async function captureStore(workspace: Workspace, rawGit: RawGit): Promise<string> {
  const folder = storePath(workspace);
  mkdirSync(folder, { recursive: true });
  const lists = namesIn(join(folder, "lists")).filter((name) => !name.includes("."));
  const untracked = Object.values(workOf(lanes.get(workspace, IN_PLACE))?.baseline.untracked ?? {});
  const copies = untracked.flatMap(({ hash }) => (hash ? `copies/${hash}` : []));
  const raw = rawGit(folder);
  await stagePaths(raw, ["state.json", IN_PLACE_FILE, ...lists.map((name) => `lists/${name}`), ...copies]);
  return raw(["write-tree"]);
}

/** The state, the progress log and the task lists. A broken config or list is a reason to roll back, so neither throws. */
function ralphFiles(workspace: Workspace): string[] {
  const { root } = workspace;
  const unlessBroken = <T>(read: () => T): T | null => orProblem(root, [], read);
  const { files } = unlessBroken(() => loadConfig(root).config) ?? configSchema.parse({});
  const lastList = unlessBroken(() => loadState(workspace).source?.replace(/^prompt:.*/, ""));
  const paths = [".ralph/state.json", files.progress, lastList, unlessBroken(() => findTaskList(root, files.prd))];
  return paths.flatMap((path) => (path && insideRoot(root, path)) || []);
}
