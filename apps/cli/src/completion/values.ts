import { listSnapshots } from "@ralph/loop";
import type { Context } from "../context.ts";

export interface Candidate {
  value: string;
  description: string;
}

/** The flags already typed that decide which values there are. */
interface Typed {
  project: string | undefined;
  global: boolean | undefined;
  prdFile: string | undefined;
}

type Source = (context: Context, typed: Typed) => Promise<Candidate[]>;

const loops: Source = async (context, typed) => {
  const { listLoops } = await import("@ralph/core/loops/list");
  const { chosenWorkspace, knownProjects } = await import("../project/scope.ts");
  const { projectRoot } = await chosenWorkspace(typed, context);
  // Commands find another project's loop by its id alone.
  const others = typed.project === undefined ? (await knownProjects(context, true)).map(({ path }) => path) : [];
  return [...new Set([projectRoot, ...others])]
    .flatMap((root) => listLoops(root).loops)
    .map(({ id, status, project }) => ({ value: id, description: `${status} in ${project}` }));
};

const tasks: Source = async (context, { prdFile }) => {
  const { projectLedger } = await import("../project/ledger.ts");
  const { config } = (await import("../project/config.ts")).projectConfig(context, {});
  const { entries } = projectLedger(context, { prdFile }, config).read();
  return entries.map(({ task }) => ({ value: task.id, description: `${task.title} (${task.status})` }));
};

const projects: Source = async (context) => {
  const known = await (await import("../project/scope.ts")).knownProjects(context, true);
  const isShared = (name: string): boolean => known.filter((other) => other.name === name).length > 1;
  return known.map(({ name, path }) =>
    isShared(name) ? { value: path, description: name } : { value: name, description: path },
  );
};

const agents: Source = async (context) => {
  const { AGENTS } = await import("@ralph/agents/agents/index");
  const { runners } = (await import("../project/config.ts")).projectConfig(context, {}).config;
  return Object.entries({ ...runners, ...AGENTS }).map(([value, agent]) => ({
    value,
    description: "title" in agent ? agent.title : "A runner of this project",
  }));
};

const settings: Source = async () =>
  Object.entries((await import("@ralph/core/config/descriptions")).DESCRIPTIONS).map(([value, description]) => ({
    value,
    description,
  }));

const memories: Source = async (context) => {
  const { readMemories } = await import("@ralph/core/memories/read");
  return readMemories(context.workspace().projectRoot).memories.map(({ id, content }) => ({
    value: id,
    description: content,
  }));
};

const templates: Source = async (context) =>
  (await import("@ralph/core/templates/templates"))
    .listTemplates(context.workspace().root)
    .map(({ name, description }) => ({ value: name, description }));

const snapshots: Source = async (context) =>
  (await listSnapshots(context.workspace())).map(({ name, description }) => ({ value: name, description }));

/** Matched against the command's names and then the parameter's: "loops stop id". */
const SOURCES: [RegExp, Source][] = [
  [/^loops .* id$/, loops],
  [/ loop(?:-id)?$/, loops],
  [/^tools memory .* id$/, memories],
  [/ (?:task|task-id|depends-on)$/, tasks],
  [/^(?:rollback|snapshot) name$/, snapshots],
  [/ project$/, projects],
  [/ agent$/, agents],
  [/ template$/, templates],
  [/^config key$/, settings],
];

/** The values that a parameter can have here. It changes no file. */
export async function projectValues(
  command: string,
  parameter: string,
  args: Record<string, unknown>,
  context: Context,
): Promise<Candidate[]> {
  const [, source] = SOURCES.find(([pattern]) => pattern.test(`${command} ${parameter}`)) ?? [];
  const textOf = (name: string): string | undefined =>
    name !== parameter && typeof args[name] === "string" ? args[name] : undefined;
  return source ? source(context, { project: textOf("project"), prdFile: textOf("prd-file"), global: false }) : [];
}
