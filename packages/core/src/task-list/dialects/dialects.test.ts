import { PLANS } from "@ralph/testkit/plans";
import { describe, expect, test } from "vitest";
import { addTask, removeTask, setTaskStatus, updateTask } from "../edit.ts";
import { joinFiles } from "../folder-text.ts";
import { parseTaskList } from "../parse.ts";
import { notesOn, progressOf, readyTasks } from "../select.ts";
import { DIALECT_NAMES } from "../task.ts";

const ids = (tasks) => tasks.map(({ id }) => id).join(" ");
const statuses = ({ tasks }) => tasks.map(({ status }) => status).join(" ");
const tick = (list, ...which) => which.reduce((sofar, id) => setTaskStatus(sofar, id, "done"), list);

function sample(dialect, save = (text) => text) {
  const { path, files } = PLANS[dialect](["Alpha", "Beta", "Gamma"]);
  const named = Object.entries(files).map(([file, text]) => [file.split("/").at(-1), save(text)]);
  return parseTaskList(path, path in files ? named[0][1] : joinFiles(named));
}

describe.for(DIALECT_NAMES)("%s", (dialect) => {
  test("is recognised, and gives the same tasks", () => {
    const list = sample(dialect);

    expect([list.dialect, statuses(list)]).toEqual([dialect, "open open open"]);
    expect(list.tasks.map(({ title }) => title.split(" ").at(-1))).toEqual(["Alpha", "Beta", "Gamma"]);
  });

  test("a tick reaches one task, leaves no required box open, and keeps a BOM and CRLF", () => {
    const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
    const [plain, saved] = [sample(dialect), sample(dialect, windows)].map((list) => tick(list, list.tasks[1].id));

    expect([statuses(plain), notesOn(plain)]).toEqual(["open done open", []]);
    expect(saved.tasks).toEqual(plain.tasks);
    expect(saved.text.replace(/\r|\ufeff/g, "")).toBe(plain.text);
    expect(saved.text.split("\r\n").length).toBe(sample(dialect, windows).text.split("\r\n").length);
  });

  test("spaces at the ends of lines change nothing", () => {
    const read = (list) => [list.dialect, list.tasks.map(({ id, title, criteria }) => [id, title, criteria])];

    expect(read(sample(dialect, (text) => text.replaceAll("\n", "  \n")))).toEqual(read(sample(dialect)));
  });

  test("a task can be blocked and reopened", () => {
    const list = sample(dialect);
    const blocked = setTaskStatus(list, list.tasks[0].id, "blocked");
    const reopened = setTaskStatus(blocked, list.tasks[0].id, "open");

    expect([statuses(blocked), reopened.tasks.map(({ title }) => title)]).toEqual([
      "blocked open open",
      list.tasks.map(({ title }) => title),
    ]);
    expect(statuses(reopened)).toBe("open open open");
  });

  test.skipIf(dialect === "backlog")("a task can be added, given a check and removed", () => {
    const before = sample(dialect);
    const { list, id } = addTask(before, { title: "Delta" });
    const checked = updateTask(list, id, { verify: ["make test"] });

    expect([checked.dialect, checked.tasks[3]]).toMatchObject([dialect, { status: "open", verify: ["make test"] }]);
    expect(removeTask(checked, id).tasks).toEqual(before.tasks);
  });
});

