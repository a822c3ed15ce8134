import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { RalphError } from "../src/errors.ts";
import { addTask, removeTask, setDependencies, setTaskStatus } from "../src/task-list/edit.ts";
import { noTasksError } from "../src/task-list/no-tasks.ts";
import { parseTaskList } from "../src/task-list/parse.ts";
import type { TaskList } from "../src/task-list/task.ts";

const SEED = Number(process.env.FUZZ_SEED ?? 20_260_120);
const runs = (numRuns: number) => ({ seed: SEED, numRuns: numRuns * Number(process.env.FUZZ_SCALE ?? 1) });

const AWKWARD = [
  "a",
  "Z",
  "é",
  "合",
  "🛒",
  " ",
  ":",
  "#",
  "- ",
  "[x]",
  "`",
  '"',
  "'",
  "\\",
  "<!--",
  "```",
  ",",
  "{",
  "*",
  "$&",
];
const fragment = fc.array(fc.constantFrom(...AWKWARD), { maxLength: 6 }).map((parts) => parts.join(""));
const words = fragment.map((middle) => `w${middle}w`);

const plans = fc.array(
  fc.record({
    title: words,
    done: fc.boolean(),
    criteria: fc.array(words, { maxLength: 2 }),
    after: fc.option(fc.nat()),
  }),
  { minLength: 1, maxLength: 6 },
);

const lists = fc
  .record({
    plan: plans,
    style: fc.constantFrom("markdown", "json", "yaml", "flow"),
    indent: fc.constantFrom(0, 2, 4),
    bullet: fc.constantFrom("-", "*", "1."),
    eol: fc.constantFrom("\n", "\r\n"),
    bom: fc.constantFrom("", "\ufeff"),
    lastEol: fc.boolean(),
  })
  .map(({ plan, style, indent, bullet, eol, bom, lastEol }) => {
    const stories = plan.map(({ title, done, criteria, after }, index) => ({
      id: index + 1,
      title,
      passes: done,
      acceptance: criteria,
      depends_on: after !== null && index > 0 ? [(after % index) + 1] : [],
    }));
    const markdown = stories.flatMap(({ title, passes, acceptance, depends_on }) => [
      `${bullet} [${passes ? "x" : " "}] ${title}`,
      ...[...acceptance, ...depends_on.map((id) => `Depends on: ${id}`)].map((line) => `    - ${line}`),
    ]);
    const [file, text] = {
      markdown: ["PRD.md", `# Plan\n\n## Tasks\n${markdown.join("\n")}${indent ? "\n\n## Notes\n- [ ] No" : ""}`],
      json: ["prd.json", JSON.stringify({ stories, notes: "x" }, null, indent)],
      yaml: ["tasks.yaml", `# Plan\n${stringify({ tasks: stories }, { indent: indent || 2, indentSeq: indent > 0 })}`],
      flow: ["tasks.yaml", stringify({ tasks: stories }, { collectionStyle: "flow" })],
    }[style] as [string, string];
    const list = parseTaskList(file, bom + (text.trimEnd() + (lastEol ? "\n" : "")).replaceAll("\n", eol));
    expect(list.tasks.map((task) => task.title)).toEqual(plan.map((task) => task.title));
    return list;
  });

const meaning = ({ tasks }: TaskList) => tasks.map(({ line, ...task }) => task);
const pick = (list: TaskList, choice: number) => list.tasks[choice % list.tasks.length] as TaskList["tasks"][number];
const hasMixedLineEnds = (text: string) => text.includes("\r\n") && /(?<!\r)\n|\r(?!\n)/.test(text);

test("a tick changes one mark, and can be taken back", () => {
  fc.assert(
    fc.property(lists, fc.nat(), (list, choice) => {
      const { id, status } = pick(list, choice);
      const flipped = setTaskStatus(list, id, status === "done" ? "open" : "done");
      const [before, after] = [list, flipped].map(({ text }) => text.split(/(true|false|\[[ x]\] w)/));
      expect(after?.filter((piece, index) => piece !== before?.[index])).toHaveLength(1);
      expect(setTaskStatus(flipped, id, status).text).toBe(list.text);
      expect(setTaskStatus(setTaskStatus(list, id, "blocked", "why"), id, status).text).toBe(list.text);
    }),
    runs(200),
  );
});

test("an added task reads back as given, and changes no other", () => {
  const newTasks = fc.record({
    title: fragment.map((start) => `${start}w`.trim()),
    description: words,
    criteria: fc.array(words, { maxLength: 2 }),
    verify: fc.array(
      fc.oneof(
        words,
        fc.tuple(words, fragment, words).map((lines) => lines.map((line) => line.trim()).join("\n")),
      ),
      { maxLength: 2 },
    ),
    dependsOn: fc.constantFrom([], ["1"]),
    priority: fc.option(fc.integer({ min: 0, max: 20_000 })),
    group: fc.option(words),
  });
  fc.assert(
    fc.property(lists, newTasks, (list, task) => {
      const added = addTask(list, task);
      expect(meaning(added.list)).toEqual([
        ...meaning(list),
        expect.objectContaining({ ...task, id: added.id, status: "open" }),
      ]);
      expect(hasMixedLineEnds(added.list.text)).toBe(false);
      expect(removeTask(added.list, added.id).text.replace(/\r?\n<!-- removed task.*-->/, "")).toBe(list.text);
    }),
    runs(200),
  );
});

