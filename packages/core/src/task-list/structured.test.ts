import { describe, expect, test } from "vitest";
import { addTask, removeTask, setDependencies, setTaskStatus } from "./edit.ts";
import { noTasksError } from "./no-tasks.ts";
import { parseTaskList } from "./parse.ts";

const json = (text: string) => parseTaskList("prd.json", text);
const yaml = (text: string) => parseTaskList("tasks.yaml", text);

const USER_STORIES = `{
    "branchName": "ralph/shop",
    "userStories": [
        {
            "id": "US-009",
            "title": "Cart",
            "acceptanceCriteria": ["Totals add up", "Verify: npm test", "Verify in the browser"],
            "priority": 2,
            "passes": false
        }
    ]
}
`;

const TASKS = `# The plan
version: 1
metadata: {branch: shop}
tasks:
  # First
  - id: 1.10
    title: Cart   # keep it small
    group: default
    Completed: No
    description: |
      Two
      lines

  - id: 2
    title: Pay
    group: ui
    acceptance:
      - Cards work
      - Verify: make test
      - Note: no cash
    depends_on:
      - 1.10
notes: end
`;

test("reads userStories", () => {
  expect(json(USER_STORIES)).toMatchObject({
    branch: "ralph/shop",
    tasks: [
      {
        id: "US-009",
        line: 4,
        criteria: ["Totals add up", "Verify in the browser"],
        verify: ["npm test"],
        priority: 2,
      },
    ],
  });
});

test("reads tasks.yaml, whose criteria with a colon are maps", () => {
  expect(yaml(`\ufeff${TASKS.replaceAll("\n", "\r\n")}`)).toMatchObject({
    branch: "shop",
    tasks: [
      { id: "1.10", line: 6, group: null, status: "open", description: "Two\nlines" },
      { id: "2", group: "ui", criteria: ["Cards work", "Note: no cash"], verify: ["make test"], dependsOn: ["1.10"] },
    ],
  });
});

test.for([
  [{ passes: true }, "done"],
  [{ Passes: "TRUE" }, "done"],
  [{ status: "Done" }, "done"],
  [{ passes: false, status: "done" }, "open"],
  [{ status: "in_progress" }, "open"],
  [{ status: "stuck" }, "blocked"],
  [{ passes: false, blocked: true }, "blocked"],
  [{ passes: true, blocked: true }, "done"],
] as const)("%j is %s, and can become anything else", ([fields, status]) => {
  const list = json(JSON.stringify({ stories: [{ story_id: 4, title: "A", ...fields }] }));
  expect(list.tasks).toMatchObject([{ id: "4", status }]);
  for (const next of ["open", "done", "blocked"] as const) {
    expect(setTaskStatus(list, "4", next).tasks[0]?.status).toBe(next);
  }
});

test.for([
  ["prd.json", '{"stories": [\n{"id": 1 "title": "A"}]}', "prd.json:2: not valid JSON"],
  [
    "prd.json",
    '{"stories": [{"id": 1, "title": "A"},\n{"id": "1", "title": "B"}]}',
    'prd.json:2: the id "1" is already used on line 1',
  ],
  ["prd.json", '{"stories": [\n{"id": 1}]}', "prd.json:2: this task has no title"],
  ["prd.json", '{\n"stories": {"id": 1}}', "prd.json:2: the tasks are not a list"],
  ["prd.json", '[{"title": "A",\n"passes": "soon"}]', 'prd.json:2: "passes" must be true or false'],
  ["prd.json", "[".repeat(100_000), "prd.json:1: values are nested more than 64 deep"],
  ["prd.json", "```json\n[]\n```", "prd.json:1: not valid JSON (it holds a Markdown code fence)"],
  ["prd.json", '[{\n"title": “A”}]', "prd.json:2: not valid JSON (the line holds curly quotes"],
  ["tasks.yaml", "a: 1\rb: 2\r", "tasks.yaml:1: not valid YAML (its lines end in CR alone"],
  ["tasks.yaml", "tasks:\n\t- id: 1", "tasks.yaml:2: not valid YAML (Tabs are not allowed"],
  ["tasks.yaml", "tasks:\n- title: A\n  title: B", 'tasks.yaml:3: not valid YAML (the key "title" is there twice)'],
  ["tasks.yaml", "tasks:\n- {id: a, title: A, depends_on: [b]}", 'tasks.yaml:2: "A" depends on "b"'],
] as const)("%s: error %#", ([file, text, message]) => {
  expect(() => parseTaskList(file, text)).toThrow(
    expect.objectContaining({
      message: expect.stringContaining(message),
      hint: expect.stringContaining("A valid list"),
    }),
  );
});

test.for(["PRD.md", "prd.json", "tasks.yaml"])("the example for an empty %s is valid", (file) => {
  const example = noTasksError(parseTaskList(file, "")).hint.split("A valid list:")[1] ?? "";
  expect(parseTaskList(file, example).tasks).toMatchObject([{ verify: ["npm test"] }, { dependsOn: ["1"] }]);
});

