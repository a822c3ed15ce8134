// From what was typed to one loop: in this project first, then in every known one.
import { RalphError } from "@ralph/core/errors";
import { listLoops } from "@ralph/core/loops/list";
import { PRIMARY, runningLoops } from "@ralph/core/loops/registry";
import { type ResolvedLoop, resolveLoop, type Scope } from "@ralph/core/loops/resolve";
import { isSameProcess } from "@ralph/core/system/process-identity";
import { oneLine } from "@ralph/core/system/text";
import type { Argv } from "yargs";
import type { Context } from "../context.ts";
import { showPath } from "../output/layout.ts";
import { chosenWorkspace, isGlobal, knownProjects, type ScopeArgs, withScopeFlags } from "./scope.ts";

export type TargetArgs = ScopeArgs & { id?: string };

export function withLoopTarget<T>(parser: Argv<T>): Argv<T & TargetArgs> {
  return withScopeFlags(parser, "Look in every known project at once").positional("id", {
    type: "string",
    describe: "The loop's id, or its start",
  });
}

export async function findLoop(args: TargetArgs, context: Context): Promise<ResolvedLoop> {
  const { projectRoot } = await chosenWorkspace(args, context);
  if (args.id === undefined) return obviousLoop(args, projectRoot);
  const here: Scope = () => [projectRoot];
  const elsewhere = async (): Promise<string[]> =>
    (await knownProjects(context)).map(({ path }) => path).filter((path) => path !== projectRoot);
  if (isGlobal(args)) return resolveLoop(args.id, [async () => [projectRoot, ...(await elsewhere())]]);
  return resolveLoop(args.id, args.project === undefined ? [here, elsewhere] : [here]);
}

/** With no id: the in-place loop, or the only run there is. Never another project's, which nobody would expect. */
async function obviousLoop(args: ScopeArgs, projectRoot: string): Promise<ResolvedLoop> {
  if (isGlobal(args)) throw new RalphError("--global needs a loop's id.", { hint: "`ralph loops -g` lists the ids." });
  const loops = listLoops(projectRoot).loops;
  const running = loops.filter(({ status }) => status === "running");
  const [first] = running;
  const processes = runningLoops(projectRoot).flatMap(({ id, process }) =>
    running.some((loop) => loop.id === id) ? [process] : [],
  );
  if (first && (first.primary || processes.every((process) => isSameProcess(process, processes[0])))) return first;
  if (first) {
    throw new RalphError(`Several loops are running in ${projectRoot}.`, {
      hint: `Name one: ${running.map(({ id }) => oneLine(id)).join(", ")}.`,
    });
  }
  return resolveLoop(PRIMARY, [() => [projectRoot]]).catch((cause) => {
    throw new RalphError(`No loop is running in ${projectRoot}.`, {
      hint: "`ralph loops -g` lists the loops of every project.",
      cause,
    });
  });
}

/** "loop-1772359200-0a3f in /home/dev/api". */
export const nameOf = ({ id, project }: ResolvedLoop): string => `${oneLine(id)} in ${showPath(project)}`;

export function notRunning(loop: ResolvedLoop): RalphError {
  const state = loop.status === "ended" ? "it has ended" : `its status is ${loop.status}`;
  return new RalphError(`Loop ${nameOf(loop)} is not running: ${state}.`, {
    hint:
      loop.status === "stale"
        ? "Its process is gone, so nothing was signalled. `ralph loops prune` drops the entry."
        : "`ralph loops -g` lists the loops of every project.",
  });
}
