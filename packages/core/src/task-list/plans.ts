// Where planning tools keep their plans, and the documents that go with one.
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { RalphError } from "../errors.ts";
import { namesIn } from "../system/files.ts";
import { orRalphError } from "../system/problems.ts";
import { readTaskList } from "./locate.ts";

/** A `*` stands for each name in a folder. */
const PLACES = [
  "specs/*/tasks.md",
  ".kiro/specs/*/tasks.md",
  "openspec/changes/*/tasks.md",
  ".taskmaster/tasks/tasks.json",
  "tasks/tasks.json",
  "backlog/tasks",
  ".backlog/tasks",
  "docs/superpowers/plans/*",
  "docs/plans/*",
  ".beads/issues.jsonl",
];
const MOST_IN_A_PLACE = 200;

function expand(root: string, place: string): string[] {
  const [folder = "", below] = place.split("*");
  const paths =
    below === undefined
      ? [place]
      : namesIn(join(root, folder))
          .sort()
          .slice(-MOST_IN_A_PLACE)
          .map((name) => folder + name + below);
  return paths.filter((path) => (below === "" ? /\.md$/i.test(path) : existsSync(join(root, path))));
}

/** The plans that have an open task, and why any that cannot be read cannot. */
export function findPlans(root: string): { plans: string[]; problems: string[] } {
  const [plans, problems]: [string[], string[]] = [[], []];
  for (const file of PLACES.flatMap((place) => expand(root, place))) {
    const list = orRalphError(() => readTaskList(root, file));
    if (list instanceof RalphError) problems.push(list.message);
    else if (list.tasks.some(({ status }) => status === "open")) plans.push(file);
  }
  return { plans, problems };
}

const COMPANION =
  /^(?:(?:spec|plan|design|requirements|proposal|research|data-model|quickstart|bugfix)\.md|contracts|specs)$/i;

/** The specs and designs beside a plan, by their paths from the root. */
export function companionsOf(root: string, file: string): string[] {
  const folder = dirname(file);
  const named = (where: string, wanted: (name: string) => boolean): string[] =>
    namesIn(resolve(root, where)).flatMap((name) => (wanted(name) ? join(where, name) : []));
  // As 2026-05-01-cart-design.md goes with 2026-05-01-cart.md.
  const topicOf = (name: string): string =>
    name.replace(/^[\d-]+|(?:[-.](?:design|spec|plan|implementation))*\.md$/gi, "");
  const isOnTopic = (name: string): boolean => /\.md$/i.test(name) && topicOf(name) === topicOf(basename(file));
  const found = [
    ...named(folder, (name) => (COMPANION.test(name) && folder !== ".ralph") || isOnTopic(name)),
    ...(basename(folder) === "plans" ? named(join(folder, "../specs"), isOnTopic) : []),
    ...(folder.endsWith(".taskmaster/tasks")
      ? named(join(folder, "../docs"), (name) => /\.(?:md|txt)$/i.test(name))
      : []),
    ...(folder.startsWith("specs/") ? named(".specify/memory", (name) => name === "constitution.md") : []),
  ];
  return found.filter((path) => path !== file).sort();
}
