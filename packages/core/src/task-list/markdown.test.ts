import { describe, expect, test } from "vitest";
import { addTask, removeTask, setDependencies, setTaskStatus } from "./edit.ts";
import { noTasksError } from "./no-tasks.ts";
import { parseTaskList } from "./parse.ts";
import { progressOf, readyTasks, waitingOn } from "./select.ts";

const parse = (text: string) => parseTaskList("PRD.md", text);
const titles = (text: string) => parse(text).tasks.map((task) => task.title);
const withBullet = (bullet: string) => parse(`- [ ] A\n  - ${bullet}\n`).tasks[0];

const CLEAN = `# Shop

Branch: ralph/shop

## Tasks

- [x] Add the model
  Keep it small.
  - An empty cart
    costs nothing
  - [ ] Prices are whole cents
  - Verify: \`npm test\`

### Later

- [ ] Café 合計を表示 🛒
  - Depends on: 1
  - Priority: 2
  - Group: ui
- [-] Checkpoint: try it

## Notes

- [ ] Not a task
`;

const meaning = (text: string) => parse(text).tasks.map(({ line, ...task }) => task);

test("reads every part of a task", () => {
  expect(parse(CLEAN)).toMatchObject({
    format: "markdown",
    branch: "ralph/shop",
    tasks: [
      {
        id: "1",
        line: 7,
        status: "done",
        description: "Keep it small.",
        criteria: ["An empty cart costs nothing", "Prices are whole cents"],
        verify: ["npm test"],
        checkpoint: false,
      },
      {
        id: "2",
        title: "Café 合計を表示 🛒",
        status: "open",
        criteria: [],
        dependsOn: ["1"],
        priority: 2,
        group: "ui",
      },
      { id: "3", status: "blocked", checkpoint: true },
    ],
  });
});

