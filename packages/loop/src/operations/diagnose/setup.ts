// Checks of what a run needs before it starts: git, the config, the agents and the gates.

import { join, resolve } from "node:path";
import { gateCommands } from "@ralph/core/config/gates";
import type { LoadedConfig } from "@ralph/core/config/load";
import { readGuidance } from "@ralph/core/guidance/guidance";
import { ForeignFileError } from "@ralph/core/guidance/guidance-file";
import { ensureRalphGitignore } from "@ralph/core/scaffold/gitignore";
import { lanes } from "@ralph/core/state/journal";
import { attemptOf, IN_PLACE, type Source, workOf } from "@ralph/core/state/lane";
import { formatDuration } from "@ralph/core/system/format";
import { git, splitNul } from "@ralph/core/system/git";
import { isMarkedBare } from "@ralph/core/system/git-dirs";
import { requireRecentGit } from "@ralph/core/system/git-version";
import { insideRoot } from "@ralph/core/system/paths";
import { orRalphError } from "@ralph/core/system/problems";
import type { ProcessResult } from "@ralph/core/system/run-process";
import { listSome, oneLine, shellQuote } from "@ralph/core/system/text";
import { listTemplates } from "@ralph/core/templates/templates";
import { installedAgents, KNOWN_AGENTS, programOfKnown } from "../../agent/installed.ts";
import { resolveAgent, resolveMainAgent } from "../../agent/resolve.ts";
import { gistOf } from "../../exec/excerpt.ts";
import type { Command } from "../../exec/executor.ts";
import { createExecutor } from "../../exec/executor.ts";
import { OutputTail } from "../../exec/output-tail.ts";
import { checkArgv, hidesFailures } from "../../exec/shell-command.ts";
import { countsIn } from "../../exec/test-output/runners.ts";
import { LOOP_WORKTREES, ownFilesOf } from "../../git/own-files.ts";
import { requireCleanTree, requireCommittable, requireGit } from "../../git/preflight.ts";
import { unmarkBare } from "../../git/repair.ts";
import { isLinkedWorktree, readStatus, untrackedIn } from "../../git/status.ts";
import type { Environment } from "../../project.ts";
import { sandboxFor } from "../../run/open-sandbox.ts";
import { readSettings } from "../../settings.ts";
import { busyProcess } from "../idle-checkout.ts";
import { collect, error, type Finding, findingOf, fixable, ok, warning } from "./finding.ts";

const VERSION_TIMEOUT_MS = 30_000;
const ARTIFACTS = "state.json logs receipts context attempts loop.lock".split(" ").map((name) => `.ralph/${name}`);

type Prober = Environment & { signal: AbortSignal };

export async function* checkGit(
  { workspace, config, configFiles }: Environment,
  source?: Source,
): AsyncIterable<Finding> {
  const { root } = workspace;
  const version = await requireRecentGit(root);
  requireGit(workspace);
  if (isMarkedBare(workspace.projectRoot))
    yield fixable("The checkout is marked bare (core.bare), so git refuses to work in it.", () =>
      unmarkBare(workspace, () => {}),
    );
  const status = await readStatus(root);
  const ralphsOwn = [LOOP_WORKTREES, config.parallel.worktree_root];
  const isStray = (path: string): boolean =>
    isLinkedWorktree(root, path) &&
    ralphsOwn.every((folder) => insideRoot(resolve(root, folder), join(root, path)) === null);
  for (const { path } of status.nested.filter((inner) => isStray(inner.path)))
    yield warning(
      `${path} is a worktree inside the project, such as a sub-agent leaves.`,
      `If nothing in it is wanted: git worktree remove --force ${shellQuote(path)}`,
    );
  const lane = lanes.get(workspace, IN_PLACE);
  // Whatever state an agent has put the checkout in, the loop sees to it.
  if (busyProcess(workspace) || attemptOf(lane)) return yield ok(`git ${version}; a loop has the checkout`);
  yield requireCommittable(root, status).then((branch) => ok(`git ${version}, on ${branch}`), findingOf);
  if (config.git.auto_commit && status.head) {
    const files = Object.values(config.files).filter((file) => file !== config.files.agents);
    const own = ownFilesOf(root, config, source ?? { kind: "list", file: "" }, [...configFiles, ...files]);
    const dirty = orRalphError(() => requireCleanTree(status, own, workOf(lane)?.lastChanges ?? []));
    if (dirty) yield warning(dirty.message, dirty.hint);
  }
  const isArtifact = (path: string): boolean => ARTIFACTS.some((name) => path === name || path.startsWith(`${name}/`));
  if (untrackedIn(status).some(isArtifact))
    yield fixable("Git does not ignore Ralph's logs and state.", () => ensureRalphGitignore(root));
  const tracked = splitNul(await git(root, ["ls-files", "-z", "--", ...ARTIFACTS]));
  const names = ARTIFACTS.filter((name) => tracked.some((path) => path.startsWith(name)));
  const hint = `Run: git rm -r --cached ${names.join(" ")}`;
  if (names.length > 0) yield warning(`Git tracks files that every run rewrites: ${listSome(names)}.`, hint);
}

