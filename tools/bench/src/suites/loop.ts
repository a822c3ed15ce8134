import { spawnSync } from "node:child_process";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { PLANS } from "@ralph/testkit/plans";
import { createSandbox, type Project, type Sandbox } from "@ralph/testkit/sandbox";
import { scriptedLoop } from "@ralph/testkit/scripted-loop";
import { type Figure, median, type Suite, timeInTurns } from "../figure.ts";
import { peakMegabytes } from "../peak-memory.ts";

const TASKS = 520;
const titles = (length: number): string[] => Array.from({ length }, (_, index) => `Task number ${index + 1}`);

const node =
  ({ root, sandbox: { env } }: Project, ...args: string[]) =>
  (): void => {
    const { status, stderr } = spawnSync(process.execPath, args, { cwd: root, env });
    if (status !== 0) throw new Error(String(stderr));
  };

/** It notes the time, writes one file and ticks its task in place, with shell built-ins and one `dd`. */
const INSTANT_AGENT = `#!/usr/bin/env bash
echo "$EPOCHREALTIME" >> ../times-\${PWD##*/}
echo "$RALPH_ITERATION" > work.txt
printf x | dd of=.ralph/PRD.md bs=1 seek=$(( (RALPH_ITERATION - 1) * 23 + 3 )) conv=notrunc status=none
`;

const SHELL_LOOP = `for RALPH_ITERATION in $(seq ${TASKS}); do
  export RALPH_ITERATION
  ./agent.sh < .ralph/PRD.md && bash -c true && git add -A && git commit -qm "Task $RALPH_ITERATION"
done`;

function instantProject(sandbox: Sandbox, name: string): Project {
  // Lines of equal length let the agent find its mark without reading the list.
  const list = titles(TASKS).map((title) => `- [ ] ${title.padEnd(16)}\n`);
  const config = `[loop]\nmax_iterations = ${TASKS}\n[gates]\ncommands = ["true"]\n[runners.instant]\nargv = ["./agent.sh"]\n`;
  return sandbox.project(
    { ".ralph/PRD.md": list.join(""), ".ralph/ralph.toml": config, "agent.sh": INSTANT_AGENT },
    { name },
  );
}

/** Milliseconds from each start of the agent to the next. */
async function iterationTimes(project: Project, argv: string[]): Promise<number[]> {
  const { code, all } = await project.spawn(argv).finished;
  const commits = Number(project.git("rev-list", "--count", "HEAD")) - 1;
  if (code !== 0 || commits !== TASKS) throw new Error(`${argv[0]} made ${commits} commits:\n${all.slice(-2000)}`);
  const times = project
    .read(`../times-${project.root.split("/").at(-1)}`)
    .trim()
    .split("\n")
    .map(Number);
  return times.slice(1).map((time, index) => (time - (times[index] ?? 0)) * 1000);
}

async function* iterations(sandbox: Sandbox): AsyncIterable<Figure> {
  const shell = await iterationTimes(instantProject(sandbox, "shell"), ["bash", "-c", SHELL_LOOP]);
  const ralph = await iterationTimes(instantProject(sandbox, "ralph"), [process.execPath, RALPH_BIN, "run"]);
  yield {
    name: `One iteration (instant agent, one gate, a commit; median of ${TASKS})`,
    value: median(ralph),
    unit: "ms",
    baseline: { name: "a shell loop doing the same", value: median(shell) },
    target: { maxRatio: 3.5 },
  };
  const around = (iteration: number): number => median(ralph.slice(iteration - 10, iteration + 10));
  yield {
    name: "Iteration 500 (median of the 20 around it)",
    value: around(500),
    unit: "ms",
    baseline: { name: "iteration 10", value: around(10) },
    target: { maxRatio: 1 },
  };
}

async function* memory(sandbox: Sandbox): AsyncIterable<Figure> {
  const peakWith = (name: string, agent: string, format: "text" | "claude"): Promise<number> =>
    peakMegabytes(scriptedLoop(sandbox, { name, agent: `${agent}; finish`, format }), ["run"]);
  const baseline = { name: "while it prints nothing", value: await peakWith("silent", "true", "text") };
  const message = JSON.stringify({
    type: "assistant",
    message: { content: [{ type: "text", text: "word ".repeat(200) }] },
  });
  const floods = [
    ["short lines of text", `yes '${"word ".repeat(16)}'`, "text"],
    ["Claude Code's JSON", `yes '${message}'`, "claude"],
    ["one endless line", "tr '\\0' x < /dev/zero", "text"],
  ] as const;
  for (const [index, [kind, printer, format]] of floods.entries()) {
    const value = await peakWith(`flood-${index}`, `${printer} | head -c 1000000000`, format);
    yield {
      name: `Peak memory while an agent prints 1 GB (${kind})`,
      value,
      unit: "MB",
      baseline,
      target: { max: 200 },
    };
  }
}

async function* promptAndStartUp(sandbox: Sandbox): AsyncIterable<Figure> {
  const line = "- An earlier iteration wrote this line about its work.\n";
  const small = scriptedLoop(sandbox, { name: "small", tasks: titles(20) });
  const large = scriptedLoop(sandbox, {
    name: "large",
    tasks: titles(500),
    files: { ".ralph/progress.md": line.repeat(5e6 / line.length) },
  });
  for (const project of [small, large]) await project.ralph(["run", "--max-iterations", "10"]);
  const kilobytes = (project: typeof small): number => Buffer.byteLength(project.calls().at(-1)?.prompt ?? "") / 1000;
  yield {
    name: "The prompt with 500 tasks and a 5 MB progress.md",
    value: kilobytes(large),
    unit: "KB",
    baseline: { name: "with 20 tasks and a new progress.md", value: kilobytes(small) },
    target: { max: 48 },
  };

  const times = await timeInTurns(41, {
    bare: node(small, "-e", "0"),
    version: node(small, RALPH_BIN, "--version"),
    status: node(small, RALPH_BIN, "status"),
    largeStatus: node(large, RALPH_BIN, "status"),
  });
  const baseline = { name: "node -e 0", value: times.bare };
  yield { name: "ralph --version", value: times.version, unit: "ms", baseline, target: { maxRatio: 2 } };
  yield { name: "ralph status, 20 tasks", value: times.status, unit: "ms", baseline, target: { maxRatio: 5 } };
  yield { name: "ralph status, 500 tasks", value: times.largeStatus, unit: "ms", baseline, target: { maxRatio: 5 } };
}

async function* dialects(sandbox: Sandbox): AsyncIterable<Figure> {
  for (const [name, planOf] of Object.entries(PLANS)) {
    const { path, files } = planOf(titles(500));
    const project = sandbox.project(files, { name });
    const times = await timeInTurns(21, {
      bare: node(project, "-e", "0"),
      status: node(project, RALPH_BIN, "status", "--prd-file", path),
    });
    const baseline = { name: "node -e 0", value: times.bare };
    yield {
      name: `ralph status, 500 tasks (${name})`,
      value: times.status,
      unit: "ms",
      baseline,
      target: { maxRatio: 6 },
    };
  }
}

export const suite: Suite = async function* () {
  for (const part of [iterations, promptAndStartUp, dialects, memory]) {
    const sandbox = createSandbox();
    try {
      yield* part(sandbox);
    } finally {
      await sandbox.dispose();
    }
  }
};
