import { WITH_INSTALL, withMockModel } from "@ralph/testkit/agent-clis";
import { isRunning } from "@ralph/testkit/processes";
import { createProject, until } from "@ralph/testkit/project";
import { describe, expect, test } from "vitest";

const GATE = 'test ! -e two.txt || grep -qx 42 two.txt || { echo "two.txt must hold 42"; exit 1; }';
const DONE = { text: "Done." };

function projectWith(...tasks: string[]) {
  return createProject({
    ".ralph/PRD.md": tasks.map((title) => `- [ ] ${title}\n`).join(""),
    ".ralph/ralph.toml": `[loop]\nbackoff_seconds = 0.5\n[gates]\ncommands = [${JSON.stringify(GATE)}]\n`,
  });
}

/** One turn that does the work and ticks the task in hand. */
const doTask = (command: string) => ({
  tools: [{ shell: `${command} && sed -i "s/\\[ \\] $RALPH_TASK_TITLE/[x] $RALPH_TASK_TITLE/" "$RALPH_TASK_FILE"` }],
});

const tasksOf = async (project) => (await project.json(["status"])).tasks;

test.for(["claude", "codex", "gemini", "opencode"])(
  "the real %s finishes three tasks, with a failing gate on the way",
  WITH_INSTALL,
  async (name, context) => {
    const project = projectWith("One", "Two", "Three");
    const work = ["echo 1 > one.txt", "echo 41 > two.txt", "echo 42 > two.txt", "echo 3 > three.txt"];
    const scenario = work.flatMap((command) => [doTask(command), DONE]);
    const model = await withMockModel(context, project, scenario, { agents: [name] });

    const run = await model.ralph(["run"]);

    expect(run.code, run.all).toBe(0);
    expect(model.requests[4].prompt).toMatch(/What went wrong last time.*two\.txt must hold 42/s);
    expect(project.git("log", "--format=%s")).toBe("Three\nTwo\nOne\nStart");
    expect(project.git("show", "HEAD~:two.txt")).toBe("42");
    const cost_usd = name === "claude" || name === "opencode" ? expect.any(Number) : null;
    expect(await tasksOf(project)).toMatchObject([1, 2, 1].map((attempts) => ({ verified: true, attempts, cost_usd })));
  },
);

describe.for(["claude", "codex", "gemini"])("with the real %s", (name) => {
  test("a usage limit is waited out, with no attempt used", WITH_INSTALL, async (context) => {
    const project = projectWith("One");
    const scenario = [{ error: "usage_limit", resetIn: 0 }, doTask("touch one.txt"), DONE];
    const model = await withMockModel(context, project, scenario, { agents: [name], subscription: true });

    const run = await model.ralph(["run"]);

    expect(run.code, run.all).toBe(0);
    expect(run.stdout).toMatch(/Cut short, no attempt used.*(limit|quota)/i);
    expect(await tasksOf(project)).toMatchObject([{ status: "done", attempts: 1 }]);
  });

  test("a bad key gives one message with the remedy, and uses no attempt", WITH_INSTALL, async (context) => {
    const project = projectWith("One", "Two");
    const model = await withMockModel(context, project, [{ error: "auth", times: "forever" }], { agents: [name] });

    const run = await model.ralph(["run"]);

    expect(run.code).toBe(1);
    expect(run.all.split(`${name} cannot work`).slice(1)).toHaveLength(1);
    expect(run.stdout).toMatch(/Next:.*(log ?in|sign in|_API_KEY)/i);
    expect(run.stdout.match(/Task \d of 2/g)).toHaveLength(1);
    expect(await tasksOf(project)).toMatchObject([{ attempts: 0 }, { attempts: 0 }]);
  });

  // Codex is the hardest to end without Ralph: a launcher, a child, and tools in sessions of their own.
  test.for(name === "codex" ? ["SIGINT", "SIGKILL"] : ["SIGINT"])(
    "%s during a tool leaves no process",
    WITH_INSTALL,
    async (signal, context) => {
      const project = projectWith("One");
      const tool =
        "nohup sleep 600 >/dev/null 2>&1 & echo $! $$ $PPID > ../pids.new; mv ../pids.new ../pids; sleep 600";
      const model = await withMockModel(context, project, [{ tools: [{ shell: tool }] }], { agents: [name] });
      const run = model.start(["run"]);
      await until(() => project.exists("../pids"));
      const pids = project.read("../pids").split(" ").map(Number);
      expect(pids.filter(isRunning)).toHaveLength(3);

      run.child.kill(signal);

      await run.finished;
      if (signal === "SIGKILL") await until(() => !pids.some(isRunning));
      expect(pids.filter(isRunning)).toEqual([]);
      expect(await tasksOf(project)).toMatchObject([{ status: "open", attempts: 0 }]);
    },
  );
});

test.for(["claude", "codex", "gemini"])(
  "the reset time that the real %s states is the one waited for",
  WITH_INSTALL,
  async (name, context) => {
    const project = projectWith("One");
    let resetMs = 0;
    const scenario = () => {
      resetMs = Date.now() + 7_200_000;
      return { error: "usage_limit", resetIn: 7200 };
    };
    const model = await withMockModel(context, project, scenario, { agents: [name], subscription: true });
    const run = model.start(["run"]);

    await until(() => /waiting until/i.test(run.output()));

    const [{ waiting_until }] = (await project.json(["status"])).running;
    // Codex gives the time to the minute.
    expect(Math.abs(Date.parse(waiting_until) - resetMs)).toBeLessThan(120_000);
  },
);

test("the real claude refusing root gives the remedy, and uses no attempt", WITH_INSTALL, async (context) => {
  const project = projectWith("One");
  const model = await withMockModel(context, project, [], { agents: ["claude"], asRoot: true });

  const run = await model.ralph(["run"]);

  expect(run).toMatchObject({ code: 1, stdout: expect.stringMatching(/Next:.*IS_SANDBOX=1/s) });
  expect(await tasksOf(project)).toMatchObject([{ attempts: 0 }]);
});

test("the real claude stops within a call at what is left of the cost cap", WITH_INSTALL, async (context) => {
  const project = projectWith("One");
  const endless = [{ tools: [{ shell: "true" }], times: "forever" }];
  const model = await withMockModel(context, project, endless, { agents: ["claude"] });

  const run = await model.ralph(["run", "--max-cost", "0.005"]);

  expect(run).toMatchObject({ code: 2, stdout: expect.stringContaining("Reached the cost cap") });
  expect(await tasksOf(project)).toMatchObject([{ attempts: 0, cost_usd: expect.any(Number) }]);
});

test("ralph demo --agent claude does the demo's job with the real CLI", WITH_INSTALL, async (context) => {
  const scenario = [
    "exports.total = (items) => items.reduce((sum, item) => sum + item.cents * item.quantity, 0);",
    "exports.discount = (cents, percent) => Math.floor((cents * (100 - percent)) / 100);",
    'exports.format = (cents) => "$" + (cents / 100).toFixed(2);',
  ].flatMap((code) => [doTask(`echo '${code}' >> cart.js`), DONE]);
  const model = await withMockModel(context, createProject({}, { git: false }), scenario, { agents: ["claude"] });

  const run = await model.ralph(["demo", "--agent", "claude"]);

  expect(run.code, run.all).toBe(0);
  expect(run.stdout).toContain("3 of 3 done");
  expect(run.stdout).not.toContain("The agent is a script");
  expect(model.requests).toHaveLength(6);
});