test("removing a task changes no other, or is refused for one that waits", () => {
  fc.assert(
    fc.property(lists, fc.nat(), (list, choice) => {
      const { id } = pick(list, choice);
      if (list.tasks.some((task) => task.status === "open" && task.dependsOn.includes(id))) {
        expect(() => removeTask(list, id)).toThrow("it is a dependency");
        return;
      }
      const rest = removeTask(list, id);
      expect(meaning(rest)).toEqual(meaning(list).filter((task) => task.id !== id));
      expect(hasMixedLineEnds(rest.text)).toBe(false);
    }),
    runs(200),
  );
});

test("new dependencies change nothing else", () => {
  fc.assert(
    fc.property(lists, fc.nat(), fc.nat(), (list, choice, amount) => {
      const { id } = pick(list, choice);
      const dependsOn = list.tasks.slice(0, amount % Number(id)).map((task) => task.id);
      const expected = meaning(list).map((task) => (task.id === id ? { ...task, dependsOn } : task));
      expect(meaning(setDependencies(list, id, dependsOn))).toEqual(expected);
    }),
    runs(200),
  );
});

describe("damaged and hostile files", () => {
  const PIECES = [
    ...AWKWARD,
    "\n",
    "\r",
    "\t",
    "  ",
    "- [ ] ",
    "## Tasks",
    "~~~",
    "-->",
    "Verify:",
    "Depends on: ",
    "1",
    "[",
    "]",
    "}",
    "&a ",
    "*a",
    "<<: ",
    "? ",
    "|",
    "---",
    "null",
    "tasks:",
    "!!set ",
    "!!omap ",
    "//",
  ];

  function onlyRalphErrors(action: () => unknown): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof RalphError)) throw error;
    }
  }

  test("give a list or a RalphError, and so do edits of them", () => {
    const damage = fc.record({
      at: fc.nat(),
      cut: fc.nat(8),
      put: fc.array(fc.constantFrom(...PIECES), { maxLength: 3 }),
    });
    fc.assert(
      fc.property(lists, fc.array(damage, { minLength: 1, maxLength: 3 }), ({ file, text: whole }, damages) => {
        const text = damages.reduce((sofar, { at, cut, put }) => {
          const start = at % (sofar.length + 1);
          return sofar.slice(0, start) + put.join("") + sofar.slice(start + cut);
        }, whole);
        onlyRalphErrors(() => {
          const list = parseTaskList(file, text);
          const id = list.tasks[0]?.id ?? "";
          expect(noTasksError(list).message).toContain(file);
          onlyRalphErrors(() => setTaskStatus(list, id, "blocked", "why"));
          onlyRalphErrors(() => setTaskStatus(list, id, "done"));
          onlyRalphErrors(() => addTask(list, { title: "New" }));
          onlyRalphErrors(() => setDependencies(list, id, []));
          onlyRalphErrors(() => removeTask(list, id));
        });
      }),
      runs(1000),
    );
  });

  // A pattern that backtracks would need minutes for each of these, and hit the test's time limit.
  test.for([
    "",
    "- ",
    "- [",
    "## ",
    "Branch: ",
    "- [ ] A\n  - Verify: ",
    "- [ ] A\n  - Verify: `a b` ",
    "- [ ] A\n  - Depends on: ",
    "- [ ] A\n  - Depends on 1",
    "- [ ] A\n  - Priority: ",
    "```\n",
  ])("long runs after %j are read in one pass", (start) => {
    for (const run of [" ", "\t", "`", "` ", "`a`,", "1", "1 ", "1,", "a", "a-", "*", "#", "\n", "(", ".", " is"]) {
      const text = `${start}${run.repeat(300_000 / run.length)}!`;
      expect(() => onlyRalphErrors(() => noTasksError(parseTaskList("PRD.md", text)))).not.toThrow();
    }
  });

  test("input past a limit is refused", () => {
    expect(() => parseTaskList("PRD.md", "x".repeat(2_000_001))).toThrow("larger than 2 MB");
    expect(() => parseTaskList("PRD.md", "- [ ] A\n".repeat(10_001))).toThrow(
      "PRD.md:10001: a list may hold 10000 tasks",
    );
    expect(() => parseTaskList("PRD.md", `- [ ] ${"x".repeat(10_001)}`)).toThrow("a title may hold");
    expect(() => parseTaskList("tasks.yaml", `${"[".repeat(20_000)}${"]".repeat(20_000)}`)).toThrow("nested more than");
    const merges = Array.from({ length: 999 }, (_, n) => `m${n + 1}: &m${n + 1} {<<: *m${n}}`).join("\n");
    const keys = Array.from({ length: 5000 }, (_, n) => `k${n}: 1`).join(",");
    expect(() => parseTaskList("tasks.yaml", `m0: &m0 {${keys}}\n${merges}`)).toThrow("stand for more than 10 MB");
  });

  test("a task that thousands of finished ones depended on is removed in one pass", () => {
    const list = parseTaskList("PRD.md", `- [x] A\n${"- [x] B\n  - Depends on: 1\n".repeat(9999)}`);
    expect(removeTask(list, "1").tasks).toHaveLength(9999);
  });
});
