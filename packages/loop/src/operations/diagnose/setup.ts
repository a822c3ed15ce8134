// Checks of what a run needs before it starts: git, the config, the agents and the gates.
import { AGENT_NAMES } from "@ralph/agents/events";
import type { LoadedConfig } from "@ralph/core/config/load";
import { readGuidance } from "@ralph/core/guidance/guidance";
import { ForeignFileError } from "@ralph/core/guidance/guidance-file";
import { ensureRalphGitignore } from "@ralph/core/scaffold/gitignore";
import { lanes } from "@ralph/core/state/journal";
import { attemptOf, IN_PLACE, type Source, workOf } from "@ralph/core/state/lane";
import { formatDuration } from "@ralph/core/system/format";
import { git, splitNul } from "@ralph/core/system/git";
import { requireRecentGit } from "@ralph/core/system/git-version";
import type { ProcessOptions, ProcessResult } from "@ralph/core/system/run-process";
import { listSome, oneLine } from "@ralph/core/system/text";
import { listTemplates } from "@ralph/core/templates/templates";
import { resolveAgent, resolveMainAgent } from "../../agent/resolve.ts";
import { gistOf } from "../../exec/excerpt.ts";
import { plainExecutor } from "../../exec/executor.ts";
import { OutputTail } from "../../exec/output-tail.ts";
import { SHELL } from "../../exec/shell-command.ts";
import { ownFilesOf } from "../../git/own-files.ts";
import { requireCleanTree, requireCommittable, requireGit } from "../../git/preflight.ts";
import { readStatus } from "../../git/status.ts";
import type { Environment } from "../../project.ts";
import { readSettings } from "../../settings.ts";
import { busyProcess } from "../idle-checkout.ts";
import { attempt, error, type Finding, fixable, ok, warning } from "./finding.ts";

const VERSION_TIMEOUT_MS = 30_000;
const ARTIFACTS = ["state.json", "logs", "receipts", "context", "attempts", "loop.lock"].map(
  (name) => `.ralph/${name}`,
);

export async function checkGit(environment: Environment, source: Source | null): Promise<Finding[]> {
  const { workspace, config, configFiles } = environment;
  const { root } = workspace;
  const version = await requireRecentGit(root);
  requireGit(workspace);
  const status = await readStatus(root);
  const lane = lanes.get(workspace, IN_PLACE);
  // Whatever state an agent has put the checkout in, the loop sees to it.
  if (busyProcess(workspace) || attemptOf(lane)) return [ok(`git ${version}; a loop has the checkout`)];
  const findings = await attempt(async () => [ok(`git ${version}, on ${await requireCommittable(root, status)}`)]);
  if (config.git.auto_commit && status.head) {
    const files = [
      ...configFiles,
      ...Object.values(config.files).flatMap((file) => (file === config.files.agents ? [] : file)),
    ];
    const own = ownFilesOf(root, config, source ?? { kind: "list", file: "" }, files);
    const dirty = await attempt(() => {
      requireCleanTree(status, own, workOf(lane)?.lastChanges ?? []);
      return [];
    });
    findings.push(...dirty.map((finding) => ({ hint: "", ...finding, level: "warning" as const })));
  }
  const isArtifact = (path: string): boolean => ARTIFACTS.some((name) => path === name || path.startsWith(`${name}/`));
  if (status.entries.some(({ path, kind }) => kind === "untracked" && isArtifact(path))) {
    findings.push(fixable("Git does not ignore Ralph's logs and state.", () => ensureRalphGitignore(root)));
  }
  const tracked = splitNul(await git(root, ["ls-files", "-z", "--", ...ARTIFACTS]));
  if (tracked.length > 0) {
    const names = ARTIFACTS.filter((name) => tracked.some((path) => path.startsWith(name)));
    findings.push(
      warning(
        `Git tracks files that every run rewrites: ${listSome(names)}.`,
        `Run: git rm -r --cached ${names.join(" ")}`,
      ),
    );
  }
  return findings;
}

