import { createHash } from "node:crypto";
import { basename, delimiter, join, resolve } from "node:path";
import type { Config } from "@ralph/core/config/schema";
import { checkoutRules, gitSettingsAsEnv, INSIDE_SETTINGS } from "@ralph/core/sandbox/git-rules";
import { machineRules } from "@ralph/core/sandbox/machine";
import { forbidden, hidden, holds, type Rule, readOnly, realPath, writable } from "@ralph/core/sandbox/rules";
import { passedVariables } from "@ralph/core/sandbox/variables";
import { isFile } from "@ralph/core/system/files";
import { commonGitDir, worktreesOf } from "@ralph/core/system/git-dirs";
import { insideRoot } from "@ralph/core/system/paths";
import { openScratchFolders } from "@ralph/core/system/scratch";
import type { Environment } from "../../project.ts";
import type { Command } from "../executor.ts";
import { hostsOf, othersFolders, PROJECT_SETTINGS, variablesOf } from "./agents.ts";
import { cacheVariables } from "./caches.ts";

/** In `.ralph/`, what only Ralph writes. */
const RECORDS = `logs receipts context attempts live snapshots archive worktrees state.json loops.json loop.lock
  history.jsonl merge-queue.jsonl current-loop-id current-events`.split(/\s+/);

export interface SandboxRequest extends Environment {
  /** Config, prompts and permissions. */
  settingsFiles: readonly string[];
  /** Folders in which Ralph makes worktrees. */
  worktreeFolders: readonly string[];
}

/** What each command of a project may read, write, reach and know. It changes nothing. */
export class Policy {
  readonly request: SandboxRequest;
  readonly settings: Config["sandbox"];
  readonly commonDir: string;
  /** Outside the project: its caches, and the agents' own folders. */
  readonly folder: string;
  readonly caches: string;
  readonly write: string[];
  readonly hide: string[];
  readonly #allFolders: string;

  constructor(request: SandboxRequest) {
    const { workspace, config, home, env } = request;
    const { root, projectRoot, gitDir } = workspace;
    this.request = request;
    this.settings = config.sandbox;
    this.commonDir = commonGitDir(gitDir ?? join(root, ".git"));
    const usersCache = env.XDG_CACHE_HOME || join(realPath(home) ?? home, ".cache");
    this.#allFolders = join(realPath(usersCache) ?? usersCache, "ralph", "sandbox");
    const hash = createHash("sha256").update(this.commonDir).digest("hex").slice(0, 12);
    this.folder = join(this.#allFolders, `${basename(projectRoot).replace(/[^\w.-]/g, "_")}-${hash}`);
    this.caches = join(this.folder, "caches");
    // In the checkout, a link may be an agent's.
    this.write = config.sandbox.write.map((name) => {
      const path = this.#pathOf(name, root);
      return holds(root, path) ? path : (realPath(path) ?? path);
    });
    this.hide = config.sandbox.hide.map((name) => this.#pathOf(name, root));
  }

  #pathOf(name: string, root: string): string {
    return resolve(
      root,
      name.replace(/^(?:~|\$HOME)(?=\/|$)/, () => this.request.home),
    );
  }

  /** The checkout that `cwd` is in. One with no `gitDir` is a clone that will be thrown away. */
  checkoutAt(cwd: string): { root: string; gitDir: string | null } {
    const { root, gitDir } = this.request.workspace;
    const real = realPath(cwd) ?? cwd;
    if (openScratchFolders().some((folder) => holds(folder, cwd))) return { root: real, gitDir: null };
    const around = worktreesOf(this.commonDir).filter((each) => holds(each.root, real));
    return around.sort((a, b) => b.root.length - a.root.length)[0] ?? { root, gitDir };
  }

  rulesFor({ cwd, argv, env: added = {}, agent }: Pick<Command, "cwd" | "argv" | "env" | "agent">): Rule[] {
    const { workspace, config, home, env, ralphArgv, settingsFiles, worktreeFolders } = this.request;
    const { root, gitDir } = this.checkoutAt(cwd);
    const here = (name: string): string => resolve(root, name);
    const list = added.RALPH_TASK_FILE;
    const shared = [added.RALPH_EVENTS_FILE, list && insideRoot(root, list) === null && realPath(list)];
    const write = this.write.map((path) => here(insideRoot(workspace.root, path) ?? path));
    const isAllowed = (path: string): boolean => write.some((named) => holds(root, named) && holds(named, path));
    const agentSettings = PROJECT_SETTINGS.map(here).filter((path) => !isAllowed(path));
    const programs = (env.PATH ?? "").split(delimiter).map((folder) => join(folder, argv[0] ?? ""));
    // These two run outside.
    const outsideWords = [config.notify.command ?? [], config.tracker.command ?? []]
      .flat()
      .flatMap((words) => words.split(/[\s"';|&]+/));
    const outsideScripts = outsideWords.map(here).filter(isFile);
    const needed = [
      root,
      workspace.root,
      this.commonDir,
      ...ralphArgv,
      ...argv,
      ...programs,
      ...Object.values(passedVariables(env)),
    ];
    return [
      ...machineRules(
        home,
        env,
        needed.flatMap((path) => path ?? []),
      ),
      ...[this.#allFolders, ...othersFolders(this.request, agent)].map(hidden),
      ...[root, this.caches, join(workspace.projectRoot, ".ralph/agent")].map(writable),
      ...shared.flatMap((path) => (path ? writable(path) : [])),
      ...(gitDir ? checkoutRules(root, gitDir, this.commonDir) : []),
      ...[...RECORDS.map((name) => here(`.ralph/${name}`)), ...worktreeFolders].map(readOnly),
      ...[...settingsFiles, ...outsideScripts].map(readOnly),
      ...agentSettings.map(forbidden),
      ...write.map(writable),
      ...[...this.hide, ...this.settings.hide.map((name) => this.#pathOf(name, root))].map(hidden),
    ];
  }

  /** `env` is the user's, with what the run adds to it. */
  variablesFor(env: NodeJS.ProcessEnv, agent: string | undefined): NodeJS.ProcessEnv {
    const { env: named, agent_env, wrap } = this.settings;
    const forAgent = agent === undefined ? [] : [...variablesOf(agent), ...agent_env];
    return {
      ...(wrap ? {} : cacheVariables(this.request.home, this.caches, this.write)),
      ...passedVariables(env, [...named, ...forAgent]),
      ...gitSettingsAsEnv(INSIDE_SETTINGS),
    };
  }

  /** Null where every host can be reached. An agent can always reach its model. */
  hostsFor(agent: string | undefined): string[] | null {
    const { network } = this.settings;
    if (network === "on" || network === true) return null;
    return [...(Array.isArray(network) ? network : []), ...hostsOf(agent ?? "", this.request.env)];
  }
}
