import { rmSync } from "node:fs";
import { createSandbox } from "@ralph/testkit/sandbox";
import { type LoopOptions, type LoopProject, scriptedLoop } from "@ralph/testkit/scripted-loop";
import { type Figure, median, type Suite } from "../figure.ts";

const TASKS = Array.from({ length: 16 }, (_, index) => `task-${String(index + 1).padStart(2, "0")}`);
const FILES = Number(process.env.FILES ?? 100_000);

async function inProject<T>(options: LoopOptions, action: (project: LoopProject) => Promise<T>): Promise<T> {
  const sandbox = createSandbox();
  try {
    return await action(scriptedLoop(sandbox, options));
  } finally {
    await sandbox.dispose();
  }
}

async function secondsOf(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

async function expectLanded(project: LoopProject, args: string[], tasks: number): Promise<void> {
  const { all } = await project.ralph(args);
  const files = project.git("ls-tree", "--name-only", "main").match(/^task-/gm) ?? [];
  if (files.length !== tasks) throw new Error(`${files.length} tasks landed, not ${tasks}:\n${all}`);
}

async function slowGate(): Promise<Figure> {
  const options = { tasks: TASKS, agent: "sleep 3; finish", gates: ["sleep 2"] };
  const run = (project: LoopProject): Promise<number> =>
    secondsOf(() => expectLanded(project, ["run", "--max-workers", "16"], TASKS.length));
  const times: number[] = [];
  while (times.length < 3) times.push(await inProject(options, run));
  return {
    name: "16 tasks on 16 workers, with a 3 s agent and a 2 s gate (median of 3)",
    value: median(times),
    unit: "s",
    baseline: { name: "the agents and gates in sequence, with no overhead", value: TASKS.length * (3 + 2) },
    target: { maxRatio: 1 / 4 },
  };
}

/** The gate runs that it takes to merge 16 queued branches. The `bad` one fails on main, and no agent can fix it. */
function gateRuns(bad: string | null): Promise<number> {
  const gate = `echo >> "$HOME/runs"; [ ! -e rule -o ! -e ${bad}.txt ]`;
  const options = { tasks: TASKS, agent: '[ "$RALPH_ROLE" = merge ] || finish', gates: [gate] };
  return inProject(options, async (project) => {
    await expectLanded(project, ["run", "--max-workers", "1", "--no-auto-merge"], 0);
    project.write({ rule: "", [`${project.sandbox.home}/runs`]: "" });
    project.git("add", "rule");
    project.git("commit", "-qm", "Add a rule");
    await expectLanded(project, ["loops", "process"], TASKS.length - (bad ? 1 : 0));
    return project.read(`${project.sandbox.home}/runs`).length;
  });
}

async function oneBadBranch(): Promise<Figure> {
  const runs: number[] = [];
  for (const bad of ["task-01", "task-06", "task-16"]) runs.push(await gateRuns(bad));
  return {
    name: "gate runs for 16 branches, of which one is bad and is not fixed (worst of first, sixth and last)",
    value: Math.max(...runs),
    unit: "runs",
    baseline: { name: "with none bad", value: await gateRuns(null) },
    target: { maxAbove: 8 },
  };
}

/**
 * One of two workers is held up, so that the other does the remaining tasks, while the queue merges them. Its agent
 * takes as long as a merge, since a worker with two branches in the queue waits for the first.
 */
function nextTask(): Promise<Figure> {
  const agent = `
    [ $task != task-01 ] || await_release last
    echo "start $task"; sleep 10; finish
    [ $task != task-05 ] || touch "$RECORDS/release-last"`;
  return inProject({ tasks: TASKS.slice(0, 5), agent }, async (project) => {
    const paths = Array.from({ length: FILES }, (_, at) => `src/${at % 50}/${at % 2000}/${at}.js`);
    project.write(Object.fromEntries(paths.map((path) => [path, `// ${path}\n`])));
    project.git("add", "-A");
    project.git("-c", "gc.auto=0", "commit", "-qm", "Add files");
    project.git("gc", "-q");
    const adds: number[] = [];
    while (adds.length < 3) {
      adds.push(await secondsOf(() => project.git("worktree", "add", "-q", "--detach", "../plain")));
      rmSync(project.path("../plain"), { recursive: true });
      project.git("worktree", "prune");
    }

    const run = project.start(["run", "--max-workers", "2"]);
    const seen = new Map<string, number>();
    run.child.stdout?.on("data", (text: string) => {
      for (const [, id, what] of text.matchAll(/\[(\d)\] .*(Checks passed|start task)/g))
        seen.set(`${what} ${id}`, performance.now() / 1000);
    });
    if ((await run.finished).code !== 0) throw new Error(run.output());
    const at = (moment: string): number => seen.get(moment) ?? Number.NaN;
    return {
      name: `from a task's commit to its worker's next agent, among ${FILES} files (median of 3)`,
      value: median([3, 4, 5].map((id) => at(`start task ${id}`) - at(`Checks passed ${id - 1}`))),
      unit: "s",
      baseline: { name: "git worktree add", value: median(adds) },
      target: { maxRatio: 1 / 4 },
    };
  });
}

/** ONLY=<regex> picks figures by their function's name, and FILES sets the size of the large repository. */
export const suite: Suite = async function* () {
  const only = new RegExp(process.env.ONLY ?? "");
  for (const measure of [slowGate, oneBadBranch, nextTask]) if (only.test(measure.name)) yield await measure();
};
