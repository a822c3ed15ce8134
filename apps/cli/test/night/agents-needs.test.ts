import { truncateSync } from "node:fs";
import { createLoop, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const promptsOf = (project, role = "build") =>
  project.calls().flatMap((call) => (call.role === role ? call.prompt : []));

test.for([[[]], [["--parallel"]]])(
  "each iteration reads the last one's handoff, and no bookkeeping (%j)",
  async ([flags]) => {
    const project = createLoop({
      tasks: "- [ ] A\n- [ ] B\n  - Depends on: 1\n",
      agent: `echo $call > part$call; [ $call = 1 ] || tick; printf 'Mind note %s.\\n**Evidence**: part1:1\\nCOMMIT: Step %s\\n' $call $call`,
    });

    await project.ralph(["run", ...flags]);

    expect(promptsOf(project)[1]).toContain("Mind note 1.");
    expect(promptsOf(project)[2]).toContain("Mind note 2.");
    expect(project.read(".ralph/progress.md")).toBe(
      "- Task 1 (A): not finished\n  Mind note 1.\n- Task 1 (A): done\n  Mind note 2.\n- Task 2 (B): done\n  Mind note 3.\n",
    );
    expect(project.git("log", "--no-merges", "--topo-order", "--format=%s")).toBe("Step 3\nStep 2\nStart");
  },
);

test("a planned task comes with the plan's goal and the planner's assumptions", async () => {
  const project = createLoop({
    tasks: [],
    agent: `if [ $RALPH_ROLE = plan ]; then echo '- [ ] A' >> .ralph/PRD.md; echo 'Prices are in euros.'; else finish; fi`,
  });

  expect((await project.ralph(["plan", "Sell socks"])).stdout).toContain("Prices are in euros.");
  await project.ralph(["run"]);

  expect(promptsOf(project)[0]).toMatch(/planned for\n\nSell socks.*assumed\n\nPrices are in euros\./s);
});

test("the prompt says whether this task has to fix a gate that was red", async () => {
  const project = createLoop({ tasks: ["A", "B"], gates: ["test -e B.txt"] });

  await project.ralph(["run"]);

  expect(promptsOf(project)).toEqual([
    expect.stringContaining("This task does not have to fix that"),
    expect.stringContaining("This task has to fix that"),
  ]);
});

test("whoever fixes a conflict is told both sides' tasks", async () => {
  const project = createLoop({
    tasks: "- [ ] A\n  - Greets in French\n- [ ] B\n  - Greets in Dutch\n",
    files: { greeting: "hello\n" },
    agent: `if [ $RALPH_ROLE = merge ]; then echo both > greeting; exit; fi
      touch ~/$task; until [ -e ~/A -a -e ~/B ]; do sleep 0.05; done; echo $task > greeting; tick`,
  });

  await project.ralph(["run", "--parallel"]);

  expect(promptsOf(project, "merge")[0]).toMatch(
    /being merged.*Greets in (French|Dutch).*gained meanwhile.*Greets in (?!\1)/s,
  );
});

test("a worktree has the ignored files that agents read, and an index of its own", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    files: { ".gitignore": ".mcp.json\nCLAUDE.local.md\n.claude/settings.local.json\n" },
    agent: `cat .mcp.json CLAUDE.local.md .claude/settings.local.json > ~/seen-$RALPH_WORKER_INDEX
      until [ -e ~/seen-1 -a -e ~/seen-2 ]; do sleep 0.05; done; finish`,
  });
  project.write({ ".mcp.json": "1", "CLAUDE.local.md": "2", ".claude/settings.local.json": "3" });

  const { code, all } = await project.ralph(["run", "--parallel"]);

  expect([code, project.read("../home/seen-1"), project.read("../home/seen-2")]).toEqual([0, "123", "123"]);
  expect(all).not.toContain("Saved");
});

const INSTALLS = {
  files: { ".gitignore": "installed\n", "deps.lock": "1\n" },
  gates: ["cmp deps.lock installed"],
  config: '[parallel]\nsetup_command = "cp deps.lock installed"',
};

