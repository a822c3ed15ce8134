import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { shortHash } from "@ralph/core/state/entries";
import { listIsGuarded, runNotes } from "@ralph/core/state/journal";
import type { Source } from "@ralph/core/state/lane";
import { readTextIfPresent } from "@ralph/core/system/files";
import { insideRoot } from "@ralph/core/system/paths";
import { listSome, oneLine } from "@ralph/core/system/text";
import { findTaskList, listSource, readTaskList } from "@ralph/core/task-list/locate";
import { noTasksError } from "@ralph/core/task-list/no-tasks";
import { findPlans } from "@ralph/core/task-list/plans";
import { labelOfList, listOfLabel } from "@ralph/core/task-list/tracker-file";
import type { RunRequest } from "./request.ts";

const LARGEST_PROMPT_BYTES = 4 * 2 ** 20;

export interface Job {
  source: Source;
  /** The user's own prompt; null for a task list. */
  prompt: string | null;
}

/** Decides what a run works through: a prompt that was asked for, else the task list, else the project's prompt. */
export function chooseJob(request: RunRequest): Job {
  const { workspace, config, promptText, promptFile, listFile } = request;
  const { root } = workspace;
  if (promptText !== undefined) return promptJob(promptText, null);
  if (promptFile) return promptFileJob(root, promptFile);

  const label = labelAskedFor(request);
  if (label !== null) return { source: listSource(root, listOfLabel(label)), prompt: null };

  const file = listFile
    ? (insideRoot(root, listFile) ?? listFile)
    : (guardedList(request) ?? findTaskList(root, config.files.prd));
  let emptyList: RalphError | null = null;
  if (file) {
    const source = listSource(root, file, config.files.prd_dialect);
    const list = listIsGuarded(workspace, source) ? null : readTaskList(root, source.file, source);
    if (list?.tasks.length !== 0 || request.watch) return { source, prompt: null };
    emptyList = noTasksError(list);
    if (listFile) throw emptyList;
  }
  if (config.loop.prompt) return promptJob(config.loop.prompt, null);
  if (existsSync(resolve(root, config.loop.prompt_file))) return promptFileJob(root, config.loop.prompt_file);
  const { plans } = findPlans(root);
  const hint = plans[0]
    ? `Name a plan with --prd-file. These have open tasks: ${listSome(plans)}`
    : 'Run ralph init and add tasks to .ralph/PRD.md, have ralph plan write them, or give a prompt: ralph run -p "…"';
  throw emptyList ?? new RalphError(`There is no task list and no ${config.loop.prompt_file} in ${root}.`, { hint });
}

/** The copy of a tracker's tasks is never run without its tracker. */
export function labelAskedFor({ workspace, issues, listFile }: RunRequest): string | null {
  return issues ?? labelOfList((listFile && insideRoot(workspace.root, listFile)) || "");
}

/** The list of a run that is going on or has crashed. Its agent may have emptied or deleted the file. */
function guardedList({ workspace, config }: RunRequest): string | undefined {
  return runNotes
    .all(workspace)
    .map((note) => note.source)
    .filter((file) => !file.startsWith("prompt:") && labelOfList(file) === null && (config.files.prd ?? file) === file)
    .find((file) => listIsGuarded(workspace, { kind: "list", file }));
}

function promptFileJob(root: string, file: string): Job {
  const path = resolve(root, file);
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_PROMPT_BYTES) {
    throw new RalphError(`${path} is larger than 4 MB.`, {
      hint: "Keep the prompt short, and name other files in it.",
    });
  }
  const text = readTextIfPresent(path);
  if (text === null) throw new RalphError(`There is no prompt file ${path}.`, { hint: "Check the path." });
  return promptJob(text, insideRoot(root, file) ?? path);
}

function promptJob(prompt: string, file: string | null): Job {
  const firstLine = prompt.match(/^[#\s]*(\S.*)/)?.[1];
  if (!firstLine)
    throw new RalphError(`${file ?? "The prompt"} is empty.`, { hint: "Say in it what the agent is to do." });
  return { source: { kind: "prompt", hash: shortHash(prompt), title: oneLine(firstLine, 72), file }, prompt };
}

/** A tracker's text comes from other people, so its tasks run in the sandbox unless the config says otherwise. */
export function withSandboxDefault(request: RunRequest): RunRequest {
  const { config } = request;
  if (config.sandbox.enabled !== undefined || labelAskedFor(request) === null) return request;
  return { ...request, config: { ...config, sandbox: { ...config.sandbox, enabled: true } } };
}
