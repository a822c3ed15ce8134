import { createSandbox } from "@ralph/testkit/sandbox";
import { scriptedLoop } from "@ralph/testkit/scripted-loop";
import { median, type Suite } from "../figure.ts";

const TASKS = Array.from({ length: 16 }, (_, index) => `task-${String(index + 1).padStart(2, "0")}`);

/** From the command's start to its exit, with every task's file on the branch. */
async function secondsToFinish(args: string[]): Promise<number> {
  const sandbox = createSandbox();
  try {
    const project = scriptedLoop(sandbox, { tasks: TASKS, agent: "sleep 2; finish" });
    const start = performance.now();
    const { code, all } = await project.ralph(["run", ...args]);
    const seconds = (performance.now() - start) / 1000;
    const files = project.git("ls-tree", "--name-only", "main").match(/^task-/gm) ?? [];
    if (code !== 0 || files.length !== TASKS.length) throw new Error(`The run did not finish:\n${all}`);
    return seconds;
  } finally {
    await sandbox.dispose();
  }
}

export const suite: Suite = async function* () {
  const inSequence = await secondsToFinish([]);
  const atOnce: number[] = [];
  while (atOnce.length < 3) atOnce.push(await secondsToFinish(["--parallel", "--max-workers", "4"]));
  yield {
    name: "16 tasks of 2 s on 4 workers, merges included (median of 3)",
    value: median(atOnce),
    unit: "s",
    baseline: { name: "in sequence", value: inSequence },
    target: { maxRatio: 1 / 3.2 },
  };
};
