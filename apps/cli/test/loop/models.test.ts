import { WITH_INSTALL, withMockModel } from "@ralph/testkit/agent-clis";
import { createLoop, createProject, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { PLACEMENTS } from "../sandbox/confined.ts";
import { BAD_KEY, recorded, usageLimit } from "../unattended/agents.ts";

/** Notes each call's task, agent and arguments. */
const NOTE = `echo $task \${WHO:-script} "$@" >> "$RECORDS/asked"`;
const OTHER =
  '[runners.other]\nargv = ["sh", "-c", "WHO=other exec $HOME/../records-app/agent.sh \\"$@\\"", "-"]\nformat = "claude"';

const loopOf = (tasks: string, agent = "finish; result Done 1", options = {}) =>
  createLoop({ tasks, agent: `${NOTE}\n${agent}`, format: "claude", config: OTHER, ...options });
const asked = (project): string[] => recorded(project, "asked");

test.for(PLACEMENTS)("each task gets its own model and agent, and else the run's: %j", async ([flags]) => {
  const project = loopOf(
    "- [ ] A\n  - Model: big\n- [ ] B\n  - Agent: other\n- [ ] C\n  - Model: User has many posts\n",
  );

  const { code, all } = await project.ralph(["run", "--model", "usual", ...flags]);

  expect(code, all).toBe(0);
  expect(asked(project).sort()).toEqual(["A script --model big", "B other", "C script --model usual"]);
});

test("task add and edit set them, and task list and --dry-run show them", async () => {
  const project = loopOf("## Tasks\n", "finish", { loop: { agent_args: ["--model", "mine", "-v"] } });
  await project.ralph(["task", "add", "A", "--model", "small", "--agent", "other"]);
  await project.ralph(["task", "edit", "1", "--model", "big", "--clear", "agent"]);

  expect(await project.json(["task", "list"])).toMatchObject([{ model: "big", agent: null, criteria: [] }]);
  const { model, argv } = await project.json(["run", "--dry-run"]);
  expect([model, argv.slice(1)]).toEqual(["big", ["--model", "big", "-v"]]);
  expect((await project.ralph(["task", "edit", "1", "--model=--yolo"])).stderr).toContain("is no model's name");
});

test.for([
  ["PRD.md", "- [ ] A\n- [ ] B\n  - Be quick\n  - Agent: claud\n", 4],
  ["prd.json", '{"stories": [\n{"id": 1, "title": "A"},\n{"id": 2, "title": "B",\n"agent": "claud"}]}', 4],
])("an unknown agent in %s is an error with its line, before any call", async ([file, text, line]) => {
  const project = createLoop({ tasks: null, files: { [file]: text } });

  for (const flags of [[], ["--dry-run"]]) {
    const { code, stderr } = await project.ralph(["run", "--prd-file", file, ...flags]);
    expect([code, stderr]).toEqual([1, expect.stringContaining(`${file}:${line}: There is no agent named "claud"`)]);
  }
  expect(project.calls()).toEqual([]);
  for (const command of [["status"], ["report"], ["task", "list"]])
    expect((await project.ralph([...command, "--prd-file", file])).code).toBe(0);
});

test("a runner is found whatever the letter case", async () => {
  const project = loopOf("- [ ] A\n  - Agent: OTHER\n", "finish; result Done", {
    config: OTHER.replace("other", "Other"),
  });

  await project.ralph(["run"]);

  expect(asked(project)).toEqual(["A other"]);
});

test.for(PLACEMENTS)("an agent cannot choose a model, in the file or with ralph task: %j", async ([flags]) => {
  const agent = `
    if [ $call = 1 ]; then
      sed -i 's/small/big/' "$RALPH_TASK_FILE"; printf -- '- [ ] B\\n  - Model: big\\n' >> "$RALPH_TASK_FILE"
      ralph task add C --model big; ralph task add D --criterion '[ ] Model: big'; ralph task edit 1 --model big
      echo 1 > half
    else finish; fi; result Done`;
  const project = loopOf("- [ ] A\n  - Model: small\n", agent);

  const { all } = await project.ralph(["run", ...flags]);

  expect(asked(project).sort(), all).toEqual(["A script --model small", "A script --model small", "B script"]);
});

test.for(PLACEMENTS)("the ladder moves a refused task up, and the report has each model: %j", async ([flags]) => {
  const tasks = "- [ ] Easy\n- [ ] Hard\n  - Verify: test -f Hard.txt\n- [ ] Own\n  - Model: big\n";
  const agent = `if [ "$task $RALPH_MODEL" = "Hard small" ]; then echo 1 > try; tick; else finish; fi
    [ $RALPH_MODEL = big ] && result Done 2 || result Done 0.25`;
  const project = loopOf(tasks, agent, { loop: { model_ladder: ["small", "big"] } });

  const { code, all } = await project.ralph(["run", ...flags]);

  expect(code, all).toBe(0);
  expect((await project.json(["report"])).models).toMatchObject([
    { agent: "script", model: "small", tasks: 2, first_tries: 2, first_tries_passed: 1, cost_usd: 0.5 },
    { agent: "script", model: "big", tasks: 2, first_tries: 1, first_tries_passed: 1, cost_usd: 4 },
  ]);
  expect((await project.ralph(["report"])).stdout).toMatch(/small +2 tasks +1 of 2 passed first try +\$0\.50/);
  expect((await project.ralph(["report", "--markdown"])).stdout).toContain("| Agent | Model | Tasks |");
});

test("a fallback is not asked for another agent's model, and stands in for no agent that a task names", async () => {
  const agent = `if [ $call = 1 ]; then ${usageLimit(3600)}; fi; finish; result Done`;
  const tasks = "- [ ] A\n  - Model: big\n- [ ] B\n  - Agent: script\n";
  const project = loopOf(tasks, agent, { loop: { fallback_agents: ["other"] } });

  const run = project.start(["run"]);
  await until(() => run.output().includes("Waiting until"));
  run.child.kill("SIGINT");
  await run.finished;

  expect(asked(project)).toEqual(["A script --model big", "A other"]);
});

test("where a task's agent cannot work, its tasks are skipped and the others are done", async () => {
  const tasks = "- [ ] A\n  - Agent: other\n- [ ] B\n  - Agent: other\n- [ ] C\n";
  const project = loopOf(tasks, `if [ "$WHO" ]; then ${BAD_KEY}; fi; finish; result Done`);

  const summary = await project.json(["run"]);

  expect(asked(project)).toEqual(["A other", "C script"]);
  expect(summary).toMatchObject({
    exit_code: 1,
    reason: "skipped",
    tasks: [{ attempts: 0 }, { attempts: 0 }, { status: "done" }],
  });
});

test(
  "the real Claude Code gets each model, and one that does not exist costs no attempt",
  WITH_INSTALL,
  async (context) => {
    const project = createProject({ ".ralph/PRD.md": "- [ ] One\n  - Model: haiku\n- [ ] Two\n  - Model: invoice\n" });
    const work =
      'echo 1 > $RALPH_TASK_TITLE && sed -i "s/\\[ \\] $RALPH_TASK_TITLE/[x] $RALPH_TASK_TITLE/" "$RALPH_TASK_FILE"';
    const missing = {
      status: 404,
      body: { type: "error", error: { type: "not_found_error", message: "model: invoice" } },
    };
    let turns = 0;
    const scenario = ({ model }) =>
      model === "invoice" ? missing : turns++ % 2 ? { text: "Done." } : { tools: [{ shell: work }] };
    const mock = await withMockModel(context, project, scenario, { agents: ["claude"] });

    const { code, all } = await mock.ralph(["run"]);

    expect(code, all).toBe(0);
    expect(mock.requests[0].model).toContain("haiku");
    expect(await project.json(["report"])).toMatchObject({
      tasks: [{ attempts: 1 }, { attempts: 1 }],
      notes: [expect.stringContaining("cannot use the model invoice")],
      models: [{ model: "haiku" }, { model: expect.stringMatching(/^claude-/), first_tries_passed: 1 }],
    });
  },
);
