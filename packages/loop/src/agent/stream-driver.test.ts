import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { contextIn, createProject, scriptedExecutor } from "../../test/stand-ins.ts";
import { streamDriver } from "./stream-driver.ts";

const RESULT = { type: "result", subtype: "success", is_error: false, result: "Done", total_cost_usd: 0.5 };
const BACKGROUND = { type: "system", subtype: "background_tasks_changed", tasks: [{ task_id: "t" }] };
const SERVER = { ...BACKGROUND, tasks: [{ task_id: "t", task_type: "local_bash" }] };
const TIMEOUTS = { runner_timeout_seconds: 3600, idle_timeout_seconds: 60, exit_grace_seconds: 10 };

/** An agent that never exits by itself. The clock moves only by `pass`. */
function startAgent({ argv = ["claude"], prompt = "Go" } = {}) {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "setImmediate", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const exec = scriptedExecutor(({ signal }) => once(signal, "abort").then(() => ({ ending: "abort" })));
  const [stop, spending, run] = [new AbortController(), [], { isOutOfTime: false }];
  const hooks = { isOutOfTime: () => run.isOutOfTime, onSpending: ({ costUsd }) => spending.push(costUsd) };
  const driver = streamDriver(
    { name: "claude", format: "claude", program: "claude", argv: () => argv },
    (line) => line === "FINISHED",
  );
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

test("its answer to the signal at the total time limit gives the cost, and is no result", async () => {
  const { pass, say, result, command } = startAgent();
  say(BACKGROUND);

  expect(pass(3599)).toBe(false);
  expect(pass(2)).toBe(true);
  say(RESULT);

  expect(command).toMatchObject({ interruptFirst: true, endLeftovers: true, stdin: "Go" });
  expect(await result).toMatchObject({
    timedOut: expect.stringContaining("ran for more"),
    costUsd: 0.5,
    finalText: "",
  });
});

test.for([
  ["has ended on a marker", "FINISHED", 10],
  ["may be waiting for it", "The tests are running.", 60],
])("with a command in the background, one that %s keeps its credit", async ([, text, seconds]) => {
  const { pass, say, result } = startAgent();

  say(SERVER);
  say({ ...RESULT, result: text });

  expect(pass(seconds - 1)).toBe(false);
  expect(pass(2)).toBe(true);
  expect(await result).toMatchObject({ finalText: text, timedOut: null, failure: null });
});

test("the turn that follows a background command's end does not hide the marker", async () => {
  const { pass, say, result } = startAgent();
  const init = { type: "system", subtype: "init", session_id: "s" };

  for (const line of [init, { ...RESULT, result: "FINISHED" }, init, { ...RESULT, result: "It exited." }]) say(line);
  pass(11);

  expect((await result).finalText).toBe("It exited.\n\nFINISHED");
});

test("silence ends it, and any output starts the count again", async () => {
  const { pass, say, result } = startAgent();

  expect(pass(59)).toBe(false);
  say("still here");
  expect(pass(59)).toBe(false);
  expect(pass(2)).toBe(true);

  expect(await result).toMatchObject({ timedOut: expect.stringContaining("printed nothing"), cutShort: false });
});

test("silence while a sub-agent is at work does not", () => {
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
