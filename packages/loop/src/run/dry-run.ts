import { existsSync } from "node:fs";
import { join } from "node:path";
import { gateCommands } from "@ralph/core/config/gates";
import { lanes } from "@ralph/core/state/journal";
import { workOf } from "@ralph/core/state/lane";
import { Ledger } from "@ralph/core/state/ledger";
import { NOTHING_SPENT } from "@ralph/core/state/schema";
import type { Task, TaskList } from "@ralph/core/task-list/task";
import { trackerLabelOf } from "@ralph/core/task-list/tracker-file";
import { Budget } from "../agent/budget.ts";
import { AgentPool } from "../agent/pool.ts";
import type { SandboxPreview } from "../exec/sandbox/describe.ts";
import { buildPrompt } from "../prompt/build-prompt.ts";
import { Steering } from "../prompt/steering.ts";
import { readSettings } from "../settings.ts";
import { requireWorkable } from "../tasks/entries.ts";
import { chooseTask } from "./choose.ts";
import { describeLimits } from "./limits.ts";
import { sandboxRequestOf } from "./open-sandbox.ts";
import type { RunRequest } from "./request.ts";
import { chooseJob, withSandboxDefault } from "./source.ts";
import { requireTaskAgents } from "./task-agents.ts";

export interface Preview {
  /** Null where no task is ready. */
  task: Task | null;
  /** Null for a prompt. */
  list: Pick<TaskList, "file" | "dialect"> | null;
  agent: string;
  /** Null for the agent's own default. */
  model: string | null;
  /** The names of those that are set. */
  hooks: string[];
  argv: string[];
  gates: string[];
  limits: string[];
  sandbox: SandboxPreview | null;
  prompt: string | null;
}

/** What the next iteration would do. It changes nothing and starts nothing. */
export async function previewRun(asked: RunRequest): Promise<Preview> {
  const request = withSandboxDefault(asked);
  const { workspace, config, taskId } = request;
  const { source, prompt } = chooseJob(request);
  const context = { ...request, lenient: true };
  const pool = new AgentPool(context);
  const ledger = new Ledger(workspace, source);
  // It asks no tracker, and knows only the issues of the last run.
  const isUnread = trackerLabelOf(source) !== null && !existsSync(ledger.listPath());
  const { entries, list, spent } = isUnread ? { entries: [], list: null, spent: NOTHING_SPENT } : ledger.read();
  if (taskId) requireWorkable(entries, taskId);
  requireTaskAgents(context, list, taskId);
  const all = lanes.all(workspace);
  const own = all.find((lane) => !lane.worktree) ?? null;
  const choice = chooseTask({ source, taskId, busyLanes: new Set() }, entries, all, own);
  const entry = source.kind === "prompt" ? entries[0] : choice.kind === "task" ? choice.entry : undefined;
  const agent = entry && !pool.obstacleTo(entry) ? pool.assignedTo(entry) : pool.main;
  const sources = { ...request, prompt, settings: readSettings(request), redGates: new Map<string, string>() };
  const directions = new Steering(workspace.projectRoot).directions();
  const assignment = entry && {
    entry,
    ledger,
    listFile: list && join(list.file, entry.task.file ?? ""),
    directions,
    work: workOf(own),
    excusedGates: [],
  };
  return {
    task: entry?.task ?? null,
    list,
    agent: agent.name,
    model: agent.model ?? null,
    hooks: Object.entries(config.hooks).flatMap(([name, command]) =>
      typeof command === "string" && command ? name : [],
    ),
    argv: agent.argv(new Budget(config.loop, ledger).moneyLeft(spent)),
    gates: gateCommands(config),
    limits: describeLimits(config.loop, request.untilMs),
    sandbox: config.sandbox.enabled
      ? (await import("../exec/sandbox/describe.ts")).describeSandbox(sandboxRequestOf(request), agent.program)
      : null,
    prompt: assignment ? buildPrompt(sources, assignment) : null,
  };
}