test("a file with other keys says which it lacks", () => {
  expect(noTasksError(json('{"features": []}')).message).toContain('no "stories", "userStories" or "tasks" key');
});

describe("edits", () => {
  test("a tick keeps the mark's spelling, or adds one", () => {
    expect(setTaskStatus(yaml(TASKS), "1.10", "done").text).toBe(TASKS.replace("No\n", "Yes\n"));
    expect(setTaskStatus(yaml(TASKS), "2", "done").text).toBe(TASKS.replace("notes", "    Completed: true\nnotes"));
    expect(setTaskStatus(yaml("- title: A\n  done: # not yet\n"), "1", "done").text).toBe(
      "- title: A\n  done: true # not yet\n",
    );
  });

  test("a list that goes by status gets its own words back", () => {
    const list = yaml("- {id: a, title: A, status: todo}\n- {id: b, title: B, status: 'todo'}\n");
    const done = setTaskStatus(list, "b", "done");
    expect(done.text).toContain("status: 'done'");
    expect(setTaskStatus(done, "b", "open").text).toBe(list.text);
  });

  test.for([json(USER_STORIES), yaml(TASKS)])("a block keeps its reason, and leaves no trace in $file", (list) => {
    const id = list.tasks[0]?.id ?? "";
    const reason = 'Gate failed: "npm test"\n# 3 errors';
    const blocked = setTaskStatus(list, id, "blocked", reason);
    expect(blocked.tasks[0]).toMatchObject({ status: "blocked", blockedReason: reason });
    expect(setTaskStatus(blocked, id, "open").text).toBe(list.text);
  });

  test("a new story follows the list's ids, keys and indentation", () => {
    const { list, id } = addTask(json(USER_STORIES), { title: "Pay", criteria: ["Cards work"] });
    expect(id).toBe("US-010");
    expect(list.text).toBe(
      `${JSON.stringify(JSON.parse(list.text), null, 4).replace(/\[\s+("Totals.*)\s+(.*)\s+(.*)\s+\]/, "[$1 $2 $3]")}\n`,
    );
    expect(JSON.parse(list.text).userStories[1]).toEqual({
      id,
      title: "Pay",
      acceptanceCriteria: ["Cards work"],
      passes: false,
    });
    expect(removeTask(list, id).text).toBe(USER_STORIES);
  });

  test.for([
    ["prd.json", ""],
    ["prd.json", "{}"],
    ["prd.json", "[]"],
    ["prd.json", '{\n  "stories": [\n  ]\n}'],
    ["prd.json", '{"stories": null}'],
    ["tasks.yaml", "# Nothing yet"],
    ["tasks.yaml", "version: 1"],
    ["tasks.yaml", "tasks:\nnotes: x\n"],
    ["tasks.yaml", "tasks: [] # later\n"],
    ["tasks.yaml", "{tasks: []}"],
  ] as const)("the first task of %s %j", ([file, text]) => {
    const { list } = addTask(parseTaskList(file, text), { title: "A: b", verify: ["true"] });
    expect(list.tasks).toMatchObject([{ id: "1", title: "A: b", verify: ["true"], status: "open" }]);
    expect(removeTask(list, "1").tasks).toEqual([]);
  });

  test("removing keeps the comments around a task", () => {
    const text = '[\n  // One, two\n  {"id": 1, "title": "A"}, // first\n  {"id": 2, "title": "B"} // second\n]';
    for (const id of ["1", "2"]) expect(removeTask(json(text), id).text.match(/\/\//g)).toHaveLength(3);
    expect(removeTask(yaml(TASKS), "2").text).toBe(TASKS.replace(/ {2}- id: 2.*(?=notes)/s, ""));
  });

  test("dependencies replace a block list, and those among the criteria", () => {
    expect(setDependencies(yaml(TASKS), "2", []).text).toBe(TASKS.replace(":\n      - 1.10", ": []"));
    const list = json('[{"id": 1, "title": "A"}, {"id": 2, "title": "B", "acceptance": ["Depends on: 1", "Fast"]}]');
    expect(setDependencies(list, "2", []).text).toContain('"acceptance": ["Fast"]}');
  });

  test("an edit that would reach another task is refused", () => {
    const shared = yaml("- &a {id: 1, title: A, done: false}\n- {<<: *a, id: 2}\n");
    expect(setTaskStatus(shared, "2", "done").tasks).toMatchObject([
      { status: "open" },
      { title: "A", status: "done" },
    ]);
    expect(() => setTaskStatus(shared, "1", "done")).toThrow("without changing other tasks");
    expect(() => removeTask(yaml("- title: A\n- title: B\n"), "1")).toThrow("without changing other tasks");
  });
});
