// Which projects a command is about: the one around it, one named with --project, or all with --global.
import { accessSync, constants, existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { type Problem, RalphError } from "@ralph/core/errors";
import type { KnownProject } from "@ralph/core/projects";
import { unlessMissing } from "@ralph/core/system/errno";
import { orProblem } from "@ralph/core/system/problems";
import { resolveWorkspace, type Workspace } from "@ralph/core/workspace";
import type { Argv } from "yargs";
import { type Context, inProject } from "../context.ts";
import { textFlag } from "../usage/flags.ts";

export interface ScopeArgs {
  global?: boolean;
  project?: string;
}

type Roots = Pick<Workspace, "root" | "projectRoot">;

/** Without `globalMeans`, --global is hidden: it is there to be refused with a reason. */
export function withScopeFlags<T>(parser: Argv<T>, globalMeans?: string): Argv<T & ScopeArgs> {
  return parser
    .option("global", { alias: "g", type: "boolean", describe: globalMeans, hidden: !globalMeans })
    .option("project", { ...textFlag("Another project, by name or path"), alias: "root" });
}

export function refuseGlobal(args: ScopeArgs, reason: string): void {
  if (!args.global) return;
  throw new RalphError(`--global does not apply here: ${reason}.`, { hint: "Name one project with --project." });
}

export function warnOf({ output }: Context, problems: readonly Problem[]): void {
  for (const message of new Set(problems.map((problem) => problem.message))) output.warn(message);
}

export async function knownProjects(context: Context, readOnly = false): Promise<KnownProject[]> {
  const { listProjects } = await import("@ralph/core/projects");
  const { projects, vanished, problems } = await listProjects(context.home, { readOnly });
  warnOf(context, problems);
  const outcome = readOnly ? "" : ", and is no longer a known project";
  for (const { path } of vanished) context.output.warn(`${path} has vanished${outcome}.`);
  return projects;
}

export async function namedProject(context: Context, nameOrPath: string): Promise<string> {
  const { listProjects } = await import("@ralph/core/projects");
  const { findProject } = await import("@ralph/core/projects/find");
  const { projects, problems } = await listProjects(context.home, { readOnly: true });
  warnOf(context, problems);
  return findProject(projects, nameOrPath, context.cwd);
}

/** The project that --project names, else the one around the current folder. */
export async function chosenWorkspace({ project }: ScopeArgs, context: Context): Promise<Roots> {
  if (project === undefined) return context.workspace();
  const root = await namedProject(context, project);
  return { root, projectRoot: root };
}

/** The surroundings of the project that --project names, else the present ones. */
export async function chosenProject({ project }: ScopeArgs, context: Context): Promise<Context> {
  return project === undefined ? context : inProject(context, await namedProject(context, project));
}

/** For the commands that agents call: wherever an agent has gone, they stay with its loop's project. */
export async function agentWorkspace(args: ScopeArgs, context: Context): Promise<Roots> {
  const root = context.env.RALPH_WORKSPACE_ROOT;
  if (args.project !== undefined || !root) return chosenWorkspace(args, context);
  const workspace = isAbsolute(root) ? unlessMissing(() => resolveWorkspace(root)) : null;
  if (workspace && (workspace.gitDir || existsSync(join(root, ".ralph")))) return workspace;
  context.output.warn(`Ignored RALPH_WORKSPACE_ROOT: ${root} is not a project.`);
  return context.workspace();
}

export const isGlobal = (args: ScopeArgs): boolean => args.global === true && args.project === undefined;

/** Reads every known project. One that is broken gets a warning, and the rest are still read. */
export async function readEveryProject<T extends { problems: Problem[] }>(
  context: Context,
  read: (projectRoot: string) => T,
  { readOnly = false } = {},
): Promise<(T & { project: string })[]> {
  return (await knownProjects(context, readOnly)).flatMap(({ path }) => {
    const problems: Problem[] = [];
    const result = orProblem(path, problems, () => {
      unlessMissing(() => accessSync(join(path, ".ralph"), constants.R_OK | constants.X_OK));
      return read(path);
    });
    warnOf(context, result?.problems ?? problems);
    return result ? [{ ...result, project: path }] : [];
  });
}

/** One result for each project in scope. */
export async function readInScope<T extends { problems: Problem[] }>(
  args: ScopeArgs,
  context: Context,
  read: (projectRoot: string) => T,
  findWorkspace = chosenWorkspace,
): Promise<(T & { project: string })[]> {
  if (isGlobal(args)) return readEveryProject(context, read);
  const { projectRoot } = await findWorkspace(args, context);
  const result = read(projectRoot);
  warnOf(context, result.problems);
  return [{ ...result, project: projectRoot }];
}
