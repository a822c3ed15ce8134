import { loadConfig } from "./config/load.ts";
import { answer } from "./operations/answer.ts";
import { appendTask } from "./operations/edit-tasks.ts";
import type { ListRequest } from "./operations/open-list.ts";
import { heldSettings } from "./state/held-settings.ts";
import { resolveWorkspace } from "./workspace.ts";

export interface NewTask {
  title: string;
  description?: string;
  criteria?: string[];
  /** Shell commands that must pass before the task counts as done. */
  verify?: string[];
  /** Ids of tasks that must be done first. */
  dependsOn?: string[];
  /** Lower goes first. */
  priority?: number;
  /** Tasks of one group never run at the same time. */
  group?: string;
  /** These two beat the run's own. A loop's agent may not give them. */
  model?: string;
  agent?: string;
}

/**
 * Adds a task at the end of the list in the checkout at `root`, as `ralph task add` does, also during a run.
 * `listFile` is a path from the root; by default it is the list that `ralph run` would take.
 */
export async function addTask(
  root: string,
  task: NewTask,
  options: { listFile?: string } = {},
): Promise<{ id: string; taskList: string; warnings: string[] }> {
  const warnings: string[] = [];
  const added = await appendTask(requestFor(root, options.listFile, warnings), task);
  return { id: added.task.id, taskList: added.file, warnings };
}

/**
 * Opens a blocked task again with an answer for its agent, as `ralph answer` does, also during a run.
 * It refuses a process that is an agent or gate of that project's loop. `branch` holds the task's saved work.
 */
export async function answerTask(
  root: string,
  id: string,
  text: string,
  options: { listFile?: string } = {},
): Promise<{ id: string; branch: string | null; warnings: string[] }> {
  const warnings: string[] = [];
  const answered = await answer(requestFor(root, options.listFile, warnings), id, text);
  return { id: answered.id, branch: answered.branch, warnings };
}

function requestFor(root: string, listFile: string | undefined, warnings: string[]): ListRequest {
  const [workspace, { env }] = [resolveWorkspace(root), process];
  const { config } = loadConfig(workspace.root, { env, held: heldSettings(workspace) });
  return { workspace, env, config, listFile, warn: (text) => warnings.push(text) };
}