describe("headings", () => {
  const read = (text) => parseTaskList("plan.md", text);

  test.for(["## Task 1: A", "#### Task 1. A", "### **Task 1: A**", "### task 1 — A", "### 🔧 Task 1 (core): A"])(
    "%s is a task",
    (heading) => {
      expect(read(`# Plan\n\n${heading}\n\nText\n`).tasks).toMatchObject([
        { id: "1", title: "A", description: "Text" },
      ]);
    },
  );

  test("steps, files and code are the task's text, and a fenced heading is no task", () => {
    const body =
      "**Files:**\n- Create: `a.md`\n\n- [ ] Step 1: Write\n\n````md\n### Task 9: No\n````\n\n#### Notes\n\nRun: `npm test`";
    const { tasks } = read(`### Task 1: A\n\n${body}\n\n---\n\n### Task 2: B\n`);

    expect([ids(tasks), tasks[0].description, tasks[0].verify]).toEqual(["1 2", body.replace("[ ] ", ""), []]);
  });

  test("a task is done only with all of its steps", () => {
    const list = read("### Task 1: A\n- [x] One\n- [ ] Two\n### Task 2: B\n- [x] One\n### Task 3: C ✅\n");

    expect(statuses(list)).toBe("open done done");
    expect(tick(list, "1").text).toBe(list.text.replace("[ ]", "[x]"));
  });

  test("with no box, a task is claimed by the promise and gets one mark", () => {
    const list = read("### Task 1: A\n\nText\n\n### Task 2: B\n");
    const done = tick(list, "1");

    expect(list.tasks[0].claim).toBe("by promise");
    expect(done.text).toBe("### Task 1: A\n- [x] Done\n\nText\n\n### Task 2: B\n");
    expect(setTaskStatus(done, "1", "open").text).toBe(list.text);
  });

  test("numbers that start again in each phase give way to positions", () => {
    expect(ids(read("## Phase 1\n### Task 1: A\n## Phase 2\n### Task 1: B\n").tasks)).toBe("1 2");
  });

  test("a checklist that describes its tasks under such headings stays a checklist", () => {
    const text = "## Tasks\n\n- [ ] A\n- [ ] B\n\n## Details\n\n### Task 1: A\n\nText\n";

    expect(read(text).dialect).toBe("checklist");
    expect(parseTaskList("plan.md", text, { dialect: "headings" }).tasks).toHaveLength(1);
  });

  test("open boxes outside the tasks are named", () => {
    expect(notesOn(read("### Task 1: A\n- [ ] One\n## Review\n- [ ] Ask\n"))).toEqual([
      "plan.md also has 1 open box outside its tasks, from line 4.",
    ]);
  });
});

test("spec-kit: a phase waits for the one before it, and only [P] tasks go together", () => {
  const phases = "## Phase 1\n- [ ] T001 A\n- [ ] T002 [P] B\n- [ ] T003 [US1] [P] C\n## Phase 2\n- [ ] T004 [P] D\n";
  let list = parseTaskList("specs/001-a/tasks.md", `${phases}- [ ] T005 E\n## Validation\n- [ ] Tests come first\n`);
  const rounds = [];
  for (let ready = readyTasks(list.tasks); ready.length > 0; ready = readyTasks(list.tasks)) {
    rounds.push(ids(ready));
    list = tick(list, ...ready.map(({ id }) => id));
  }

  expect(rounds).toEqual(["1", "2 3", "4", "5"]);
  expect(list.text).toContain("- [X] T001 A");
  expect(addTask(list, { title: "F" }).list.tasks.at(-1).title).toBe("T006 F");
});

test("Kiro: [-] is under way, and a star marks what is optional", () => {
  const text = "- [-] 1. A\n  - [ ] 1.1 Need\n  - [ ]* 1.2 May\n- [ ]* 2. B\n- [ ]\\* 3. C\n- [x]* 4. D\n";
  const list = parseTaskList(".kiro/specs/a/tasks.md", text);

  expect([statuses(list), list.tasks[0].criteria]).toEqual(["open deferred deferred done", ["1.1 Need"]]);
  expect(tick(list, "1").text).toBe(text.replace("[-]", "[x]").replace("[ ] 1.1", "[x] 1.1"));
});

test("a ticked parent with an open sub-task is named", () => {
  const list = parseTaskList("TODO.md", "- [x] A\n  - [x] One\n- [x] B\n  - [ ] Two\n");

  expect(notesOn(list)).toEqual([expect.stringContaining("open sub-tasks: task 2 (TODO.md:3)")]);
});

