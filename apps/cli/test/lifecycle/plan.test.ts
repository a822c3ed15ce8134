import { WITH_INSTALL, withMockModel } from "@ralph/testkit/agent-clis";
import { createLoop, createProject, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const LIST = "## Tasks\n\n- [x] A\n- [-] B\n  - Verify: `true`\n";
const add = (lines: string) => `printf -- '${lines}' >> "$RALPH_TASK_FILE"`;

test("a missing list is started, shown, and ready to run, and the cost is counted", async () => {
  const project = createLoop({
    tasks: null,
    format: "claude",
    files: { "idea.md": "\uFEFFA cart\r\nwith totals\r\n" },
    agent: `if [ $RALPH_ROLE = plan ]; then ${add("- [ ] Cart\\n  - Verify: `test -f Cart.txt`\\n- [ ] Total\\n  - Depends on: 1\\n")}; else finish; fi; result ok 0.25`,
  });

  const { code, stdout, all } = await project.ralph(["plan", "Be", "brief", "--desc-file", "idea.md"]);

  expect(code).toBe(0);
  expect(all).toContain(" is planning.");
  expect(stdout).toMatch(
    /Added 2 tasks to .ralph\/PRD.md · \$0.25[\s\S]*Verify: test -f Cart.txt[\s\S]*will check task 2/,
  );
  expect(project.calls()[0]?.prompt).toContain("## The goal\n\nBe brief\n\nA cart\nwith totals\n");
  expect(JSON.parse(project.read(".ralph/state.json")).spent[".ralph/PRD.md"].cost_usd).toBe(0.25);
  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.built()).toEqual(["Cart", "Total"]);
});

test.each([
  [
    "plan.md",
    "- [ ] Show the cart's total\n  - The checkout page shows it\n  - Verify: `npm test -- checkout`\n  - Depends on: 1",
  ],
  ["plan.json", '"depends_on": [\n        "1"\n      ],\n      "passes": false'],
  ["plan.yaml", "depends_on:\n      - 1\n    completed: false"],
])("for %s, the prompt is PROMPT_plan.md with the specs and that list's syntax", async (file, syntax) => {
  const project = createLoop({
    files: { ".ralph/PROMPT_plan.md": "Plan in haiku.", ".ralph/specs/cart.md": "Carts have totals." },
    agent: `ralph task add Cart --prd-file ${file}`,
  });

  expect(await project.json(["plan", "--prd-file", file])).toMatchObject({
    task_list: file,
    added: [{ title: "Cart" }],
  });

  for (const text of ["Plan in haiku.", "Carts have totals.", syntax])
    expect(project.calls()[0]?.prompt).toContain(text);
});

test("errors go back to the agent, and no mark changes", async () => {
  const project = createLoop({
    tasks: LIST,
    agent: `case $call in
      1) ${add("- [ ] C\\n  - Depends on: 9\\n")};;
      2) printf -- '- [ ] C\\n- [x] A\\n' > "$RALPH_TASK_FILE";;
      3) printf -- '- [ ] A\\n- [x] B\\n  - Verify: \`true\`\\n  - More\\n- [x] C\\n' > "$RALPH_TASK_FILE";; esac`,
  });

  expect(await project.json(["plan", "--desc", "C"])).toMatchObject({ added: [{ id: "3" }], extended: [{ id: "2" }] });

  const [, second, third] = project.calls();
  expect(second?.prompt).toMatch(/What is wrong with your draft[\s\S]*PRD.md:\d+:.*9/);
  expect(third?.prompt).toMatch(/"A", has become task 2[\s\S]*"B", was removed/);
  expect(project.read(".ralph/PRD.md")).toBe("- [x] A\n- [-] B\n  - Verify: `true`\n  - More\n- [ ] C\n");
});

test.each([false, true])("only the list changes (.ralph ignored: %s)", async (ignored) => {
  const project = createLoop({
    files: { "a.txt": "a\n", ".gitignore": ignored ? ".ralph/\n" : "" },
    agent: `${add("- [ ] C\\n")}; echo code > new.js; echo more >> a.txt; rm notes.txt; echo '#' >> .ralph/ralph.toml; git add -A; git commit -qm Code`,
  });
  project.write({ "a.txt": "edited\n", "notes.txt": "mine\n" });
  const kept = () => [
    project.git("rev-parse", "HEAD"),
    ...["a.txt", "notes.txt", ".ralph/ralph.toml"].map(project.read),
  ];
  const before = kept();

  const { code, all } = await project.ralph(["plan", "C"]);

  expect(code).toBe(0);
  expect(all).toContain("which it may not");
  expect(kept()).toEqual(before);
  expect(project.exists("new.js")).toBe(false);
  expect(project.read(".ralph/PRD.md")).toContain("- [ ] A\n- [ ] C\n");
});