export async function* checkConfig(environment: Environment, readConfig: () => LoadedConfig): AsyncIterable<Finding> {
  const { root, projectRoot } = environment.workspace;
  yield* await collect(function* () {
    const { files, warnings, missingFolder } = readConfig();
    if (missingFolder) throw missingFolder;
    const names = listSome(files.map((file) => file.replace(`${root}/`, "")));
    yield ok(names ? `${names} can be read` : "no file, so the defaults apply");
    for (const text of warnings)
      yield warning(text, "Correct or remove it. ralph config lists every key that has an effect.");
  });
  for (const read of [() => readSettings(environment), () => listTemplates(root), () => readGuidance(projectRoot)]) {
    try {
      read();
    } catch (thrown) {
      yield thrown instanceof ForeignFileError ? warning(thrown.message, thrown.hint) : findingOf(thrown);
    }
  }
}

/** Starts a command as a run would. */
async function probe(
  prober: Prober,
  options: Pick<Command, "argv" | "agent" | "timeoutMs" | "idleTimeoutMs">,
): Promise<ProcessResult & { output: string }> {
  const { workspace, config, env, signal } = prober;
  const tail = new OutputTail();
  const take = (chunk: Buffer): void => tail.push(chunk);
  const command = { ...options, cwd: workspace.root, signal, endLeftovers: true, onStdout: take, onStderr: take };
  const sandbox = config.sandbox.enabled ? await sandboxFor(prober, null, () => {}) : null;
  try {
    await sandbox?.open();
    return { ...(await createExecutor(env, undefined, sandbox?.launch).run(command)), output: tail.text().trim() };
  } finally {
    await sandbox?.close({ isLast: false });
  }
}

export async function* checkSandbox(prober: Prober): AsyncIterable<Finding> {
  await probe(prober, { argv: ["/bin/sh", "-c", "exit 0"] });
  yield ok("it starts; ralph run --dry-run shows what it allows");
}

export async function* checkAgents(prober: Prober): AsyncIterable<Finding> {
  const { loop, gates } = prober.config;
  const opinions = [gates.llm_judge, gates.review].flatMap(({ enabled, agent }) => (enabled && agent) || []);
  const others = new Set([...loop.fallback_agents, ...opinions].filter((name) => name !== loop.agent));
  yield* [null, ...others].map((name) => checkAgent(prober, name).catch(findingOf));
  const { installed, main } = installedAgents(prober);
  const unused = installed.filter((name) => name !== main && !others.has(name));
  if (unused.length > 0) yield ok(`also installed, for --agent: ${unused.join(", ")}`);
}

async function checkAgent(prober: Prober, name: string | null): Promise<Finding> {
  const agent = name === null ? resolveMainAgent(prober) : resolveAgent(name, prober);
  const [program = ""] = agent.argv();
  // A user's own script may ignore its arguments, and start working.
  if (!KNOWN_AGENTS.some((known) => `/${program}`.endsWith(`/${programOfKnown(known)}`)))
    return ok(`${agent.name} runs ${program}`);
  const { code, output } = await probe(prober, {
    argv: [program, "--version"],
    agent: agent.program,
    timeoutMs: VERSION_TIMEOUT_MS,
  });
  if (code === 0) return ok(`${agent.name} ${/\d+\.\d+(?:\S*\w)?/.exec(output)?.[0] ?? "(version unknown)"}`);
  const gist = oneLine(gistOf(output)) || "it printed nothing";
  return error(`${program} --version failed: ${gist}`, `Install ${agent.name} again.`);
}

export async function* checkGates(prober: Prober, run: boolean): AsyncIterable<Finding> {
  const { timeout_seconds, idle_timeout_seconds } = prober.config.gates;
  const commands = gateCommands(prober.config);
  if (commands.length === 0) {
    const hint = 'In .ralph/ralph.toml, under [gates]: commands = ["npm test"], or whatever checks this project.';
    return yield warning("There are no gates, so a task with no Verify command is done on the agent's word.", hint);
  }
  if (!run) return yield ok(`${listSome(commands.map((command) => oneLine(command, 60)))} (not run; add --test-gates)`);
  if (busyProcess(prober.workspace))
    return yield warning("The gates were not run, because a loop is working here.", "Try again once it has ended.");
  const limits = { timeoutMs: timeout_seconds * 1000, idleTimeoutMs: idle_timeout_seconds * 1000 };
  for (const command of commands) {
    const { code, ending, durationMs, output } = await probe(prober, {
      argv: await checkArgv(command, prober.config),
      ...limits,
    });
    const [gate, gist, took] = [
      `\`${command}\``,
      oneLine(gistOf(output)) || `status ${code}`,
      formatDuration(durationMs),
    ];
    if (ending === "abort") return;
    if (ending === "timeout" || ending === "idle")
      yield error(`${gate} timed out after ${took}.`, "Turn off its watch mode, or raise the timeouts under [gates].");
    else if (code === 126 || code === 127)
      yield error(`${gate} cannot start: ${gist}`, "Install what it needs, or change it under [gates].");
    else if (code === 0 && !hidesFailures(command, countsIn(output), prober.config))
      yield ok(`${gate} passed in ${took}`);
    else
      yield error(`${gate} failed: ${gist}`, "Fix it, or add a task that does: no run succeeds while a gate is red.");
  }
}