describe("Task Master", () => {
  const read = (value, reading?) =>
    parseTaskList(".taskmaster/tasks/tasks.json", JSON.stringify(value, null, 2), reading);
  const task = (id, status, more = {}) => ({ id, title: `T${id}`, status, ...more });

  test("every status, in both layouts", () => {
    const words = ["pending", "in-progress", "done", "review", "deferred", "cancelled", "blocked"];
    const tasks = words.map((word, index) => task(index + 1, word));

    for (const layout of [{ tasks }, { master: { tasks } }])
      expect(statuses(read(layout))).toBe("open open done deferred deferred deferred blocked");
  });

  test("details, the test strategy and sub-tasks guide the work", () => {
    const subtasks = [task(1, "pending", { description: "First", details: "Use a map" }), task(2, "cancelled")];
    const fields = { details: "How", testStrategy: "Check", subtasks, dependencies: ["1.2", 2] };
    const list = read({ tasks: [task(1, "done"), task(2, "cancelled"), task(3, "pending", fields)] });

    expect(list.tasks[2]).toMatchObject({
      description: "How\n\nTest strategy: Check\n\nT1: Use a map",
      criteria: ["T1: First"],
      dependsOn: ["1"],
    });
    expect(tick(list, "3").text).toBe(list.text.replaceAll('"pending"', '"done"'));
  });

  test("one tag is read and written, and the others are named", () => {
    const list = read(
      { master: { tasks: [task(1, "pending")] }, next: { tasks: [task(1, "pending")] } },
      { tag: "next" },
    );

    expect(JSON.parse(tick(list, "1").text)).toMatchObject({
      master: { tasks: [{ status: "pending" }] },
      next: { tasks: [{ status: "done" }] },
    });
    expect(notesOn(list)[0]).toContain("the tag master");
  });
});

describe("Backlog.md", () => {
  const file = (id, fields) => [`task-${id} - T.md`, `---\nid: task-${id}\ntitle: 'It''s: ${id}'\n${fields}\n---\n`];

  test("a parent waits for its sub-tasks, and a dependency that was filed away is met", () => {
    const files = [
      file("1", "status: In Progress"),
      file("1.1", "status: To Do\nparent_task_id: task-1\ndependencies:\n  - TASK-2\n  - task-0"),
      file("2", "status: To Do\npriority: high"),
    ];

    expect(parseTaskList("backlog/tasks", joinFiles(files)).tasks).toMatchObject([
      { title: "It's: 1", status: "open", dependsOn: ["task-1.1"] },
      { dependsOn: ["task-2"] },
      { priority: 1 },
    ]);
  });

  test("a tick takes the project's own word for the last column", () => {
    const list = parseTaskList("backlog/tasks", joinFiles([file(1, "status: Shipped"), file(2, "status: To Do")]));

    expect(tick(list, "task-2").text).toBe(list.text.replace("To Do", "Shipped"));
  });

  test("adding is left to Backlog.md", () => {
    expect(() => addTask(sample("backlog"), { title: "D" })).toThrow(/only sets statuses/);
  });
});

describe("a section that is put aside", () => {
  const under = (heading) => parseTaskList("TODO.md", `# Plan\n- [ ] A\n${heading}\n- [ ] B\n- [x] C\n`);

  test.for([
    "## Optional",
    "## Future Enhancements",
    "### Phase 4: Polish (optional)",
    "## OUT OF SCOPE",
    "**Nice to have:**",
    "## 🔮 Future work",
  ])("%s", (heading) => {
    const list = under(heading);

    expect([statuses(list), progressOf(list.tasks)]).toEqual(["open deferred done", { done: 1, total: 3, blocked: 0 }]);
    expect(notesOn(list)[0]).toMatch(/^Left 1 task/);
    expect(addTask(list, { title: "D" }).list.tasks[3]).toMatchObject({ id: "4", status: "open" });
  });

  test.for(["## Optional fields", "## Future dates", "### Tests (OPTIONAL - only if tests requested)"])(
    "%s is not one",
    (heading) => {
      expect(statuses(under(heading))).toBe("open open done");
    },
  );

  test("ends at the next heading of its level", () => {
    const list = parseTaskList("TODO.md", "## Future\n### UI\n- [ ] A\n## Now\n- [ ] B\n");

    expect(statuses(list)).toBe("deferred open");
  });
});
