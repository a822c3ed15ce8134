import { basename, join } from "node:path";
import { gateCommands } from "@ralph/core/config/gates";
import type { Config } from "@ralph/core/config/schema";
import { configSchema } from "@ralph/core/config/schema";
import { newLoopId } from "@ralph/core/loops/presence";
import { pairWithRecords } from "@ralph/core/state/entries";
import { awakeMs } from "@ralph/core/system/awake-clock";
import { readTaskList } from "@ralph/core/task-list/locate";
import { resolveWorkspace } from "@ralph/core/workspace";
import { AgentPool } from "../../../agent/pool.ts";
import type { Emit } from "../../../events.ts";
import { RunControl } from "../../../exec/control.ts";
import type { Environment } from "../../../project.ts";
import { removeSpares } from "../../../workplace/worktree/remove.ts";
import { openRun } from "../../open-run.ts";
import { pruneAttempts } from "../../retention.ts";
import type { Run } from "../../run.ts";
import type { Brief } from "../protocol.ts";
import { checkOutBrief, releaseClone, resetClone } from "./clone.ts";

/** A slot's stay in one run's project. It is a run of its own here, which gets its list and state from each brief. */
export interface Visit {
  runId: string;
  run: Run;
  /** From now on, `listener` alone hears all that the run emits. */
  listen(listener: Emit): void;
  isUsable(): boolean;
  /** Makes the clone and the ledger what the brief says. */
  adopt(brief: Brief): Promise<void>;
  close(): Promise<void>;
}

/** The list is the run's, and a slot's copy of it is soon out of date. */
const NO_LIST = { done: 0, total: 0, blocked: 0 };

type Machine = Pick<Environment, "home" | "env" | "ralphArgv"> & { emit: Emit };

/** The run itself counts time and calls, and where worktrees go is this machine's business. */
function configOf({ config }: Brief): Config {
  const { loop, parallel, ...rest } = configSchema.parse(config);
  return {
    ...rest,
    loop: { ...loop, max_runtime_seconds: 0, rate_limit_per_hour: 0 },
    parallel: { ...parallel, worktree_root: ".ralph/worktrees" },
  };
}

/** Throws where this machine lacks the agent or the sandbox. */
export async function openVisit(machine: Machine, runId: string, root: string, first: Brief): Promise<Visit> {
  const { home, env, ralphArgv, emit } = machine;
  const { project, branch, source, promptNotes } = first;
  await resetClone(root, first, join(home, ".config/ralph/files", basename(root)));
  await checkOutBrief(root, first);
  const [workspace, config, control] = [resolveWorkspace(root), configOf(first), new RunControl()];
  const surroundings = { workspace, config, configFiles: [], home, env, ralphArgv, control, promptNotes };
  const { name: agent } = new AgentPool(surroundings).main;
  let listener: Emit = () => {};
  const tell: Emit = (event) => {
    listener(event);
    if (event.type !== "run_started" && event.type !== "run_ended") emit(event);
  };
  const opening = {
    source,
    prompt: null,
    loopId: newLoopId(),
    primary: true,
    label: `Tasks of ${project}, for a fleet`,
  };
  const { run, close } = await openRun({ ...surroundings, listener: tell }, opening);
  const { ledger, loop, lifetime, gates, steering, agents } = run;
  const startedMs = awakeMs();
  loop.emit({
    ...{ type: "run_started", loopId: loop.id, project, root, branch, mode: "worker", source: source.file, agent },
    ...{ isSandboxed: config.sandbox.enabled, gates: gateCommands(config), limits: [], workers: 1 },
    progress: NO_LIST,
  });

  async function adopt(brief: Brief): Promise<void> {
    await checkOutBrief(root, brief);
    const list = readTaskList(root, source.file, source);
    await ledger.update((draft) => {
      draft.trustList(list);
      Object.assign(draft, { entries: pairWithRecords(list.tasks, brief.records, list.format), spent: brief.spent });
      Object.assign(draft.state, brief.state, { history: [] });
    });
    gates.latest = brief.gates.latest;
    gates.red.clear();
    for (const [command, output] of brief.gates.red) gates.red.set(command, output);
    steering.replaceMessages(brief.messages);
  }

  return {
    runId,
    run,
    adopt,
    listen(next) {
      listener = next;
    },
    isUsable: () => !lifetime.isEnding(),
    async close() {
      try {
        await removeSpares({ ledger, emit }, run.spares);
        pruneAttempts(config, ledger);
      } finally {
        const totals = { progress: NO_LIST, costUsd: agents.costUsd, durationMs: awakeMs() - startedMs };
        loop.emit({
          type: "run_ended",
          reason: "completed",
          exitCode: 0,
          message: "The fleet has no task for this slot",
          ...totals,
        });
        await close();
      }
      releaseClone(workspace);
    },
  };
}
