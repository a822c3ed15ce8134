import { isRunning } from "@ralph/testkit/processes";
import { createLoop } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { backgroundTasks, HANG, recordedPids, TOOL_CALL } from "./agents.ts";

const CHATTER = "while [ -d ../records-app ]; do echo busy; sleep 0.1; done";
const chatterFor = (seconds: number): string =>
  `SECONDS=0; while [ $SECONDS -le ${seconds} ]; do echo busy; sleep 0.1; done`;
/** On a busy machine, a short limit can also end a call that was meant to pass. */
const PATIENT = { max_attempts_per_task: 9, no_progress_limit: 9 };

const outcomes = (project): string[] =>
  JSON.parse(project.read(".ralph/state.json")).history.map(({ outcome }) => outcome);

test("a silent agent is ended and its draft kept, and a slow one that talks is left alone", async () => {
  const project = createLoop({
    loop: { ...PATIENT, idle_timeout_seconds: 2 },
    agent: `if [ ! -e draft.txt ]; then echo draft > draft.txt; ${HANG}; fi; ${chatterFor(3)}; finish`,
  });

  const run = await project.ralph(["run"]);

  expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining("it printed nothing for 2") });
  expect(outcomes(project)[0]).toBe("timed_out");
  expect(project.git("show", "HEAD:draft.txt")).toBe("draft");
  expect(project.calls().filter(({ pid }) => isRunning(pid))).toEqual([]);
});

test("an agent that talks for ever meets the total timeout, and its tick is no claim", async () => {
  const project = createLoop({
    loop: { runner_timeout_seconds: 1, max_attempts_per_task: 1 },
    agent: `finish; ${CHATTER}`,
  });

  expect((await project.ralph(["run"])).code).toBe(1);
  expect((await project.json(["status"])).tasks).toMatchObject([
    { status: "blocked", reason: expect.stringContaining("it ran for more than 1") },
  ]);
});

test.each([
  ["timeout_seconds", CHATTER, "Timed out after 1"],
  ["idle_timeout_seconds", "sleep 600", "it printed nothing for 1"],
])("a gate that passes its %s is ended, and the next prompt says so", async (key, hang, message) => {
  const project = createLoop({
    gates: [`[ ! -e hang ] || { ${hang}; }`],
    config: `${key} = 1`,
    loop: PATIENT,
    agent: "if [ $call = 1 ]; then touch hang; else rm -f hang; fi; finish",
  });

  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.calls()[1].prompt).toContain(message);
});

test.each([
  ["stays silently", HANG],
  ["goes on printing", CHATTER],
  ["leaves a child holding the pipe", 'sleep 600 & echo $! >> "$RECORDS/pids"'],
])("an agent that has given its result and %s gets the credit", async (_, afterwards) => {
  const project = createLoop({
    format: "claude",
    loop: { exit_grace_seconds: 0.5 },
    agent: `echo $$ >> "$RECORDS/pids"; finish; result Done 0.5; ${afterwards}`,
  });

  expect((await project.ralph(["run"])).code).toBe(0);
  expect((await project.json(["status"])).tasks).toMatchObject([{ status: "done", attempts: 1, cost_usd: 0.5 }]);
  expect(recordedPids(project).filter(isRunning)).toEqual([]);
});

test("work in the background is not cut off, though a result came before it", async () => {
  const project = createLoop({
    format: "claude",
    loop: { ...PATIENT, exit_grace_seconds: 0.2, idle_timeout_seconds: 2 },
    agent: `${backgroundTasks(1)}; result Waiting; sleep 3; finish; ${TOOL_CALL}; ${backgroundTasks(0)}; result Done`,
  });

  expect((await project.ralph(["run"])).code).toBe(0);
});

test("background work that never ends does not cost the agent its credit", async () => {
  const project = createLoop({
    format: "claude",
    loop: { ...PATIENT, runner_timeout_seconds: 1.5 },
    agent: `finish; ${backgroundTasks(1)}; result Done; ${HANG}`,
  });

  expect((await project.ralph(["run"])).code).toBe(0);
});
