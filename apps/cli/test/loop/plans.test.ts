import { PLANS } from "@ralph/testkit/plans";
import { createLoop, createProject } from "@ralph/testkit/project";
import { describe, expect, test } from "vitest";

const WORK = 'echo "$task" > "work-$RALPH_TASK_ID.txt"';
const inTaskFile = (script) => `sed -i.bak '${script}' "$RALPH_TASK_FILE"; rm "$RALPH_TASK_FILE.bak"`;
const withPlan = ({ path, files }, options) =>
  createLoop({ tasks: null, ...options, files: { ...files, ...options.files }, config: `[files]\nprd = "${path}"` });

/** What an agent does with the prompt's words on how to claim. */
const TICKS = {
  headings: inTaskFile("/Task '\"$RALPH_TASK_ID\"':/,/Step 2/s/\\[ \\]/[x]/"),
  "spec-kit": "tick",
  kiro: "tick",
  openspec: "tick",
  backlog: inTaskFile("s/^status:.*/status: Done/"),
  "task-master": `node -e 'const fs = require("fs"), file = process.env.RALPH_TASK_FILE, plan = JSON.parse(fs.readFileSync(file));
    plan.master.tasks[process.env.RALPH_TASK_ID - 1].status = "done"; fs.writeFileSync(file, JSON.stringify(plan, null, 2) + "\\n")'`,
};

describe.for([[[]], [["--parallel"]]])("run %j", ([flags]) => {
  test.for(Object.entries(TICKS))("works through a plan of %s", async ([dialect, ticks]) => {
    const project = withPlan(PLANS[dialect](["A", "B"]), { agent: `${WORK}; ${ticks}` });

    const { code, stdout } = await project.ralph(["run", ...flags]);

    expect([code, project.built().length, project.git("status", "--porcelain", "-uno")], stdout).toEqual([0, 2, ""]);
    expect(stdout).not.toContain("open sub-tasks");
    expect(await project.json(["task", "list"])).toMatchObject(
      Array(2).fill({ status: "done", verified: true, dialect }),
    );
  });

  test("a plan with no boxes is claimed by the promise", async () => {
    const plan = "### Task 1: A\n\nText\n\n### Task 2: B\n\nMore\n";
    const project = createLoop({ tasks: plan, agent: `${WORK}; echo LOOP_COMPLETE` });

    expect((await project.ralph(["run", ...flags])).code).toBe(0);

    expect(project.calls()[0].prompt).toMatch(/ending your last message with LOOP_COMPLETE.*Ralph then marks it/);
    expect(project.git("show", "main:.ralph/PRD.md")).toBe(plan.replace(/: [AB]\n/g, "$&- [x] Done\n").trim());
  });

  test("the last task may archive the plan, and no other", async () => {
    const archive = "mkdir -p openspec/changes/archive; mv openspec/changes/add-notes openspec/changes/archive/";
    const project = withPlan(PLANS.openspec(["A", "B\n  - Depends on: 1"]), {
      agent: `${WORK}; tick; if [ $call = 2 ]; then rm -r openspec/changes/archive; else ${archive}; fi`,
    });

    const { code, stdout } = await project.ralph(["run", ...flags]);

    expect([code, project.built(), project.git("status", "--porcelain", "-uno")], stdout).toEqual([
      0,
      ["1.1 A", "1.1 A", "1.2 B"],
      "",
    ]);
    expect(project.exists("openspec/changes/add-notes/tasks.md")).toBe(false);
    expect(project.git("show", "main:openspec/changes/archive/add-notes/tasks.md")).toMatch(/\[x\] 1.1.*\[x\] 1.2/s);
    expect((await project.json(["status"])).progress).toEqual({ done: 2, total: 2 });
  });

  test("an agent cannot put tasks aside", async () => {
    const project = createLoop({
      tasks: "- [ ] A\n- [ ] B\n  - Depends on: 1\n",
      agent: `[ $task = B ] || printf '%s\\n' '- [ ] A' '## Optional' '- [ ] B' '  - Depends on: 1' > "$RALPH_TASK_FILE"; finish`,
    });

    await project.ralph(["run", ...flags]);

    expect(project.built()).toEqual(["A", "B"]);
  });
});