test.each([
  ["never fixes its draft", 'echo "- [ ] Other" > "$RALPH_TASK_FILE"', "still not valid after 3 tries", 3],
  ["crashes", `ralph task add C; exit 3`, "The planning agent failed", 1],
  ["adds nothing", "echo All there", "It said: All there", 1],
])("an agent that %s leaves the list as it was", async (_, agent, message, calls) => {
  const project = createLoop({ tasks: LIST, agent });

  expect(await project.ralph(["plan", "C"])).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });

  expect(project.calls()).toHaveLength(calls);
  expect(project.read(".ralph/PRD.md")).toBe(LIST);
});

test("with nothing to plan from no agent is called, and a failed first plan leaves no list", async () => {
  const project = createLoop({ tasks: null, agent: "exit 1" });

  expect((await project.ralph(["plan"])).stderr).toContain("nothing to plan from");
  expect((await project.ralph(["plan", "--desc-file", "typo.md"])).stderr).toContain("There is no file typo.md");
  expect(project.calls()).toEqual([]);
  expect((await project.ralph(["plan", "C"])).code).toBe(1);
  expect(project.exists(".ralph/PRD.md")).toBe(false);
});

async function midPlan() {
  const project = createLoop({ tasks: LIST, agent: `${add("- [x] Half\\n")}; await_release never` });
  const planning = project.start(["plan", "C"]);
  await until(() => project.read(".ralph/PRD.md").includes("Half"));
  return { project, planning };
}

test("Ctrl-C undoes the draft, and keeps a task that the user added meanwhile", async () => {
  const { project, planning } = await midPlan();
  expect((await project.ralph(["plan", "D"])).stderr).toContain("A loop is running");
  await project.ralph(["task", "add", "Mine"]);

  planning.child.kill("SIGINT");

  expect((await planning.finished).code).toBe(130);
  expect(project.read(".ralph/PRD.md")).toBe(`${LIST}- [ ] Mine\n`);
});

test("after a kill, the draft is undone", async () => {
  const { project, planning } = await midPlan();

  planning.child.kill("SIGKILL");
  await planning.finished;

  await until(() => project.read(".ralph/PRD.md") === LIST);
  expect(await project.json(["task", "list"])).toHaveLength(2);
});

test("the draft of a killed plan is never undone once a run has built on the list", async () => {
  const { project, planning } = await midPlan();
  planning.child.kill("SIGKILL");
  await planning.finished;
  await project.ralph(["run"]);
  project.write({ ".ralph/PRD.md": `${LIST}- [ ] Later\n` });

  expect(await project.json(["task", "list"])).toHaveLength(3);
});

test("the real Claude Code plans a task, builds it, judges it and reviews it", WITH_INSTALL, async (context) => {
  const project = createProject({
    ".ralph/ralph.toml":
      '[loop]\nagent = "claude"\n[gates.llm_judge]\nenabled = true\n[gates.review]\nenabled = true\n',
  });
  const list = (mark: string) => `## Tasks\n\n- [${mark}] Greet\n  - Verify: \`grep -q hello hello.txt\`\n`;
  const writeList = (mark: string) => [
    { tools: [{ read: ".ralph/PRD.md" }] },
    { tools: [{ write: ".ralph/PRD.md", content: list(mark) }] },
  ];
  const model = await withMockModel(
    context,
    project,
    [
      ...writeList(" "),
      { text: "Planned." },
      { tools: [{ write: "hello.txt", content: "hello\n" }] },
      ...writeList("x"),
      { text: "Built." },
      { text: "It greets.\nJUDGE_SIGNAL: true" },
      { text: "No defect.\nSHIP" },
    ],
    { agents: ["claude"] },
  );

  const planned = JSON.parse((await model.ralph(["plan", "Greet the world", "--json"])).stdout);
  const run = await model.ralph(["run"]);

  expect(planned).toMatchObject({ added: [{ title: "Greet", verify: ["grep -q hello hello.txt"] }] });
  expect(planned.cost_usd).toBeGreaterThan(0);
  expect(run.code, run.all).toBe(0);
  const asked = (heading: string) => model.requests.find(({ prompt }) => prompt.includes(`# ${heading}\n`))?.prompt;
  expect(asked("Plan")).toContain("Greet the world");
  for (const role of ["Judge", "Review"]) expect(asked(role)).toContain("+hello");
  const [{ receipts }] = (await project.json(["status", "1"])).history;
  expect(receipts.map(({ name }: { name: string }) => name)).toEqual([
    "agent",
    "verify",
    "old-code-verify",
    "judge",
    "review",
  ]);
});