export async function checkConfig(environment: Environment, readConfig: () => LoadedConfig): Promise<Finding[]> {
  const { workspace } = environment;
  const checkKeys = (): Finding[] => {
    const { files, warnings } = readConfig();
    const names = files.map((file) => file.replace(`${workspace.root}/`, ""));
    return [
      ok(names.length > 0 ? `${listSome(names)} can be read` : "no file, so the defaults apply"),
      ...warnings.map((text) =>
        warning(text, "Correct or remove it. ralph config lists every key that has an effect."),
      ),
    ];
  };
  const readable = (read: () => unknown): Promise<Finding[]> =>
    attempt(() => {
      try {
        read();
        return [];
      } catch (thrown) {
        if (thrown instanceof ForeignFileError) return [warning(thrown.message, thrown.hint)];
        throw thrown;
      }
    });
  return [
    ...(await attempt(checkKeys)),
    ...(await readable(() => readSettings(environment))),
    ...(await readable(() => listTemplates(workspace.root))),
    ...(await readable(() => readGuidance(workspace.projectRoot))),
  ];
}

type Prober = Environment & { signal: AbortSignal };

async function probe(
  { workspace, env, signal }: Prober,
  options: Pick<ProcessOptions, "argv" | "timeoutMs" | "idleTimeoutMs">,
): Promise<ProcessResult & { output: string }> {
  const tail = new OutputTail();
  const take = (chunk: Buffer): void => tail.push(chunk);
  const result = await plainExecutor(env).run({
    ...options,
    cwd: workspace.root,
    signal,
    endLeftovers: true,
    onStdout: take,
    onStderr: take,
  });
  return { ...result, output: tail.text().trim() };
}

export async function checkAgents(environment: Prober): Promise<Finding[]> {
  const { loop, gates } = environment.config;
  const opinions = [gates.llm_judge, gates.review].flatMap(({ enabled, agent }) => (enabled && agent) || []);
  const others = new Set([...loop.fallback_agents, ...opinions].filter((name) => name !== loop.agent));
  const checks = [null, ...others].map((name) =>
    attempt(async () => {
      const agent = name === null ? resolveMainAgent(environment) : resolveAgent(name, environment);
      const [program = ""] = agent.argv();
      // A user's own script may ignore its arguments, and start working.
      if (!AGENT_NAMES.some((known) => program === known || program.endsWith(`/${known}`)))
        return [ok(`${agent.name} runs ${program}`)];
      const { code, output } = await probe(environment, {
        argv: [program, "--version"],
        timeoutMs: VERSION_TIMEOUT_MS,
      });
      if (code === 0) return [ok(`${agent.name} ${/\d+\.\d+\S*/.exec(output)?.[0] ?? "(version unknown)"}`)];
      return [
        error(
          `${program} --version failed: ${oneLine(gistOf(output)) || "it printed nothing"}`,
          `Install ${agent.name} again.`,
        ),
      ];
    }),
  );
  return (await Promise.all(checks)).flat();
}

export async function checkGates(environment: Prober, run: boolean): Promise<Finding[]> {
  const { commands, timeout_seconds, idle_timeout_seconds } = environment.config.gates;
  if (commands.length === 0) {
    const hint = 'In .ralph/ralph.toml, under [gates]: commands = ["npm test"], or whatever checks this project.';
    return [warning("There are no gates, so a task with no Verify command is done on the agent's word.", hint)];
  }
  if (!run) return [ok(`${listSome(commands.map((command) => oneLine(command, 60)))} (not run; add --test-gates)`)];
  if (busyProcess(environment.workspace)) {
    return [warning("The gates were not run, because a loop is working here.", "Try again once it has ended.")];
  }
  const findings: Finding[] = [];
  for (const command of commands) {
    const limits = { timeoutMs: timeout_seconds * 1000, idleTimeoutMs: idle_timeout_seconds * 1000 };
    const { code, ending, durationMs, output } = await probe(environment, { argv: [...SHELL, command], ...limits });
    const [gist, took] = [oneLine(gistOf(output)) || `status ${code}`, formatDuration(durationMs)];
    if (ending === "abort") break;
    if (ending === "timeout" || ending === "idle") {
      findings.push(
        error(
          `\`${command}\` timed out after ${took}.`,
          "Turn off its watch mode, or raise the timeouts under [gates].",
        ),
      );
    } else if (code === 126 || code === 127) {
      findings.push(
        error(`\`${command}\` cannot start: ${gist}`, "Install what it needs, or change [gates] commands."),
      );
    } else if (code === 0) findings.push(ok(`\`${command}\` passed in ${took}`));
    else
      findings.push(
        error(
          `\`${command}\` failed: ${gist}`,
          "Fix it, or add a task that does: no run succeeds while a gate is red.",
        ),
      );
  }
  return findings;
}