test.for<[string, (text: string) => string]>([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["CR", (text) => text.replaceAll("\n", "\r")],
  ["a BOM", (text) => `\ufeff${text.slice(text.indexOf("## Tasks"))}`],
  ["stars", (text) => text.replace(/^( *)- /gm, "$1* ")],
  ["pluses", (text) => text.replace(/^( *)- /gm, "$1+ ")],
  ["numbers", (text) => text.replace(/^- /gm, "10. ").replace(/^ {2}/gm, "    ")],
  ["tabs", (text) => text.replaceAll("  ", "\t")],
  ["no-break spaces", (text) => text.replaceAll(" ", "\u00a0")],
  ["an indented list", (text) => text.replace(/^(?=[- ])/gm, "    ")],
  ["blank lines", (text) => text.replaceAll("\n", "\n\n")],
  ["trailing spaces", (text) => text.replaceAll("\n", "  \n")],
  ["upper case", (text) => text.replace(/Tasks|\[x\]|Verify|Depends on|Priority|Group/g, (word) => word.toUpperCase())],
  ["bold labels", (text) => text.replace(/(Verify|Group):/g, "**$1:**").replace(/(Depends on|Priority):/g, "**$1**:")],
  ["a decorated heading", (text) => text.replace("## Tasks", "## 📋 Tasks for March")],
  ["underlined headings", (text) => text.replace(/^## (.*)/gm, "$1\n-----")],
])("a list with %s reads like a clean one", ([, change]) => {
  expect(meaning(change(CLEAN))).toEqual(meaning(CLEAN));
});

test("marks", () => {
  const marks = ["[ ]", "[]", "[~]", "[?]", "[x]", "[X]", "[ x]", "[✓]", "[-]", "[!]"];
  const { tasks } = parse(marks.map((mark) => `- ${mark} A`).join("\n"));
  expect(tasks.map((task) => task.status[0]).join("")).toBe("ooooddddbb");
  expect(titles("- [x](https://example.com)\n- [1] A footnote\n- [ ]\n-[ ]Tight")).toEqual(["Tight"]);
});

test("fences and comments never count", () => {
  const hidden = [
    "```md\n- [ ] No\n## Tasks\n```",
    "~~~\n```\n- [ ] No\n~~~",
    "````\n```\n- [ ] No\n````",
    "<!--\n- [ ] No\n-->",
    "<!-- - [ ] No -->",
  ];
  expect(titles(`- [ ] Strip \`<!--\`\n${hidden.join("\n")}\n\`\`\`not a fence\`\`\`\n- [ ] B`)).toEqual([
    "Strip `<!--`",
    "B",
  ]);
});

test("a fence that is never closed may not hide tasks", () => {
  expect(() => parse("- [x] A\n```sh\nnpm test\n- [ ] B\n")).toThrow("PRD.md:2: this code fence is never closed");
  expect(titles("- [x] A\n```sh\nnpm test\n")).toEqual(["A"]);
});

test("a merge conflict is not read as more tasks", () => {
  expect(() => parse("<<<<<<< HEAD\n- [x] A\n=======\n- [ ] A\n>>>>>>> other\n")).toThrow("PRD.md:1: a merge conflict");
});

test("every Tasks section counts, and a heading that only starts alike is not one", () => {
  expect(titles("## Tasks\n- [ ] A\n## Task rules\n- [ ] No\n## Tasks, part 2\n- [ ] B")).toEqual(["A", "B"]);
});

test("boxes below a plain bullet are tasks", () => {
  expect(titles("- Phase 1\n  - [ ] A\n    - [ ] A criterion\n- Phase 2\n  - [ ] B")).toEqual(["A", "B"]);
});

describe("Verify", () => {
  test.for([
    ["Verify: npm test", ["npm test"]],
    ["verify: true", ["true"]],
    ["Verify: make", ["make"]],
    ["Verify: test -f a.txt && grep -q 'is it' a.txt", ["test -f a.txt && grep -q 'is it' a.txt"]],
    ["Verify: grep -q works out.txt", ["grep -q works out.txt"]],
    ["Verify: CI=1 ./check", ["CI=1 ./check"]],
    ["Verify: Rscript tests/all.R", ["Rscript tests/all.R"]],
    ['Verify: test "`cat a`" = 1', ['test "`cat a`" = 1']],
    ["Verify: ``echo `date` ``", ["echo `date`"]],
    ["Verify: run `npm test`.", ["npm test"]],
    ["Verify: `pytest` passes", ["pytest"]],
    ["Verify: `npm test` and `npm run lint` pass", ["npm test", "npm run lint"]],
    ["Verify:\n    - `one 1`\n    - two 2", ["one 1", "two 2"]],
    ["Verify:\n    ```sh\n    if true; then\n      ls\n    fi\n    ```", ["if true; then\n  ls\nfi"]],
  ] as const)("%s is run", ([bullet, verify]) => {
    expect(withBullet(bullet)).toMatchObject({ verify, criteria: [] });
  });

  test.for([
    "Verify implementation",
    "Verify `npm test` passes",
    "Verify: the page loads",
    "Verify: All tests pass.",
    "Verify: login works",
    "Verify: GET /health returns 200",
    "Verify: The page at /cart shows a total (in euros).",
    "Verify: output of `rm -r build` looks right",
    "Verify: `total()` returns 3",
    "Verify: `grep -r TODO src` finds nothing",
    "Verify: 页面正常显示",
  ])("%s is a criterion", (bullet) => {
    expect(withBullet(bullet)).toMatchObject({ verify: [], criteria: [bullet] });
  });

  test("a command with an expectation is both", () => {
    const bullet = "Verify: `node add.js` prints 3";
    expect(withBullet(bullet)).toMatchObject({ verify: ["node add.js"], criteria: [bullet] });
  });
});

describe("dependencies", () => {
  const list = (written: string) => `- [ ] Cart, and total\n- [ ] T7: Pay\n- [ ] Ship\n- [ ] Last\n  - ${written}\n`;

  test.for([
    ["Depends on: 1, 2", "1 2"],
    ["Depends on 1, 3", "1 3"],
    ["depends_on: [1, 2]", "1 2"],
    ["Depends on: tasks #1 and #3.", "1 3"],
    ["Depends on: 1-3", "1 2 3"],
    ["Depends on: 2 (payment)", "2"],
    ["Depends on: Cart, and total", "1"],
    ['Depends on: "ship", T7', "3 2"],
    ["Depends on: none", ""],
  ] as const)("%s", ([written, ids]) => {
    expect(parse(list(written)).tasks[3]?.dependsOn.join(" ")).toBe(ids);
  });

  test("an unknown one shows the place and an example", () => {
    expect(() => parse(list("Depends on: 9"))).toThrow(
      expect.objectContaining({
        message: 'PRD.md:4: "Last" depends on "9", which is not in the list.',
        hint: expect.stringContaining("- [ ] Add the cart model"),
      }),
    );
  });

  test("a title that two tasks have is refused", () => {
    expect(() => parse("- [ ] A\n- [ ] A\n- [ ] B\n  - Depends on: A")).toThrow(/PRD.md:3: "A" names both/);
  });

  test("a cycle is spelt out", () => {
    const text = "- [ ] A\n  - Depends on: 2\n- [ ] B\n  - Depends on: 3\n- [-] C\n  - Depends on: 2\n";
    expect(() => parse(text)).toThrow("PRD.md:3: the dependencies form a cycle: 2 (B) -> 3 (C) -> 2 (B).");
  });

  test("a chain as long as a list may be is walked", () => {
    const chain = Array.from({ length: 9999 }, (_, index) => `- [ ] T\n  - Depends on: ${index + 2}\n`).join("");
    expect(readyTasks(parse(`${chain}- [ ] End`).tasks)).toMatchObject([{ title: "End" }]);
  });
});

test("tasks are taken by priority, then in order, and blocked never satisfies a dependency", () => {
  const { tasks } = parse(
    "- [-] A\n- [ ] B\n  - Depends on: 1, 3\n- [x] C\n- [ ] D\n  - Priority: low\n- [ ] E\n- [ ] F\n  - Priority: P2\n- [ ] G\n  - Priority: high\n  - Depends on: 3\n- [ ] H",
  );
  expect(readyTasks(tasks).map((task) => task.title)).toEqual(["G", "F", "E", "H", "D"]);
  expect(tasks.flatMap((task) => waitingOn(task, tasks))).toMatchObject([{ title: "A" }]);
  expect(progressOf(tasks)).toEqual({ done: 1, total: 8, blocked: 1 });
});

test.for([
  ["", "PRD.md:1: no tasks found. The file is empty."],
  ["# Plan\n\n- ✅ A\n", "PRD.md:3: no tasks found. Emoji marks"],
  ["## Tasks\n\n## Phase 1\n- [ ] A\n", 'PRD.md:4: no tasks found. This checkbox is outside "## Tasks" (line 1)'],
  ["## Tasks\n[ ] A\n", "PRD.md:2: no tasks found. A task's line starts with a bullet"],
  ["## Tasks\n1. A\n", "PRD.md:2: no tasks found. A list item needs a checkbox"],
  ["```\n- [ ] A\n```\n", "PRD.md:1: no tasks found. Checkboxes in a code fence"],
] as const)("no tasks in %j", ([text, message]) => {
  const error = noTasksError(parse(text));
  expect(error.message).toContain(message);
  expect(error.hint).toContain("ralph plan");
});

describe("edits", () => {
  test("a new task copies the list's style, and stays inside the section", () => {
    const list = parse("## Tasks\r\n\r\n9) [x] A\r\n\t* Done\r\n\r\n## Notes");
    const { list: added, id } = addTask(list, { title: "B", criteria: ["Works"], verify: ["make"], dependsOn: ["1"] });
    expect(id).toBe("2");
    expect(added.text).toBe(
      "## Tasks\r\n\r\n9) [x] A\r\n\t* Done\r\n10) [ ] B\r\n\t- Works\r\n\t- Verify: `make`\r\n\t- Depends on: 1\r\n\r\n## Notes",
    );
  });

  test.for([
    ["", "## Tasks\n\n- [ ] A\n"],
    ["# Shop", "# Shop\n\n## Tasks\n\n- [ ] A\n"],
    ["## Tasks\n\n## Notes\n", "## Tasks\n\n- [ ] A\n\n## Notes\n"],
  ] as const)("the first task of %j", ([text, expected]) => {
    expect(addTask(parse(text), { title: "A" }).list.text).toBe(expected);
  });

  test("a removed task keeps its number, also from the next new task", () => {
    const list = removeTask(parse("- [ ] A\n- [ ] B\n  - One\n\n  - Two\n- [ ] C\n  - Depends on: 1\n- [ ] D\n"), "2");
    expect(list.text).toMatch(/^- \[ \] A\n<!-- removed task.*-->\n- \[ \] C\n/);
    expect(list.tasks.map((task) => task.id)).toEqual(["1", "3", "4"]);
    expect(addTask(removeTask(list, "4"), { title: "E" }).id).toBe("5");
  });

  test("a dependency is removed only once nothing waits for it", () => {
    const list = parse("- [x] A\n- [ ] B\n  - Depends on: A\n");
    expect(() => removeTask(list, "1")).toThrow("it is a dependency of 2 (B)");
    expect(removeTask(setTaskStatus(list, "2", "done"), "1").tasks).toMatchObject([{ id: "2", dependsOn: ["1"] }]);
  });

  test("dependencies are rewritten where they stood", () => {
    const list = parse("- [ ] A\n- [ ] B\n- [ ] C\n  * Depends on: A\n  * Fast\n  * Depends on: B\n");
    expect(setDependencies(list, "3", ["2"]).text).toBe("- [ ] A\n- [ ] B\n- [ ] C\n  * Depends on: 2\n  * Fast\n");
    expect(setDependencies(list, "3", []).text).toBe("- [ ] A\n- [ ] B\n- [ ] C\n  * Fast\n");
    expect(() => setDependencies(list, "1", ["3"])).toThrow("cycle");
  });

  test("an unknown id is named", () => {
    expect(() => setTaskStatus(parse("- [ ] A"), "7", "done")).toThrow('PRD.md has no task "7".');
  });
});
