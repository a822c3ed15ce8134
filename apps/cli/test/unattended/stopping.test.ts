import { RALPH_BIN } from "@ralph/testkit/paths";
import { isRunning, killTree } from "@ralph/testkit/processes";
import { createLoop, until } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import { expect, onTestFinished, test } from "vitest";
import { HANG, recordedPids, stubborn } from "./agents.ts";

// In its own group; in another session; without the environment; with neither; and a daemon that has lost its parent.
const FAMILY = [stubborn(), stubborn("setsid"), stubborn("env -i"), stubborn("setsid env -i")]
  .concat(`(${stubborn("setsid")})`)
  .join("\n");
const AGENT = `if [ $call = 1 ]; then finish\n${FAMILY}\n${HANG}; fi; finish`;

async function untilFamilyIsUp(project) {
  await until(() => recordedPids(project).length === 5);
  return [project.calls()[0].pid, ...recordedPids(project)];
}

test("the loop's process is not named node, so an agent that ends all of those spares it", async () => {
  const project = createLoop({ agent: 'ps -o comm= -o args= -p $PPID > "$RECORDS/parent"; finish' });

  await project.ralph(["run"]);

  expect(project.read(`${project.records}/parent`).trim().split(/\s+/)).toEqual(["ralph", "ralph"]);
});

test.for([
  ["SIGINT", 130],
  ["SIGTERM", 130],
  ["SIGHUP", 130],
  ["loops stop", 1],
])("%s ends the agent and all its descendants, and the next run carries on", async ([how, code], context) => {
  requireProgram(context, "setsid");
  const project = createLoop({ tasks: ["A", "B"], agent: AGENT });
  const run = project.start(["run"]);
  const family = await untilFamilyIsUp(project);

  if (how === "loops stop") await project.ralph(["loops", "stop"]);
  else run.child.kill(how);

  expect((await run.finished).code).toBe(code);
  expect(family.filter(isRunning)).toEqual([]);
  expect(project.calls()).toHaveLength(1);
  expect(project.read(".ralph/PRD.md")).toContain("- [ ] A");
  const next = await project.ralph(["run"]);
  expect(next.code).toBe(0);
  expect(next.all).not.toMatch(/worktree|did not end cleanly|attempt 2/);
});

test("a stop during a gate ends the gate, and the claim is checked by the next run with no new call", async () => {
  const gate = `RECORDS=../records-app; [ ! -e A.txt ] || [ -e $RECORDS/pids ] || { ${stubborn()} wait; }`;
  const project = createLoop({ gates: [gate] });
  const run = project.start(["run"]);
  const pid = await until(() => recordedPids(project)[0]);

  run.child.kill("SIGINT");

  expect((await run.finished).code).toBe(130);
  expect(isRunning(pid)).toBe(false);
  expect(project.read(".ralph/PRD.md")).toContain("- [ ] A");
  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.calls()).toHaveLength(1);
});

test("a daemon that a gate starts serves the whole run, and ends with it", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    gates: [
      "p=../records-app/pids; if [ -e $p ]; then kill -0 $(cat $p); else sleep 600 &>/dev/null & echo $! > $p; fi",
    ],
  });

  expect((await project.ralph(["run"])).code).toBe(0);
  expect(recordedPids(project).map(isRunning)).toEqual([false]);
});

test("after a SIGKILL of Ralph, the watchdog ends everything that it had started", async (context) => {
  requireProgram(context, "setsid");
  const project = createLoop({ agent: AGENT });
  const run = project.start(["run"]);
  const family = await untilFamilyIsUp(project);

  run.child.kill("SIGKILL");

  await until(() => !family.some(isRunning));
  expect(project.calls()).toHaveLength(1);
});

test("where the watchdog was killed too, the next run ends the survivors", async (context) => {
  requireProgram(context, "setsid");
  const project = createLoop({ agent: AGENT });
  const run = project.start(["run"]);
  const family = await untilFamilyIsUp(project);
  const { stdout } = await project.spawn(["ps", "-o", "pid=,args=", "--ppid", String(run.pid)]).finished;
  const watchdog = stdout.split("\n").find((line) => line.includes("__reap"));
  expect(watchdog).not.toMatch(/ralph|node/);

  killTree(Number.parseInt(watchdog, 10));
  run.child.kill("SIGKILL");
  await run.finished;
  expect(family.every(isRunning)).toBe(true);
  const next = await project.ralph(["run"]);

  expect(next).toMatchObject({ code: 0, all: expect.stringMatching(/Ended \d+ processes/) });
  expect(family.filter(isRunning)).toEqual([]);
});

/** Types a command into a shell in a terminal of its own. Gives the way to close that terminal. */
async function typeInTerminal(context, project, command) {
  const argv = [requireProgram(context, "tmux"), "-S", `${project.sandbox.dir}/tmux`, "-f", "/dev/null"];
  const tmux = (...args) => project.spawn([...argv, ...args]).finished;
  onTestFinished(async () => void (await tmux("kill-server")));
  await tmux("new-session", "-d", "bash", "--norc", "-i");
  const shell = Number((await tmux("display", "-p", "#{pane_pid}")).stdout);
  await tmux("send-keys", command.replace("ralph", `node '${RALPH_BIN}'`), "Enter");
  return async () => {
    await tmux("kill-server");
    await until(() => !isRunning(shell));
  };
}

test("closing the terminal ends the run cleanly", async (context) => {
  const project = createLoop({ agent: `finish; ${stubborn()} ${HANG}` });
  const close = await typeInTerminal(context, project, "ralph run");
  const child = await until(() => recordedPids(project)[0]);
  const { pid } = JSON.parse(project.read(".ralph/loop.lock"));

  await close();

  await until(() => !isRunning(pid));
  expect(isRunning(child)).toBe(false);
  expect(JSON.parse(project.read(".ralph/state.json")).last_run.reason).toBe("interrupted");
  expect(project.read(".ralph/PRD.md")).toContain("- [ ] A");
});

test.for(["ralph run --detach", "nohup ralph run > ../run.log &"])(
  "%s outlives the terminal",
  async (line, context) => {
    const project = createLoop({ tasks: ["A", "B"], agent: "await_release go; finish" });
    const close = await typeInTerminal(context, project, line);
    await until(() => project.calls().length > 0);
    const { pid } = JSON.parse(project.read(".ralph/loop.lock"));

    await close();
    project.release("go");

    await until(() => !isRunning(pid));
    expect((await project.json(["status"])).progress.done).toBe(2);
  },
);
