// The working tree can make git run a program: through a hook, a filter, or the config of a repository inside it.
import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { RalphError } from "../errors.ts";
import { worktreesOf } from "../system/git-dirs.ts";
import { type ProcessOptions, type ProcessResult, runProcess } from "../system/run-process.ts";
import { openScratchFolders } from "../system/scratch.ts";
import { confine, findIsolation, trustedPath } from "./confine.ts";
import { gitSettingsAsEnv, INSIDE_SETTINGS, repositoryRules } from "./git-rules.ts";
import { machineRules } from "./machine.ts";
import type { SandboxRecord } from "./record.ts";
import { hidden, holds, realPath, writable } from "./rules.ts";
import { passedVariables } from "./variables.ts";

const NO_HOOKS = { "core.hooksPath": "/dev/null", "core.fsmonitor": "false" };

let program: Promise<string | null> | undefined;

/** Null on a machine that has only the user's `wrap`, or no sandbox any more. */
async function workingIsolation(record: SandboxRecord): Promise<string | null> {
  const found = findIsolation(record, process.env.PATH);
  try {
    if (found) await confine({ argv: ["true"], cwd: "/" }, { record, program: found, rules: [], network: "on" });
    return found;
  } catch (error) {
    if (error instanceof RalphError) return null;
    throw error;
  }
}

export interface ConfinedCall extends ProcessOptions {
  /** Only what is added to the usual environment. */
  env: NodeJS.ProcessEnv;
  /** The subcommand and what follows it. None for several in one shell. */
  args: readonly string[];
  needsKeys?: boolean;
}

/** These read no file of a working tree. */
const runsOutside = ({ args, needsKeys }: ConfinedCall): boolean =>
  needsKeys || args[0] === "config" || (args[0] === "commit-tree" && args.includes("-S"));

/** Runs one of Ralph's own git calls, with no hook, and with no more than the projects to write to. */
export async function runConfinedGit(
  records: readonly SandboxRecord[],
  ownEnv: NodeJS.ProcessEnv,
  call: ConfinedCall,
): Promise<ProcessResult> {
  const cwd = realPath(call.cwd) ?? call.cwd;
  const record =
    records.find((each) => each.writable.some((path) => holds(path, cwd))) ?? (records[0] as SandboxRecord);
  const { commonDir } = record;
  // After a crash, this may be left. It would have git take its config from elsewhere.
  rmSync(join(commonDir, "commondir"), { force: true });
  const PATH = trustedPath(record, ownEnv.PATH).join(delimiter);
  program ??= workingIsolation(record);
  const isOutside = runsOutside(call);
  // These two run no hook, and are asked where the hooks are.
  const hooks = call.args[0] === "config" || call.args[0] === "rev-parse" ? {} : NO_HOOKS;
  const found = isOutside ? null : await program;
  const worktrees = worktreesOf(commonDir);
  if (!found) {
    const gitDir = worktrees.find(({ root }) => root === cwd)?.gitDir ?? (cwd === record.root && commonDir);
    const place = isOutside && gitDir ? { GIT_DIR: gitDir, GIT_COMMON_DIR: commonDir } : {};
    return runProcess({ ...call, env: { ...ownEnv, PATH, ...gitSettingsAsEnv(hooks), ...place, ...call.env } });
  }
  const checkouts = [...record.writable, ...openScratchFolders().flatMap((folder) => realPath(folder) ?? [])];
  const rules = [
    ...machineRules(homedir(), ownEnv, [cwd, commonDir]),
    // To git, a file that is hidden in a checkout would look changed.
    ...record.hidden.filter((path) => !holds(record.root, path)).map(hidden),
    ...checkouts.map(writable),
    ...repositoryRules(commonDir),
    // A rollback checks files out there, with a git directory of its own.
    ...(cwd === join(commonDir, "ralph") ? [writable(cwd)] : []),
  ];
  const settings = gitSettingsAsEnv({ ...INSIDE_SETTINGS, ...hooks });
  const env = { ...passedVariables(ownEnv), ...settings, ...call.env };
  return confine({ ...call, env }, { record, program: found, rules, network: record.hasNetwork ? "on" : [] });
}
