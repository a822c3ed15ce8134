import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isRunning } from "@ralph/testkit/processes";
import { createLoop, until } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import { expect, test } from "vitest";
import { HANG, recorded, recordedPids, stubborn } from "./agents.ts";

const AS_MACOS = {
  env: { NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, "pretend-macos.cjs"))}` },
};
const WAIT_TO_WAKE = 'touch "$RECORDS/asleep"; await_release wake';

// A stopped process finds that its clock has run on, as one on a Mac does after sleep.
test.for([
  ["an agent", { agent: `${WAIT_TO_WAKE}; finish` }],
  [
    "a gate",
    {
      gates: ["[ ! -e A.txt ] || ~/../records-app/agent.sh gate"],
      agent: `[ -z "$1" ] || { ${WAIT_TO_WAKE}; exit; }; finish`,
    },
  ],
])("sleep during %s counts against no limit", async ([, options]) => {
  const project = createLoop({
    ...options,
    loop: { idle_timeout_seconds: 15, runner_timeout_seconds: 15, max_runtime_seconds: 15 },
    config: "timeout_seconds = 15\nidle_timeout_seconds = 15",
  });
  const run = project.start(["run"]);
  await until(() => project.exists(`${project.records}/asleep`));

  run.child.kill("SIGSTOP");
  await sleep(16_000);
  run.child.kill("SIGCONT");
  await sleep(500);
  project.release("wake");

  expect(await run.finished).toMatchObject({ code: 0, all: expect.not.stringMatching(/timed out|timeout|flaky/i) });
  expect((await project.json(["status"])).tasks).toMatchObject([{ status: "done", attempts: 1 }]);
});

test("the machine is kept awake for as long as the run goes", async () => {
  const project = createLoop({ agent: 'until [ -s "$RECORDS/awake" ]; do sleep 0.05; done; finish' });
  const script = `#!/bin/sh\necho $$ "$@" > '${project.records}/awake'\nexec sleep 600\n`;
  project.write({ [join(project.sandbox.bin, "caffeinate")]: script });
  const run = project.start(["run"], AS_MACOS);

  expect((await run.finished).code).toBe(0);

  const [pid, ...args] = recorded(project, "awake")[0].split(" ");
  expect(args).toEqual(["-i", "-s", "-w", String(run.child.pid)]);
  await until(() => !isRunning(Number(pid)));
});

test("git's lock is left to a git that runs here, and is stale though one runs elsewhere", async (context) => {
  requireProgram(context, "lsof");
  const project = createLoop({ name: "déjà vu" });
  const startGit = (cwd) => project.spawn(["git", "hash-object", "--stdin"], { cwd, stdin: "open" });
  const [elsewhere, here] = [startGit(project.records), startGit(project.root)];
  project.write({ ".git/index.lock": "" });
  const run = project.start(["run"], AS_MACOS);

  await until(() => run.output().includes("index.lock"));
  expect(project.exists(".git/index.lock")).toBe(true);
  here.child.stdin.end();

  expect((await run.finished).code).toBe(0);
  expect(isRunning(elsewhere.child.pid)).toBe(true);
});

test.for(["finish", HANG])("ps finds what an agent left, after %s", async (ending) => {
  const project = createLoop({
    agent: `(${stubborn("setsid")}); (/bin/sleep 600 & echo $! >> "$RECORDS/pids")
      until [ $(wc -l < "$RECORDS/pids") = 2 ]; do sleep 0.05; done; ${ending}`,
  });
  const run = project.start(["run"], AS_MACOS);
  await until(() => recordedPids(project).length === 2);

  if (ending === HANG) run.child.kill("SIGKILL");
  await run.finished;

  await until(() => !recordedPids(project).some(isRunning));
  expect(project.calls().filter(({ pid }) => isRunning(pid))).toEqual([]);
});
