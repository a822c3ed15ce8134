import { closeSync, openSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { RalphError } from "../errors.ts";
import type { ConfinedCall } from "../sandbox/confined-git.ts";
import { sandboxRecords } from "../sandbox/record.ts";
import { unlessMissing } from "./errno.ts";
import { isMarkedBare } from "./git-dirs.ts";
import type { ProcessResult } from "./run-process.ts";
import { runProcess } from "./run-process.ts";
import { scratchPath } from "./scratch.ts";
import { clip, plainText, shellQuote } from "./text.ts";

export interface GitOptions {
  /** Added to this process's environment. */
  env?: NodeJS.ProcessEnv;
  stdin?: string | Buffer;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** Starts git, and supplies the environment that `env` is added to. For a command whose hooks are the project's code. */
  run?: typeof runProcess;
  /** It signs, or talks to a remote, and reads no file of the working tree. So it runs outside the sandbox. */
  needsKeys?: boolean;
}

export interface GitResult {
  ok: boolean;
  code: number | null;
  stdout: string;
  stderr: string;
  /** `stdout` as it was printed. */
  bytes: Buffer;
}

/** Started from a git hook, Ralph inherits variables that would point git at the wrong repository. */
export function withoutGitLocation(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_COMMON_DIR, GIT_PREFIX, ...rest } = env;
  return rest;
}

function gitArgv(args: readonly string[]): string[] {
  // Git passes this setting on to hooks, whose own patterns it would break; so only where paths follow.
  const literal = args.some((arg) => arg === "--" || arg.startsWith("--pathspec-from-file"));
  // Ralph moves submodules itself. With this setting on, git fails over any that a worktree lacks.
  const settings = args.includes("commit") || args[0] === "--version" ? [] : ["-c", "submodule.recurse=false"];
  return ["git", ...(literal ? ["--literal-pathspecs"] : []), ...settings, ...args];
}

/** Runs git in `cwd` and reports how it went. Paths are never patterns, and git never asks a question. */
export async function tryGit(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  const run = (words: readonly string[]): Promise<GitResult> => capture(cwd, gitArgv(words), options, args);
  const result = await run(args);
  if (result.code !== 128) return result;
  if (isMarkedBare(cwd)) return run(["--work-tree=.", ...args]);
  // Another worker may have taken the mark off in the meantime.
  return result.stderr.includes("must be run in a work tree") ? run(args) : result;
}

/**
 * Runs git commands in turn until one fails, from one shell: Node takes longer to start a process than
 * git takes to do a small job. They share `stdin`, and only the last writes to `stdout`.
 */
export function tryGitInTurn(cwd: string, commands: readonly string[][], options: GitOptions = {}): Promise<GitResult> {
  const lines = commands.map((args) => gitArgv(args).map(shellQuote).join(" "));
  const script = [...lines.slice(0, -1).map((line) => `${line} >&2`), `exec ${lines.at(-1)}`].join(" && ");
  return capture(cwd, ["/bin/sh", "-c", script], options);
}

/**
 * Git takes the end of a pipe for the end of its input, also when Ralph was killed before writing it, and
 * would then commit or reset the wrong paths. A file is whole before git starts.
 */
function openAsFile(input: string | Buffer): number {
  const path = scratchPath(join(tmpdir(), "git-input"));
  try {
    writeFileSync(path, input, { flag: "wx", mode: 0o600 });
    return openSync(path, "r");
  } finally {
    rmSync(path, { force: true });
  }
}

async function startGit(call: ConfinedCall): Promise<ProcessResult> {
  const [env, records] = [withoutGitLocation(process.env), sandboxRecords()];
  if (records.length === 0) return runProcess({ ...call, env: { ...env, ...call.env } });
  return (await import("../sandbox/confined-git.ts")).runConfinedGit(records, env, call);
}

async function capture(
  cwd: string,
  argv: readonly string[],
  options: GitOptions,
  args: readonly string[] = [],
): Promise<GitResult> {
  const run: typeof startGit = options.run ?? startGit;
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  const stdinFile = options.stdin === undefined ? undefined : openAsFile(options.stdin);
  const { ending, code } = await run({
    ...options,
    stdinFile,
    args,
    argv,
    cwd,
    env: { GIT_TERMINAL_PROMPT: "0", GIT_EDITOR: "true", ...options.env },
    onStdout: (chunk) => stdout.push(chunk),
    onStderr: (chunk) => stderr.push(chunk),
  }).finally(() => stdinFile !== undefined && closeSync(stdinFile));
  if (ending === "unstartable") {
    throw new RalphError(`Could not run git in ${cwd}.`, {
      hint: "Check that git is installed and on PATH, and that the folder still exists.",
    });
  }
  const bytes = Buffer.concat(stdout);
  return { ok: code === 0, code, bytes, stdout: bytes.toString(), stderr: Buffer.concat(stderr).toString() };
}

/** Git's output without its last line end. Throws with git's own words where it fails. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  const result = await tryGit(cwd, args, options);
  if (!result.ok) throw gitFailure(cwd, args, result);
  return result.stdout.replace(/\n$/, "");
}

export function gitFailure(cwd: string, args: readonly string[], result: GitResult): RalphError {
  const said = clip(plainText(result.stderr || result.stdout).trim(), 2000);
  return new RalphError(`git ${args[0]} failed in ${cwd}: ${said}`, {
    hint:
      /No space left|Out of diskspace|quota exceeded/i.test(said) || isNearlyFull(cwd)
        ? "Free some disk space, then run the command again."
        : "Fix what git reports, then run the command again.",
  });
}

/** Some of git's messages say only that it could not write. */
function isNearlyFull(dir: string): boolean {
  const disk = unlessMissing(() => statfsSync(dir));
  return disk !== null && disk.blocks > 0 && disk.bavail * disk.bsize < 2 ** 20;
}

/** Splits the output of a command that was given `-z`. */
export function splitNul(output: string): string[] {
  return output.split("\0").filter(Boolean);
}
