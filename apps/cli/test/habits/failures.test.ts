import { RALPH_BIN } from "@ralph/testkit/paths";
import { isRunning } from "@ralph/testkit/processes";
import { createLoop, createProject, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const STACK_LINE = /^\s+at /m;

/** Runs a bash script in which `ralph` is the built command. */
const inShell = (project, script) =>
  project.spawn(["bash", "-c", `set -o pipefail; ralph() { node "$0" "$@"; }; ${script}`, RALPH_BIN]);

test.for(["--version", "--help", "status", "status --json", "completion zsh", "run --dry-run"])(
  "ralph %s is quiet where nobody reads",
  async (line) => {
    const running = createLoop().start(line.split(" "));
    running.child.stdout.destroy();

    expect(await running.finished).toMatchObject({ code: 0, stderr: "" });
  },
);

test("ralph run | head finishes the list", async () => {
  const project = createLoop({ tasks: ["A", "B"], agent: "await_release unread; finish" });
  const script = `ralph run 2>&1 | { head -n 1; exec <&-; touch '${project.records}/release-unread'; }`;

  expect(await inShell(project, script).finished).toMatchObject({ code: 0, stderr: "" });
  expect(await project.json(["status"])).toMatchObject({ progress: { done: 2 }, last_run: { reason: "completed" } });
});

test("a follower ends when its reader has gone, and the loop goes on", async () => {
  const project = createLoop({ agent: "while :; do echo working; sleep 0.1; done" });
  project.start(["run"]);
  await until(() => project.calls()[0]);

  expect(await inShell(project, "ralph loops logs --raw -f | head -n 1").finished).toMatchObject({
    code: 0,
    stderr: "",
  });
  expect((await project.json(["status"])).running).toHaveLength(1);
});

test.runIf(process.platform === "linux")("output that a full disk lost is no success", async () => {
  expect(await inShell(createLoop(), "ralph status --json >/dev/full").finished).toMatchObject({ code: 1, stderr: "" });
});

test("a deleted working directory is named", async () => {
  const script = "mkdir gone; cd gone; rmdir ../gone; ralph --help | grep -c Usage; ralph status";

  const { code, stdout, stderr } = await inShell(createProject(), script).finished;

  expect([code, stdout]).toEqual([1, "1\n"]);
  expect(stderr).toMatch(/^error: The current folder no longer exists/);
  expect(stderr).not.toMatch(STACK_LINE);
});

test.for([
  ["throw new Error('a fault')", []],
  ["void Promise.reject(new Error('a fault'))", []],
  ["throw new Error('a fault')", ["--verbose"]],
])("an uncaught `%s` with %j ends the agent too, with a stack only if asked", async ([fault, flags]) => {
  const project = createLoop({ agent: "await_release never" });
  const preload = `${project.records}/fault.cjs`;
  project.write({ [preload]: `process.on("SIGWINCH", () => { ${fault}; });` });
  const running = project.spawn(["node", "--require", preload, RALPH_BIN, "run", ...flags]);
  const { pid } = await until(() => project.calls()[0]);

  running.child.kill("SIGWINCH");

  const { code, stderr } = await running.finished;
  expect(code).toBe(1);
  expect(stderr).toContain("error: a fault");
  expect(STACK_LINE.test(stderr)).toBe(flags.length > 0);
  await until(() => !isRunning(pid));
});
