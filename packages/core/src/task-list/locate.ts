import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Config } from "../config/schema.ts";
import { RalphError } from "../errors.ts";
import { readSource } from "../source-text/read.ts";
import type { Source } from "../state/lane.ts";
import { isFields, parseJson } from "../system/fields.ts";
import { isFile, isFolder, namesIn, readTextIfPresent } from "../system/files.ts";
import { orRalphError } from "../system/problems.ts";
import { readListText } from "./folder-text.ts";
import { parseTaskList } from "./parse.ts";
import { LIMITS } from "./problems.ts";
import type { Reading, TaskList } from "./task.ts";
import { labelOfList } from "./tracker-file.ts";

/** Where `ralph init` starts a list. */
export const DEFAULT_TASK_LIST = ".ralph/PRD.md";

const USUAL_PLACES = [
  DEFAULT_TASK_LIST,
  ".ralph/prd.json",
  ".ralph/tasks.yaml",
  ".ralph/tasks.yml",
  ".ralph/fix_plan.md",
  ".ralph/@fix_plan.md",
  ".ralph/IMPLEMENTATION_PLAN.md",
  "PRD.md",
  "prd.json",
  "tasks.yaml",
  "tasks.yml",
  "IMPLEMENTATION_PLAN.md",
  "@fix_plan.md",
  "fix_plan.md",
  "scripts/ralph/prd.json",
];

/**
 * The task list's path from `root`: the configured file where it exists, else the first at the usual places.
 * A list with tasks beats one with none, such as the PRD.md that `ralph init` leaves.
 */
export function findTaskList(root: string, configured?: string): string | null {
  const chosen = configured === undefined ? null : relative(root, resolve(root, configured));
  if (chosen !== null && chosen !== DEFAULT_TASK_LIST && existsSync(resolve(root, chosen)))
    return tasksFolderOr(root, chosen);
  const present = presentPlaces(root);
  return (present.length > 1 ? present.find((file) => mayHoldTasks(root, file)) : undefined) ?? present[0] ?? null;
}

/** Each name as it is spelt on disk, which is how git knows it. */
function presentPlaces(root: string): string[] {
  const folders = new Map<string, string[]>();
  return USUAL_PLACES.flatMap((place) => {
    const [folder, wanted] = [dirname(place), basename(place)];
    const names = folders.get(folder) ?? namesIn(join(root, folder));
    folders.set(folder, names);
    const name = names.includes(wanted) ? wanted : names.find((other) => other.toLowerCase() === wanted.toLowerCase());
    return name && isFile(join(root, folder, name)) ? [join(folder, name)] : [];
  });
}

/** A broken list is still the list: its error must be shown, not stepped over. */
export function mayHoldTasks(root: string, file: string): boolean {
  const list = orRalphError(() => readTaskList(root, file));
  return list instanceof RalphError || list.tasks.length > 0;
}

/** Backlog.md's own folder stands for the one in it that holds the tasks. */
const tasksFolderOr = (root: string, file: string): string =>
  isFolder(resolve(root, file, "tasks")) ? join(file, "tasks") : file;

/** The list in `file`, and how this project has it read. */
export function listSource(
  root: string,
  named: string,
  dialect?: Config["files"]["prd_dialect"],
): Source & { kind: "list" } {
  if (labelOfList(named) !== null) return { kind: "list", file: named };
  const file = tasksFolderOr(root, named);
  const home = /^(.*\.taskmaster)\/tasks\//.exec(file)?.[1];
  const state = home && parseJson(readTextIfPresent(resolve(root, home, "state.json")) ?? "");
  const tag = isFields(state) && typeof state.currentTag === "string" ? state.currentTag : undefined;
  return { kind: "list", file, ...(dialect && { dialect }), ...(tag && { tag }) };
}

/** `place` is where it is, if it has been moved. */
export function readTaskList(
  root: string,
  file: string,
  reading: Reading = listSource(root, file),
  place = file,
): TaskList {
  const path = resolve(root, place);
  const text = readListText(path, (each) =>
    readSource(each, each === path ? file : join(file, basename(each)), LIMITS.bytes),
  );
  if (text === "" && isFolder(path)) {
    throw new RalphError(`${file} is a folder with no task file in it.`, {
      hint: "Name the list's file, or a folder of Backlog.md tasks.",
    });
  }
  if (text !== null) return parseTaskList(file, text, reading);
  throw new RalphError(`The task list ${file} does not exist.`, {
    hint: "Check the path, or start a list with `ralph init`.",
  });
}