test.for([
  ["a merge", ["--parallel"], "tick"],
  ["a blocked task", [], "echo 'BLOCKED: no'"],
])("installed packages follow the lock file after %s", async ([, flags, end]) => {
  const project = createLoop({
    ...INSTALLS,
    gates: ['[ "$(cat deps.lock)" = "$(cat installed)" ]'],
    tasks: ["Add", "Other"],
    agent: `if [ $task = Add ]; then echo 2 | tee deps.lock installed; ${end}; else finish; fi`,
  });
  project.write({ installed: "1\n" });

  await project.ralph(["run", ...flags]);

  expect((await project.json(["status"])).tasks[1]).toMatchObject({ verified: true, attempts: 1 });
  expect(project.read("installed")).toBe(project.read("deps.lock"));
});

test("without a set-up command, the summary says to install", async () => {
  const project = createLoop({ files: INSTALLS.files, agent: "echo 2 > deps.lock; tick" });

  expect((await project.ralph(["run", "--parallel", "--quiet"])).stdout).toMatch(
    /deps\.lock changed.*install them again/,
  );
});

test("a task that was interrupted in the checkout goes on in a worktree, beside the others", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    agent: `if [ $call = 1 ]; then echo x > draft; touch ~/ready; await_release never; fi
      touch ~/$task; until [ -e ~/A -a -e ~/B ]; do sleep 0.05; done; finish`,
  });
  const first = project.start(["run"]);
  await until(() => project.exists("../home/ready"));
  first.child.kill("SIGINT");
  await first.finished;

  expect((await project.ralph(["run", "--parallel"])).code).toBe(0);
  expect(project.git("show", "main:draft")).toBe("x");
});

test("a merge that waits shows why, and retry takes it", async () => {
  const project = createLoop();
  project.write({ "A.txt": "mine\n" });
  await project.ralph(["run", "--parallel"]);

  expect(await project.json(["loops", "list"])).toMatchObject([
    { status: "queued", failure_reason: expect.stringContaining("A.txt") },
  ]);
  expect((await project.ralph(["loops", "list"])).stdout).toContain("Merge waits: uncommitted changes to A.txt");
  await project.spawn(["mv", "A.txt", "mine.txt"]).finished;

  expect(await project.json(["loops", "retry", "task-1"])).toMatchObject({ status: "merged" });
});

test("a FEEDBACK.md of any size gets a message that names it and the setting", async () => {
  const project = createLoop();
  project.write({ ".ralph/FEEDBACK.md": "" });
  truncateSync(project.path(".ralph/FEEDBACK.md"), 3 * 2 ** 30);

  const { code, stdout } = await project.ralph(["run", "--quiet", "--skip-constraint-scan"]);

  expect(code).toBe(0);
  expect(stdout).toMatch(/FEEDBACK\.md is too large.*max_feedback_chars/);
});

test.for([
  ["a gate's", { gates: ["[ ! -e A.txt ] || { echo Error: out of $((6 * 7)) socks; false; }"], agent: "finish" }],
  [
    "an agent's",
    {
      format: "claude",
      agent: `echo '{"type":"result","subtype":"success","is_error":true,"result":"out of 42 socks"}'; exit 1`,
    },
  ],
])("%s failure is printed once as the run goes", async ([, options]) => {
  const project = createLoop({ ...options, loop: { max_attempts_per_task: 1 } });

  const [narration] = (await project.ralph(["run"])).all.split("■");

  expect(narration.match(/out of 42 socks/g), narration).toHaveLength(1);
});

test("a scan leaves no untracked file, while the user's guidance is there to be committed", async () => {
  const project = createLoop();

  await project.ralph(["scan"]);
  expect(project.git("status", "--short")).toBe("");

  await project.ralph(["forbid", "New dependencies"]);
  expect(project.git("status", "--short")).toBe("?? .claude/");
});
