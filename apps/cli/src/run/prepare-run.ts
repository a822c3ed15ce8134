import { type RunRequest, requireGit, type Surroundings } from "@ralph/loop";
import type { Context } from "../context.ts";
import { scanBeforeRun } from "../guidance/start-scan.ts";
import { typedPath } from "../project/ledger.ts";
import { wordsAfterDashes } from "../usage/free-text.ts";
import { VERSION } from "../version.ts";
import { typedAtMs } from "./detach.ts";
import { type EngineInputs, engineInputs } from "./engine.ts";
import { overridesOf, type RunArgs } from "./flags.ts";
import { parseUntil } from "./until.ts";

/** All that comes before a run, for the terminal and the bridge alike. It throws where the run is refused. */
export async function prepareRun(
  context: Context,
  args: Partial<RunArgs>,
  { step, quiet }: { step: boolean; quiet: boolean },
): Promise<{ inputs: EngineInputs; job: Omit<RunRequest, keyof Surroundings> }> {
  const untilMs = args.until === undefined ? undefined : parseUntil(args.until, typedAtMs);
  requireGit(context.workspace());
  const inputs = engineInputs(context, args, overridesOf(args));
  const { config } = inputs;
  config.loop.agent_args = [...config.loop.agent_args, ...wordsAfterDashes(args)];
  const { skipConstraintScan: skip = args.skipPreflight ?? false, production = false, dryRun = false } = args;
  const { promptNotes } = await scanBeforeRun(context, { config, skip, production, dryRun, quiet });
  const job = {
    promptText: args.prompt,
    promptFile: args.promptFile && typedPath(context, args.promptFile),
    listFile: args.prdFile && typedPath(context, args.prdFile),
    taskId: args.taskId,
    loopId: args.loopId,
    fresh: args.fresh,
    watch: args.watch,
    untilMs,
    issues: args.issues,
    pr: args.pr,
    fleet: args.fleet === undefined ? undefined : { address: args.fleet, version: VERSION },
    worktree: args.worktree,
    exclusive: args.exclusive,
    step,
    promptNotes,
  };
  return { inputs, job };
}
