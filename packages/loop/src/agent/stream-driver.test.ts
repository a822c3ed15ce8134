import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { contextIn, createProject, scriptedExecutor } from "../../test/stand-ins.ts";
import { streamDriver } from "./stream-driver.ts";

const RESULT = { type: "result", subtype: "success", is_error: false, result: "Done", total_cost_usd: 0.5 };
const BACKGROUND = { type: "system", subtype: "background_tasks_changed", tasks: [{ task_id: "t" }] };
const TIMEOUTS = { runner_timeout_seconds: 3600, idle_timeout_seconds: 60, exit_grace_seconds: 10 };

/** An agent that never exits by itself. The clock moves only by `pass`. */
function startAgent({ argv = ["claude"], prompt = "Go" } = {}) {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "setImmediate", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const exec = scriptedExecutor(({ signal }) => once(signal, "abort").then(() => ({ ending: "abort" })));
  const [stop, spending, run] = [new AbortController(), [], { isOutOfTime: false }];
  const hooks = { isOutOfTime: () => run.isOutOfTime, onSpending: ({ costUsd }) => spending.push(costUsd) };
  const driver = streamDriver({ name: "claude", format: "claude", argv: () => argv });
  const result = driver.run(
    { role: "build", prompt, timeouts: TIMEOUTS, ...hooks },
    contextIn(createProject(), exec, stop.signal),
  );
  const [command] = exec.commands;
  return {
    ...{ command, result, stop, spending, run },
    say: (line) => command.onStdout(Buffer.from(`${JSON.stringify(line)}\n`)),
    /** Whether Ralph has ended the agent after so many more seconds. */
    pass(seconds) {
      vi.advanceTimersByTime(seconds * 1000);
      return command.signal.aborted;
    },
  };
}

test("it is started with the total time limit, and what it leaves behind is ended", () => {
  expect(startAgent().command).toMatchObject({ timeoutMs: 3_600_000, endLeftovers: true, stdin: "Go" });
});

test("silence ends it, and any output starts the count again", async () => {
  const { pass, say, result } = startAgent();

  expect(pass(59)).toBe(false);
  say("still here");
  expect(pass(59)).toBe(false);
  expect(pass(2)).toBe(true);

  expect(await result).toMatchObject({ timedOut: expect.stringContaining("printed nothing"), cutShort: false });
});

test("silence while it has work in the background does not", () => {
  const { pass, say } = startAgent();

  say(BACKGROUND);

  expect(pass(600)).toBe(false);
});

test("one that lingers after its result is ended, however it chatters, and keeps its credit", async () => {
  const { pass, say, result } = startAgent();

  say(RESULT);
  expect(pass(9)).toBe(false);
  say("a server's log");
  expect(pass(2)).toBe(true);

  expect(await result).toMatchObject({ finalText: "Done", timedOut: null, cutShort: false, failure: null });
});

test("a stop ends it at once", async () => {
  const { pass, stop, result } = startAgent();

  stop.abort();

  expect(pass(0)).toBe(true);
  expect(await result).toMatchObject({ cutShort: true });
});

test("the run's time limit ends it, at no fault of the task", async () => {
  const { pass, run, result } = startAgent();

  run.isOutOfTime = true;

  expect(pass(1)).toBe(true);
  expect(await result).toMatchObject({ cutShort: true, timedOut: null });
});

test("one that retries a key which can never work is ended", async () => {
  const { pass, say, result } = startAgent();

  for (const attempt of [1, 2, 3])
    say({ type: "system", subtype: "api_retry", attempt, error_status: 401, error: "authentication_failed" });

  expect(pass(1)).toBe(true);
  expect((await result).failure).toMatchObject({ hint: expect.any(String) });
});

test("its cost is told while it still runs", () => {
  const { pass, say, spending } = startAgent();

  say(RESULT);
  pass(1);

  expect(spending).toEqual([0.5]);
});

test("a prompt that is too long for an argument goes in a file", () => {
  const argv = ["agent", "{prompt}"];

  expect(startAgent({ argv, prompt: "$(short)" }).command.argv).toEqual(["agent", "$(short)"]);
  expect(startAgent({ argv, prompt: "x".repeat(130_000) }).command.argv[1]).toMatch(/in the file \S+PROMPT_build\.md/);
});
