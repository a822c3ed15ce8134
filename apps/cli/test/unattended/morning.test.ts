import { WITH_INSTALL, withMockModel } from "@ralph/testkit/agent-clis";
import { createLoop, createProject, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { usageLimit } from "./agents.ts";
import { startUntil } from "./start-until.ts";

test.for([[[]], [["--max-workers", "1"]]])(
  "--until lets the task in hand land, and starts no other: %j",
  async ([flags]) => {
    const project = createLoop({ tasks: ["A", "B"], agent: "await_release go; finish" });
    const run = startUntil(project, ...flags);
    await until(() => project.built().length > 0);

    run.passTime();
    project.release("go");
    const { code, stdout } = await run.finished;

    expect([code, project.built(), project.git("ls-files", "*.txt")], stdout).toEqual([2, ["A"], "A.txt"]);
    expect(stdout).toMatch(new RegExp(`Limits.*until ${run.time}.*Reached ${run.time}.*--until.*Next: ralph run`, "s"));
  },
);

test("a list that is finished after that time still gets its final check", async () => {
  const project = createLoop({ agent: "await_release go; finish" });
  const run = startUntil(project);
  await until(() => project.built().length > 0);

  run.passTime();
  project.release("go");

  expect(await run.finished).toMatchObject({ code: 0, stdout: expect.stringContaining("clean checkout") });
});

test.for([
  ["a wait for a usage limit", usageLimit(5 * 3600), [], 2],
  ["--watch", "finish; result Done", ["--watch"], 0],
])("--until ends %s, and says so", async ([, agent, flags, exitCode]) => {
  const project = createLoop({ agent, format: "claude" });
  const run = startUntil(project, ...flags);
  await until(() => run.output().includes("Waiting"));

  run.passTime();

  expect(await run.finished).toMatchObject({ code: exitCode, stdout: expect.stringContaining(`Reached ${run.time}`) });
});

test("--until holds for a run in the background", async () => {
  const project = createLoop({ tasks: ["A", "B"], agent: "await_release go; finish" });
  const run = startUntil(project, "--detach");
  await run.finished;

  run.passTime();
  project.release("go");

  const lastRun = async () => (await project.json(["status"])).last_run;
  await until(async () => (await lastRun()).ended_at);
  expect([(await lastRun()).reason, project.built()]).toEqual(["max_runtime", ["A"]]);
});

const spent = (share: number, resetsAt: string): string =>
  `echo '{"type":"rate_limit_event","rate_limit_info":{"status":"allowed_warning","rateLimitType":"five_hour","utilization":${share},"resetsAt":'${resetsAt}'}}'`;

test("at the share, the task in hand still gets its judge, and a fallback takes the next", async () => {
  const agent = `${spent(0.8, "4102444800")}; [ $RALPH_ROLE = judge ] || finish; result 'JUDGE_SIGNAL: true'`;
  const other = '[runners.other]\nargv = ["sh", "-c", "exec $HOME/../records-app/agent.sh"]';
  const loop = { pause_at_usage_percent: 80, fallback_agents: ["other"] };
  const config = `${other}\n[gates.llm_judge]\nenabled = true`;
  const project = createLoop({ tasks: ["A", "B"], agent, format: "claude", loop, config });

  const { code, all } = await project.ralph(["run"]);

  expect(code, all).toBe(0);
  expect((await project.json(["report"])).models).toMatchObject([{ agent: "script" }, { agent: "other" }]);
});

test("the real Claude Code's share pauses the loop until the window resets", WITH_INSTALL, async (context) => {
  const project = createProject({
    ".ralph/PRD.md": "- [ ] One\n- [ ] Two\n- [ ] Three\n",
    ".ralph/ralph.toml": "[loop]\npause_at_usage_percent = 60\n",
  });
  const work =
    'echo 1 > $RALPH_TASK_TITLE && sed -i "s/\\[ \\] $RALPH_TASK_TITLE/[x] $RALPH_TASK_TITLE/" "$RALPH_TASK_FILE"';
  const reset = String(Math.round(Date.now() / 1000) + 3 * 3600);
  const turnsAt = (share: string) => {
    const facts = {
      status: "allowed",
      reset,
      "representative-claim": "five_hour",
      "5h-utilization": share,
      "5h-reset": reset,
    };
    const headers = Object.fromEntries(
      Object.entries(facts).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]),
    );
    return [
      { tools: [{ shell: work }], headers },
      { text: "Done.", headers },
    ];
  };
  const model = await withMockModel(context, project, ["0.59", "0.61"].flatMap(turnsAt), {
    agents: ["claude"],
    subscription: true,
  });

  const run = model.start(["run"]);
  await until(() => /Waiting until|Next:/.test(run.output()));
  run.child.kill("SIGINT");
  const { all } = await run.finished;

  expect(all).toMatch(/Done.*: Two.*Waiting until \d\d:\d\d: claude: 61% of the 5-hour usage limit/s);
  expect(model.requests).toHaveLength(4);
});
