import { lanes } from "@ralph/core/state/journal";
import { Ledger } from "@ralph/core/state/ledger";
import type { Task } from "@ralph/core/task-list/task";
import { AgentPool } from "../agent/pool.ts";
import { requireWorkable } from "../git/preflight.ts";
import { buildPrompt } from "../prompt/build-prompt.ts";
import { Steering } from "../prompt/steering.ts";
import type { RunRequest } from "../request.ts";
import { chooseTask } from "./choose.ts";
import { Limits } from "./limits.ts";
import { readSettings } from "./settings.ts";
import { chooseJob } from "./source.ts";

export interface Preview {
  /** Null where no task is ready. */
  task: Task | null;
  agent: string;
  argv: string[];
  gates: string[];
  limits: string[];
  prompt: string | null;
}

/** What the next iteration would do. It changes nothing and starts nothing. */
export function previewRun(request: RunRequest): Preview {
  const { workspace, config, taskId } = request;
  const { source, prompt } = chooseJob(request);
  const agent = new AgentPool({ ...request, lenient: true }).main;
  const { entries, list, spent } = new Ledger(workspace, source).read();
  if (taskId) requireWorkable(entries, taskId);
  const all = lanes.all(workspace);
  const own = all.find((lane) => !lane.worktree) ?? null;
  const choice = chooseTask({ source, taskId, busyLanes: new Set() }, entries, all, own);
  const entry = source.kind === "prompt" ? entries[0] : choice.kind === "task" ? choice.entry : undefined;
  const limits = new Limits(config.loop);
  const run = { ...request, prompt, settings: readSettings(request), redGates: new Map<string, string>() };
  const directions = new Steering(workspace.projectRoot).directions();
  return {
    task: entry?.task ?? null,
    agent: agent.name,
    argv: agent.argv(limits.moneyLeft(spent)),
    gates: config.gates.commands,
    limits: limits.describe(),
    prompt: entry
      ? buildPrompt(run, {
          task: entry.task,
          list,
          directions,
          failure: entry.record.failure,
          changes: own?.work?.lastChanges ?? [],
        })
      : null,
  };
}
