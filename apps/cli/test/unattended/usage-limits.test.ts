import { createLoop, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { BAD_KEY, EMPTY_ACCOUNT, outage, recorded, usageLimit } from "./agents.ts";

const NOTE_TIME = `node -p 'Date.now()' >> "$RECORDS/times"`;
const SPARE = '[runners.spare]\nargv = ["../records-app/agent.sh", "spare"]\nformat = "claude"';

test("a usage limit is waited out with no attempt used, and talk of one is only talk", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    format: "claude",
    // The back-off is for a machine so slow that the reset has passed before Ralph reads of it.
    loop: { max_attempts_per_task: 1, max_iterations: 2, backoff_seconds: 0.1 },
    agent: `${NOTE_TIME}
      if [ $call = 1 ]; then ${usageLimit(3)}; fi
      finish; result "Requests over the rate limit now get 429, quota exceeded. You've hit your usage limit."`,
  });

  const run = await project.ralph(["run"]);

  expect(run.code).toBe(0);
  expect(project.built()).toEqual(["A", "A", "B"]);
  expect(Number(recorded(project, "times")[1])).toBeGreaterThanOrEqual(Number(recorded(project, "reset")) * 1000);
  expect(run.stdout.slice(run.stdout.indexOf("Done: A"))).not.toMatch(/waiting/i);
});

test("status and loops tell of the wait, and a stop ends it", async () => {
  const project = createLoop({ format: "claude", agent: `finish; ${usageLimit(7200)}` });
  const run = project.start(["run"]);

  await until(() => /waiting until/i.test(run.output()));

  const [{ waiting_until }] = (await project.json(["status"])).running;
  expect(Math.floor(Date.parse(waiting_until) / 1000)).toBe(Number(recorded(project, "reset")));
  const clock = new RegExp(`waiting until .*${waiting_until.slice(11, 16)}`, "i");
  expect((await project.ralph(["status"])).stdout).toMatch(clock);
  expect((await project.ralph(["loops", "list"])).stdout).toMatch(clock);
  await project.ralph(["loops", "stop"]);
  expect((await run.finished).code).toBe(1);
  expect(project.calls()).toHaveLength(1);
  expect((await project.json(["status"])).tasks).toMatchObject([{ status: "open", attempts: 0 }]);
});

test("an outage is backed off from, for longer each time, and trips no other guard", async () => {
  const project = createLoop({
    format: "claude",
    loop: { backoff_seconds: 0.3, max_attempts_per_task: 1, no_progress_limit: 1, max_iterations: 1 },
    agent: `${NOTE_TIME}; if [ $call -lt 4 ]; then ${outage()}; fi; finish; result Done`,
  });

  expect((await project.ralph(["run"])).code).toBe(0);
  const times = recorded(project, "times").map(Number);
  for (const [index, least] of [300, 600, 1200].entries()) {
    expect(times[index + 1] - times[index]).toBeGreaterThanOrEqual(least);
  }
});

test("a plain-text agent that fails with talk of limits has crashed, and uses its attempts", async () => {
  const project = createLoop({ agent: 'echo "429 rate limit: usage limit reached"; exit 1' });

  expect((await project.ralph(["run"])).stdout).toContain("1 task is blocked");
  expect(project.calls()).toHaveLength(3);
});

test("a fallback agent carries on while the main one rests", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    format: "claude",
    loop: { fallback_agents: ["spare"] },
    config: SPARE,
    agent: `echo "\${1:-main}" >> "$RECORDS/who"; if [ -z "$1" ]; then ${usageLimit(7200)}; fi; finish; result Done`,
  });

  const run = await project.ralph(["run"]);

  expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining("spare stands in for script") });
  expect(recorded(project, "who")).toEqual(["main", "spare", "spare"]);
});

test("a fallback agent with a bad key is dropped, and the loop waits for the main one", async () => {
  const project = createLoop({
    format: "claude",
    loop: { fallback_agents: ["spare"] },
    config: SPARE,
    agent: `if [ -n "$1" ]; then ${BAD_KEY}; fi; ${usageLimit(7200)}`,
  });
  const run = project.start(["run"]);

  await until(() => /waiting until/i.test(run.output()));

  expect(run.output()).toMatch(/spare cannot work.*Going on without it/);
  expect(project.calls()).toHaveLength(2);
});

test.each([
  ["a bad key", BAD_KEY, /Next:.*(log ?in|key)/i],
  ["an empty account", EMPTY_ACCOUNT, /Next:.*(credit|billing)/i],
])("%s stops the run at once, with the remedy", async (_, agent, remedy) => {
  const project = createLoop({ tasks: ["A", "B"], format: "claude", agent });

  const run = await project.ralph(["run"]);

  expect(run).toMatchObject({ code: 1, stdout: expect.stringMatching(remedy) });
  expect(project.calls()).toHaveLength(1);
  expect((await project.json(["status"])).tasks[0]).toMatchObject({ status: "open", attempts: 0 });
});

test("the hourly rate limit holds across restarts, and lifts as calls grow old", async () => {
  const project = createLoop({ tasks: ["A", "B", "C"], loop: { rate_limit_per_hour: 2 } });
  await project.ralph(["step"]);
  const run = project.start(["run"]);

  await until(() => run.output().includes("rate_limit_per_hour is 2"));
  expect(project.built()).toEqual(["A", "B"]);

  run.child.kill("SIGTERM");
  await run.finished;
  const state = JSON.parse(project.read(".ralph/state.json"));
  state.invocations[0] -= 3600;
  project.write({ ".ralph/state.json": JSON.stringify(state) });
  expect((await project.ralph(["run"])).code).toBe(0);
});
