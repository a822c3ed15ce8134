import { lanes } from "@ralph/core/state/journal";
import { IN_PLACE } from "@ralph/core/state/lane";
import { Agents } from "../agent/agents.ts";
import { Budget } from "../agent/budget.ts";
import { AgentPool } from "../agent/pool.ts";
import { verifyCheck } from "../checks/commands.ts";
import { Gates } from "../checks/gates.ts";
import { requiredLevelCheck } from "../checks/level.ts";
import { opinionCheck } from "../checks/opinion.ts";
import { checkPipeline } from "../checks/pipeline.ts";
import { proofCheck } from "../checks/proof/proof.ts";
import { repairCheck } from "../checks/repair.ts";
import { steadinessCheck } from "../checks/steadiness.ts";
import { unfitFilesCheck } from "../checks/unfit-files.ts";
import { MergeQueue } from "../delivery/queue.ts";
import { Lifetime } from "../exec/lifetime.ts";
import { CommitStyle } from "../git/commit-style.ts";
import { FileCopies } from "../git/file-copies.ts";
import type { Backups } from "../journal/backups.ts";
import { mayTouchCheckout } from "../journal/locks.ts";
import { Steering } from "../prompt/steering.ts";
import type { Settings } from "../settings.ts";
import { pythonEnvFor, pythonSourceFolders } from "../workplace/own-code.ts";
import { Spares } from "../workplace/worktree/spares.ts";
import { Limits } from "./limits.ts";
import { openWorktree, recoverLane } from "./open-lane.ts";
import type { RunRequest } from "./request.ts";
import type { Run } from "./run.ts";
import { SkippedTasks } from "./skipped.ts";
import type { Job } from "./source.ts";

type Opened = Pick<Run, "crashed" | "exec" | "ledger" | "loop" | "listener"> & { settings: Settings; backups: Backups };

/** Makes a run's parts and connects them. It starts nothing. */
export function wireRun(request: RunRequest, job: Job & Pick<Run, "primary">, opened: Opened): Run {
  const { workspace, config, control, promptNotes, untilMs } = request;
  const { source, prompt, primary } = job;
  const { settings, backups, ...parts } = opened;
  const { ledger, loop } = parts;
  const { permissions } = settings;
  const project = { workspace, config };
  const lifetime = new Lifetime(control, config.loop.max_runtime_seconds, loop.presence.takeStopRequest, untilMs);
  const budget = new Budget(config.loop, ledger);
  const agents = new Agents(() => new AgentPool(request), config.loop, budget, lifetime);
  const gates = new Gates(config, ledger);
  const prompts = { ...project, settings, prompt, promptNotes, redGates: gates.red };
  const [judge, reviewer] = [opinionCheck("judge", prompts, agents), opinionCheck("review", prompts, agents)];
  // What every claim and every merge must pass, in this order.
  const checks = checkPipeline(
    [
      gates.check,
      verifyCheck(config),
      repairCheck(config),
      steadinessCheck(config.proof),
      proofCheck(project, ledger),
      unfitFilesCheck,
      requiredLevelCheck(config),
      judge,
      reviewer,
    ],
    config.gates,
  );
  let pythonFolders: string[] | undefined;

  const busyLanes = new Set<string>();
  const isCheckoutInUse = (): boolean => busyLanes.has(IN_PLACE) && Boolean(lanes.get(workspace, IN_PLACE)?.holds);
  const queue = new MergeQueue({
    ...project,
    signal: control.signal,
    busyLanes,
    mayMoveBranch: () => mayTouchCheckout({ workspace, primary }),
    emit: loop.emit,
    merger: {
      ...{ checks, gates, agents, lifetime, permissions, isCheckoutInUse },
      redTrees: new Map(),
      open: (lane, emit) => openWorktree(run, lane, loop, emit).place,
      recover: ({ lane, emit }) => recoverLane(run, openWorktree(run, lane, loop, emit)),
    },
  });

  const run: Run = {
    ...project,
    ...parts,
    ...{ source, primary, lifetime, budget, agents, gates, checks, queue, prompts, busyLanes },
    envForCopy(dir) {
      pythonFolders ??= pythonSourceFolders(workspace.root, request.env);
      return pythonEnvFor(dir, pythonFolders, request.env);
    },
    commitStyle: new CommitStyle(workspace.root, config.git.commit_message_template),
    limits: new Limits(config.loop, { isPrompt: source.kind === "prompt" }),
    skipped: new SkippedTasks(ledger),
    steering: new Steering(workspace.projectRoot, loop.presence.eventsFile),
    guards: { permissions, backups, presence: loop.presence },
    copies: new FileCopies(workspace),
    spares: new Spares(project),
  };
  return run;
}
