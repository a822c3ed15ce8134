import { setTimeout as sleep } from "node:timers/promises";
import { addOrigin, hasTemporal, NO_TEMPORAL, startTemporal, startWorker } from "@ralph/testkit/fleet";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { createSandbox, type Running } from "@ralph/testkit/sandbox";
import { scriptedLoop } from "@ralph/testkit/scripted-loop";
import type { Suite } from "../figure.ts";

interface Trial {
  tasks: number;
  workers: number;
  agent: string;
  /** Called while the run goes on. */
  meanwhile?(workers: Running[], calls: () => number): Promise<void>;
}

interface Outcome {
  seconds: number;
  /** The run's own processor time, with that of its git calls. */
  cpuSeconds: number;
  /** Tasks that did not land exactly once. */
  faults: number;
}

async function runFleet({ tasks, workers, agent, meanwhile }: Trial): Promise<Outcome> {
  const [temporal, sandbox] = [await startTemporal(), createSandbox()];
  try {
    const titles = Array.from({ length: tasks }, (_, index) => `task-${String(index + 1).padStart(2, "0")}`);
    const project = scriptedLoop(sandbox, { tasks: titles, agent, config: "[fleet]\nlost_after_seconds = 10" });
    addOrigin(project);
    const started = Array.from({ length: workers }, (_, index) =>
      startWorker(project, temporal.address, `vm${index + 1}`),
    );
    const polling = (): Promise<string> => temporal.ask("task-queue", "describe", "--task-queue", "ralph");
    while (new Set((await polling()).match(/vm\d+/g)).size < workers) await sleep(500);

    const start = performance.now();
    const timed = ["bash", "-c", 'TIMEFORMAT="cpu %U %S"; time "$@"', "-", process.execPath, RALPH_BIN];
    const run = project.spawn([...timed, "run", "--fleet", temporal.address]);
    await meanwhile?.(started, () => project.calls().length);
    const { code, all } = await run.finished;
    const seconds = (performance.now() - start) / 1000;
    if (code !== 0) throw new Error(`The run did not finish:\n${all}`);
    const subjects = project.git("log", "--no-merges", "--format=%s", "main").split("\n");
    const isOnce = (title: string): boolean =>
      subjects.filter((line) => line === title).length === 1 && project.exists(`${title}.txt`);
    const [, user, system] = /cpu (\S+) (\S+)/.exec(all) ?? [];
    return {
      seconds,
      cpuSeconds: Number(user) + Number(system),
      faults: titles.filter((title) => !isOnce(title)).length,
    };
  } finally {
    await sandbox.dispose();
    await temporal.stop();
  }
}

export const suite: Suite = async function* () {
  if (!hasTemporal) throw new Error(NO_TEMPORAL);
  const trial = { tasks: 32, agent: "sleep 10; finish" };
  const eight = await runFleet({ ...trial, workers: 8 });
  const one = await runFleet({ ...trial, workers: 1 });
  yield {
    name: "32 tasks of 10 s on 8 workers",
    value: eight.seconds,
    unit: "s",
    baseline: { name: "on one worker", value: one.seconds },
    target: { maxRatio: 1 / 5 },
  };
  yield {
    name: "the run's processor time for each task, git included",
    value: (1000 * eight.cpuSeconds) / trial.tasks,
    unit: "ms",
    baseline: {
      name: "the time that a task takes one worker, beside its agent's",
      value: 1000 * (one.seconds / trial.tasks - 10),
    },
    target: { max: 1000 },
  };

  async function killAThird(workers: Running[], calls: () => number): Promise<void> {
    for (const [index, { child }] of workers.slice(0, workers.length / 3).entries()) {
      while (calls() < 9 + 6 * index) await sleep(50);
      await sleep(1000 * index + 500);
      child.kill("SIGKILL");
    }
  }
  const { faults } = await runFleet({ tasks: 36, workers: 9, agent: "sleep 2; finish", meanwhile: killAThird });
  yield {
    name: "tasks lost or landed twice, with 3 of 9 workers killed",
    value: faults,
    unit: "tasks",
    baseline: { name: "tasks", value: 36 },
    target: { max: 0 },
  };
};
