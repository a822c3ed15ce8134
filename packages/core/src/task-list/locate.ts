import { basename, dirname, join, relative, resolve } from "node:path";
import { RalphError } from "../errors.ts";
import { readSource } from "../source-text/read.ts";
import { isFile, namesIn } from "../system/files.ts";
import { orRalphError } from "../system/problems.ts";
import { parseTaskList } from "./parse.ts";
import { LIMITS } from "./problems.ts";
import type { TaskList } from "./task.ts";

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
  if (chosen !== null && chosen !== DEFAULT_TASK_LIST && isFile(resolve(root, chosen))) return chosen;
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
function mayHoldTasks(root: string, file: string): boolean {
  const list = orRalphError(() => readTaskList(root, file));
  return list instanceof RalphError || list.tasks.length > 0;
}

export function readTaskList(root: string, file: string): TaskList {
  const text = readSource(resolve(root, file), file, LIMITS.bytes);
  if (text !== null) return parseTaskList(file, text);
  throw new RalphError(`The task list ${file} does not exist.`, {
    hint: "Check the path, or start a list with `ralph init`.",
  });
}
