import { existsSync, mkdirSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { gateCommands } from "../config/gates.ts";
import { CONFIG_FILE, type LoadedConfig, loadConfig } from "../config/load.ts";
import type { Config } from "../config/schema.ts";
import { RalphError } from "../errors.ts";
import { readSource } from "../source-text/read.ts";
import { writeAtomic } from "../system/atomic-write.ts";
import { tryGit } from "../system/git.ts";
import { orRalphError } from "../system/problems.ts";
import { listSome } from "../system/text.ts";
import { DEFAULT_TASK_LIST, findTaskList, readTaskList } from "../task-list/locate.ts";
import { noTasksError } from "../task-list/no-tasks.ts";
import { findPlans } from "../task-list/plans.ts";
import { formatOf } from "../task-list/problems.ts";
import { progressOf } from "../task-list/select.ts";
import { TEMPLATES_FOLDER } from "../templates/templates.ts";
import { archiveSetup } from "./archive.ts";
import { DEFAULT_PROMPTS } from "./default-prompts.ts";
import { ensureRalphGitignore } from "./gitignore.ts";
import { unfinishedTasksWarning } from "./orchestrator-tasks.ts";
import { completeConfig } from "./starter-config.ts";
import { EMPTY_LISTS, starterAgentNotes } from "./starter-files.ts";
import { detectCommands } from "./toolchains/detect.ts";

export interface InitOptions {
  /** Archives what is there, then writes ralph.toml afresh. Tasks, prompts, notes and state stay. */
  force?: boolean;
  /** The list to adopt, or to start. Default: the one found at the usual places, else .ralph/PRD.md. */
  taskList?: string;
  /** Names the archive. */
  now?: Date;
}

export interface InitResult {
  /** From the root; a folder ends in "/". */
  created: string[];
  /** Settings added to a ralph.toml that was already there. */
  addedKeys: string[];
  archive: string | null;
  /** Null where the project runs a prompt file instead. `total` is null for a list that cannot be read. */
  taskList: { file: string; done: number; total: number | null } | null;
  /** As it stands afterwards. */
  config: Config;
  warnings: string[];
}

/** Makes what is missing of .ralph/, and changes no value or comment that is there. */
export async function initProject(root: string, options: InitOptions = {}): Promise<InitResult> {
  const configPath = join(root, CONFIG_FILE);
  // A broken config stops the command before anything is written, unless it is the one to be replaced.
  const before = loadConfig(root, { without: options.force ? CONFIG_FILE : undefined });
  const existing = options.force ? null : readSource(configPath, CONFIG_FILE);
  const { gates, setup, notes: warnings } = await detectCommands(root);
  // The two kinds of gates are one choice: where the user has made it, neither is added.
  const hasGates = before.origins.has("gates.commands") || before.origins.has("gates.check");
  const replaced = options.force ? readableConfig(root) : undefined;
  const named = options.taskList ?? before.config.files.prd ?? replaced?.files.prd;
  const listFile = chooseList(root, before.config, named, options.taskList !== undefined, warnings);
  const { text, added } = completeConfig(existing, before, {
    "files.prd": listFile === DEFAULT_TASK_LIST ? null : listFile,
    "gates.commands": hasGates ? null : gates.commands,
    "gates.check": hasGates ? null : gates.check,
    "parallel.setup_command": setup,
    "parallel.copy_files": await ignoredEnvFiles(root),
  });

  const archive = options.force ? archiveSetup(root, options.now ?? new Date()) : null;
  const created = existing === null ? [CONFIG_FILE] : [];
  if (!existsSync(join(root, ".ralph/.gitignore"))) created.push(".ralph/.gitignore");
  ensureRalphGitignore(root);
  if (text !== existing) writeAtomic(configPath, text);
  const after = loadConfig(root);
  for (const [file, content] of starters(after.config, listFile)) {
    if (existsSync(resolve(root, file))) continue;
    if (content === null) mkdirSync(resolve(root, file), { recursive: true });
    else writeAtomic(resolve(root, file), content);
    created.push(content === null ? join(file, "/") : file);
  }

  warnings.push(...after.warnings, ...disagreements(after, gateCommands({ gates }), options.taskList && listFile));
  if (after.missingFolder) warnings.push(after.missingFolder.message);
  const lost = replaced ? gateCommands(replaced).filter((gate) => !gateCommands(after.config).includes(gate)) : [];
  if (lost.length > 0) warnings.push(`These gates are now only in ${archive}/ralph.toml: ${lost.join(", ")}`);
  const taskList = listFile === null ? null : describeList(root, listFile, warnings);
  warnings.push(...unfinishedTasksWarning(root));
  return { created, addedKeys: existing === null ? [] : added, archive, taskList, config: after.config, warnings };
}

/** Each file with its first text, and each folder with null. */
function starters({ files, gates, parallel }: Config, listFile: string | null): [string, string | null][] {
  const list: [string, string][] = listFile === null ? [] : [[listFile, EMPTY_LISTS[formatOf(listFile)]]];
  return [
    ...list,
    [files.agents, starterAgentNotes(gateCommands({ gates }), parallel.setup_command || null)],
    [files.progress, ""],
    [files.feedback, ""],
    [files.prompt, DEFAULT_PROMPTS.build],
    [files.plan, DEFAULT_PROMPTS.plan],
    [files.judge, DEFAULT_PROMPTS.judge],
    [files.review, DEFAULT_PROMPTS.review],
    // A configured folder that is missing falls back to this one.
    [".ralph/specs", null],
    [TEMPLATES_FOLDER, null],
  ];
}

function readableConfig(root: string): Config | undefined {
  const loaded = orRalphError(() => loadConfig(root));
  return loaded instanceof RalphError ? undefined : loaded.config;
}

function chooseList(
  root: string,
  { loop }: Config,
  named: string | undefined,
  insist: boolean,
  warnings: string[],
): string | null {
  const wanted = named && relative(root, resolve(root, named));
  if (wanted && insist) return wanted;
  const found = findTaskList(root, named);
  const list = found === null ? null : orRalphError(() => readTaskList(root, found));
  if (list instanceof RalphError || (list && (list.tasks.length > 0 || found === wanted))) return found;
  const { plans, problems } = findPlans(root);
  if (plans.length === 1 && !wanted) return plans[0] ?? null;
  warnings.push(...problems);
  if (plans.length > 0)
    warnings.push(`These plans have open tasks: ${listSome(plans, 10)}. Adopt one with: ralph init --prd-file <plan>`);
  if (list) {
    // An empty list that was started for Ralph, and not a PRD.md of prose.
    if (list.format !== "markdown" || list.file.startsWith(".ralph/")) return found;
    warnings.push(noTasksError(list).message);
  }
  // An empty list would only stand in the way of a project that runs a prompt.
  const runsPrompt = loop.prompt !== undefined || existsSync(resolve(root, loop.prompt_file));
  return wanted || (runsPrompt ? null : DEFAULT_TASK_LIST);
}

function describeList(root: string, file: string, warnings: string[]): InitResult["taskList"] {
  const list = orRalphError(() => readTaskList(root, file));
  if (list instanceof RalphError) {
    warnings.push(list.message);
    return { file, done: 0, total: null };
  }
  const { done, total } = progressOf(list.tasks);
  if (total === 0 && list.text !== EMPTY_LISTS[list.format]) warnings.push(noTasksError(list).message);
  return { file, done, total };
}

/** Where a value that was kept stands against what was found or asked for. */
function disagreements(
  { config, origins }: LoadedConfig,
  gates: string[],
  askedList: string | null | undefined,
): string[] {
  const notes: string[] = [];
  if (gates.length > 0 && gateCommands(config).length === 0) {
    notes.push(
      `Found checks that could be gates.commands in ${origins.get("gates.commands") ?? CONFIG_FILE}: ${gates.join(", ")}.`,
    );
  }
  if (askedList && config.files.prd && join(config.files.prd) !== askedList) {
    notes.push(
      `files.prd in ${origins.get("files.prd")} still names ${config.files.prd}. Change it there to use ${askedList}.`,
    );
  }
  return notes;
}

/** A worktree gets no ignored file, and the project's checks often need these. */
async function ignoredEnvFiles(root: string): Promise<string[]> {
  const present = [".env", ".env.local", ".env.test", ".env.test.local"].filter((file) => existsSync(join(root, file)));
  if (present.length === 0) return [];
  const ignored = (await tryGit(root, ["check-ignore", ...present])).stdout.split("\n");
  return present.filter((file) => ignored.includes(file));
}
