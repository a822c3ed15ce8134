import { isRunning, signal } from "@ralph/testkit/processes";
import { createProject, until } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import { expect, onTestFinished, test } from "vitest";
import { runProcess } from "./run-process.ts";

/** It holds no pipe, so nothing but a search finds it. */
const DAEMON = "sh -c 'echo $$ > pid; exec sleep 600' </dev/null >/dev/null 2>&1";

function start(script, options) {
  const project = createProject({}, { git: false });
  project.write({ "daemon.sh": DAEMON.replace("sh -c", `PATH=${project.sandbox.bin} sh -c`) });
  const result = runProcess({ argv: ["sh", "-c", script], cwd: project.root, env: project.sandbox.env, ...options });
  const daemon = until(() => project.exists("pid") && Number(project.read("pid")));
  onTestFinished(async () => signal(await daemon, "SIGKILL"));
  return { result, daemon };
}

test.for([
  [true, false],
  [false, true],
])("with endLeftovers %s, a daemon that outlives the command is running: %s", async ([endLeftovers, running]) => {
  const { result, daemon } = start("sh daemon.sh >/dev/null 2>&1 & until [ -s pid ]; do sleep 0.02; done", {
    endLeftovers,
  });

  expect(await result).toMatchObject({ ending: "exit", code: 0 });
  expect(isRunning(await daemon)).toBe(running);
});

test("an orphan with no environment is found by the session that it shares with a tool of the command's", async (context) => {
  requireProgram(context, "setsid");
  const stop = new AbortController();
  const orphan = "(env -i /bin/sh daemon.sh >/dev/null 2>&1 &)";
  const { result, daemon } = start(`setsid sh -c '${orphan}; sleep 600' & wait`, { signal: stop.signal });
  await daemon;

  stop.abort();

  expect((await result).ending).toBe("abort");
  expect(isRunning(await daemon)).toBe(false);
});
