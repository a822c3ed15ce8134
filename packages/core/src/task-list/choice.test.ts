import { expect, test } from "vitest";
import { updateTask } from "./edit.ts";
import { parseTaskList } from "./parse.ts";
import { notesOn } from "./select.ts";

const LINES = "  - Model: opus\n  - Agent: codex\n";
const BACKLOG = "---\nid: task-1\ntitle: A\nstatus: To Do\n";

const LISTS = [
  ["checklist", "TODO.md", `- [ ] A\n${LINES}`],
  ["checklist", "TODO.md", "\ufeff* [ ] A\r\n\t**MODEL:** `Opus`\r\n\r\n\t+ agent : Codex CLI.\r\n"],
  ["headings", "plan.md", "### Task 1: A\n\n**Model:** opus\n**Agent**: codex\n\n- [ ] Step\n"],
  ["spec-kit", "specs/1/tasks.md", `- [ ] T001 A\n${LINES}`],
  ["kiro", ".kiro/specs/a/tasks.md", `- [ ] 1. A\n${LINES}`],
  ["openspec", "openspec/changes/a/tasks.md", `- [ ] 1.1 A\n${LINES}`],
  ["json", "prd.json", '{"stories": [{"id": 1, "title": "A", "Model": "opus", "agent": "codex"}]}'],
  ["yaml", "tasks.yaml", "tasks:\n  - title: A\n    model: opus\n    acceptance:\n      - Agent: codex\n"],
  [
    "task-master",
    ".taskmaster/tasks/tasks.json",
    '{"master": {"tasks": [{"id": 1, "title": "A", "model": "opus", "agent": "codex"}]}}',
  ],
];

test.each([
  ...LISTS,
  ["backlog", "backlog/tasks/task-1.md", `${BACKLOG}model: opus\nagent: 'codex'\n---\n`],
  [
    "backlog",
    "backlog/tasks/task-1.md",
    `${BACKLOG}---\n\`\`\`\nmodel: gpt-5\n\`\`\`\nModel: opus\r\n- **Agent:** codex\n`,
  ],
])("a task's model and agent are read in %s", (dialect, file, text) => {
  expect(parseTaskList(file, text)).toMatchObject({
    dialect,
    tasks: [{ model: "opus", agent: "codex", criteria: [] }],
  });
});

test.each(LISTS)("they can be changed and taken out in %s", (_, file, text) => {
  const [task] = updateTask(parseTaskList(file, text), "1", { model: "haiku", agent: "" }).tasks;

  expect([task.model, task.agent]).toEqual(["haiku", undefined]);
});

test.each(["gpt-5.1-codex", "anthropic/claude-sonnet-4-5", "sonnet[1m]", "qwen3:32b", "Qwen/Qwen3-Coder", "o3"])(
  "%s is a model",
  (model) => {
    expect(parseTaskList("TODO.md", `- [ ] A\n  - Model: ${model}\n`).tasks[0].model).toBe(model);
  },
);

test.each([
  ...[
    "User has many posts",
    "User",
    "`OrderItem`",
    "Billing::Invoice",
    "app/models/user.rb",
    "OAuth2Token",
    "TBD",
    "none",
  ].map((text) => `Model: ${text}`),
  ...["Model: --dangerously-skip-permissions", "Model: $(id)", "Model: {prompt}", "Model:"],
  ...["Agent: answers tickets", "Agent: SupportBot"],
])("%j stays a criterion", (line) => {
  const [task] = parseTaskList("TODO.md", `- [ ] A\n  - ${line}\n    - email\n`).tasks;

  expect([task.model, task.agent, task.criteria]).toEqual([undefined, undefined, [line, "email"]]);
});

test.each([
  ["Model: GPT-5", { model: "gpt-5" }],
  ["Model: Sonnet[1m]", { model: "sonnet[1m]" }],
  ["Model: MiniMax-M2", { model: "MiniMax-M2" }],
  ["Agent: OpenCode", { agent: "opencode" }],
  ["Agent: FAST", { agent: "fast" }],
])("letter case does not hide %j", (line, choice) => {
  expect(parseTaskList("TODO.md", `- [ ] A\n  - ${line}\n`).tasks).toMatchObject([choice]);
});

test("a value that may have been meant as a name is pointed out, and a sentence is not", () => {
  const tasks = [
    { title: "A", acceptance: ["Model: Claude Opus 4"] },
    { title: "B", acceptance: ["Model: User has many posts", "Agent: none"] },
    { title: "C", model: "User" },
    { title: "D", acceptance: ["Agent: SupportBot"] },
  ];

  expect(notesOn(parseTaskList("prd.json", JSON.stringify({ tasks })))).toEqual([
    expect.stringContaining("line of task 1, 3, 4."),
  ]);
});
