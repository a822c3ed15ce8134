import { spawnSync } from "node:child_process";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { createSandbox, type Files, type Project, type Sandbox } from "@ralph/testkit/sandbox";
import { type Figure, type Suite, timeInTurns } from "../figure.ts";

const ROUNDS = 41;
const PROJECTS_WITH_HISTORY = 5;
const USUAL_HISTORY = { runs: 3, eventsPerRun: 100 };
const START_MS = Date.parse("2026-01-01T00:00:00Z");

export const suite: Suite = async function* () {
  const sandboxes: Sandbox[] = [];
  /** A machine with so many known projects, all alike. Gives the first of them. */
  async function machine(projectCount: number, files: Files): Promise<Project> {
    const sandbox = createSandbox();
    sandboxes.push(sandbox);
    const projects = Array.from({ length: projectCount }, (_, index) => sandbox.project({}, { name: `app-${index}` }));
    for (const project of projects) {
      project.write(files);
      await project.ralph(["projects", "add"]);
    }
    return projects[0] as Project;
  }
  try {
    yield* await startUp(await machine(100, loopFiles()));
    yield* await historyGrowth((files) => machine(PROJECTS_WITH_HISTORY, files));
  } finally {
    await Promise.all(sandboxes.map((sandbox) => sandbox.dispose()));
  }
};

async function startUp(project: Project): Promise<Figure[]> {
  const times = await timeInTurns(ROUNDS, {
    node: timed(project, ["-e", "0"], ""),
    emit: timed(project, [RALPH_BIN, "emit", "build.done", "tests pass"], "Event emitted"),
    local: timed(project, [RALPH_BIN, "loops", "list"], "needs-review"),
    global: timed(project, [RALPH_BIN, "loops", "list", "-g"], "100 projects · 300 loops"),
  });
  const baseline = { name: "node -e 0", value: times.node };
  return [
    { name: "emit", value: times.emit, unit: "ms", baseline, target: { maxRatio: 3 } },
    { name: "loops list", value: times.local, unit: "ms", baseline, target: { maxRatio: 3 } },
    { name: "loops list -g, 100 projects", value: times.global, unit: "ms", baseline, target: { maxRatio: 5 } },
  ];
}

/** History grows in two ways, which cost differently: longer runs, and more of them. */
async function historyGrowth(machineWith: (files: Files) => Promise<Project>): Promise<Figure[]> {
  const { runs, eventsPerRun } = USUAL_HISTORY;
  const lastFive = async (files: Files): Promise<() => void> =>
    timed(await machineWith(files), [RALPH_BIN, "events", "-g", "--last", "5"], "the last one");
  const times = await timeInTurns(ROUNDS, {
    usual: await lastFive(eventsFiles(runs, eventsPerRun)),
    longer: await lastFive(eventsFiles(runs, eventsPerRun * 100)),
    more: await lastFive(eventsFiles(runs * 100, eventsPerRun)),
  });
  const name = `${PROJECTS_WITH_HISTORY} projects, each with ${runs} runs of ${eventsPerRun} events`;
  const common = { unit: "ms", baseline: { name, value: times.usual }, target: { maxRatio: 1.3 } };
  return [
    { name: "events -g --last 5, runs 100 times as long", value: times.longer, ...common },
    { name: "events -g --last 5, 100 times as many runs", value: times.more, ...common },
  ];
}

/** A run that fails, or prints the wrong thing, must not count as a fast one. */
function timed({ root, sandbox }: Project, args: string[], expected: string): () => void {
  return () => {
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      cwd: root,
      env: sandbox.env,
      encoding: "utf8",
    });
    if (status !== 0 || !stdout.includes(expected)) throw new Error(`${args.join(" ")} failed:\n${stdout}${stderr}`);
  };
}

/** One stale loop, one queued and one in need of review. */
function loopFiles(): Files {
  const ts = new Date(START_MS).toISOString();
  const stale = { id: "loop-1767225600-0001", pid: process.pid, pid_start: "0", started: ts, prompt: "Add a cache" };
  return {
    ".ralph/loops.json": JSON.stringify({ loops: [stale] }),
    ".ralph/merge-queue.jsonl": jsonl([
      { ts, loop_id: "loop-1767225600-0002", event: { type: "queued", prompt: "Add a login form" } },
      { ts, loop_id: "loop-1767225600-0003", event: { type: "queued", prompt: "Fix the import" } },
      { ts, loop_id: "loop-1767225600-0003", event: { type: "needs_review", reason: "conflict in src/a.ts line 4" } },
    ]),
  };
}

function eventsFiles(runs: number, eventsPerRun: number): Files {
  const timeOf = (run: number, event: number): string =>
    new Date(START_MS + (run * eventsPerRun + event) * 1000).toISOString();
  const files = Array.from({ length: runs }, (_, run) => {
    const events = Array.from({ length: eventsPerRun }, (_, event) => ({
      ts: timeOf(run, event),
      iteration: event,
      topic: "build.done",
      payload: run === runs - 1 && event === eventsPerRun - 1 ? "the last one" : "tests: pass, lint: pass",
    }));
    const stamp = timeOf(run, 0).slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
    return [`.ralph/events-${stamp}-loop-${run}.jsonl`, jsonl(events)];
  });
  return Object.fromEntries(files);
}

const jsonl = (records: object[]): string => records.map((record) => `${JSON.stringify(record)}\n`).join("");