test("what a plan puts aside is left, counted and no failure", async () => {
  const project = createLoop({ tasks: "- [ ] A\n\n## Future work\n\n- [ ] B\n- [ ] C\n" });

  const { code, stdout } = await project.ralph(["run"]);

  expect([code, project.built()]).toEqual([0, ["A"]]);
  expect(stdout).toContain("Left 2 tasks");
  expect((await project.json(["status"])).progress).toEqual({ done: 1, total: 3 });
  expect(await project.json(["task", "list", "--status", "deferred"])).toMatchObject([{ id: "2" }, { id: "3" }]);
});

test("the prompt names the documents beside a plan, and one key overrides the dialect", async () => {
  const files = { "specs/001-notes/spec.md": "", "specs/001-notes/plan.md": "", "specs/002-other/spec.md": "" };
  const project = withPlan(PLANS["spec-kit"](["A"]), { files });

  const { dialect, prompt } = await project.json(["run", "--dry-run"]);
  const { stdout } = await project.ralph(["run", "--dry-run", "-c", "files.prd_dialect=checklist"]);

  expect([dialect, prompt.match(/^- specs.*/gm)]).toEqual([
    "spec-kit",
    ["- specs/001-notes/plan.md", "- specs/001-notes/spec.md"],
  ]);
  expect(stdout).toContain("specs/001-notes/tasks.md, read as checklist");
});

test.for([
  [".beads/issues.jsonl", '{"id":"a-1","title":"A","issue_type":"task"}\n', /only an export/],
  ["plan.toml", '[[task]]\ntitle = "A"\n', /no format that Ralph knows/],
  ["plan.json", '{"features": [{"name": "A"}]}\n', /no "stories"/],
  ["plan.md", "| Task | Status |\n|---|---|\n| A | open |\n", /rows of a table/],
])("%s is refused with the reason, and never written to", async ([file, text, reason]) => {
  const project = createLoop({ tasks: null, files: { [file]: text } });

  for (const command of [["status"], ["run"], ["task", "add", "B"], ["plan", "more"]]) {
    const { code, stderr } = await project.ralph([...command, "--prd-file", file]);
    expect([code > 0, stderr], command.join(" ")).toEqual([true, expect.stringMatching(reason)]);
  }
  expect(project.read(file)).toBe(text);
});

describe("init", () => {
  test.for(Object.keys(TICKS))("adopts a plan of %s", async (dialect) => {
    const { path, files } = PLANS[dialect](["A"]);
    const project = createProject(files);

    expect(await project.json(["init"])).toMatchObject({ task_list: path, progress: { done: 0, total: 1 } });
    expect([project.exists(".ralph/PRD.md"), (await project.json(["status"])).task_list]).toEqual([false, path]);
  });

  test("names several plans, and Beads, and then takes the one chosen", async () => {
    const [kiro, backlog] = [PLANS.kiro(["A"]), PLANS.backlog(["A"])];
    const project = createProject({ ...kiro.files, ...backlog.files, ".beads/issues.jsonl": "{}\n" });

    const { stderr } = await project.ralph(["init"]);
    await project.ralph(["init", "--prd-file", backlog.path]);

    expect(stderr).toMatch(/only an export.*\.kiro\/specs\/notes\/tasks.md, backlog\/tasks/s);
    expect((await project.json(["status"])).task_list).toBe(backlog.path);
  });
});

test("a run that leaves only deferred tasks suggests the report, and no further run", async () => {
  const project = createLoop({ tasks: "- [ ] A\n- [ ]* B\n" });

  expect((await project.ralph(["run"])).stdout).toContain("Next: ralph report");
});
