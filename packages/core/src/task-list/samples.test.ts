import { readFileSync } from "node:fs";
import { join } from "node:path";
import { requireSamples } from "@ralph/testkit/requirements";
import { expect, test } from "vitest";
import { addTask, removeTask, setTaskStatus } from "./edit.ts";
import { readTaskList } from "./locate.ts";
import { noTasksError } from "./no-tasks.ts";
import { progressOf, readyTasks } from "./select.ts";

const expectedIn = (folder: string) => JSON.parse(readFileSync(join(folder, "expected.json"), "utf8")).files;

test("real task lists read as expected", (context) => {
  const folder = requireSamples(context, "task-lists");
  const files = Object.entries<Record<string, object>>(expectedIn(folder));
  expect(files.length).toBeGreaterThan(0);
  for (const [file, expected] of files) {
    const { tasks } = readTaskList(folder, file);
    const open = tasks.filter((task) => task.status === "open");
    const figures = { ...progressOf(tasks), open: open.length, firstOpen: open[0]?.title ?? null };
    expect(figures, file).toEqual(expected.tasksSectionOnly ?? expected);
    expect(tasks.flatMap((task) => task.verify)).toEqual([]);
  }
});

test("real task lists keep their bytes through edits", (context) => {
  const folder = requireSamples(context, "task-lists");
  for (const file of Object.keys(expectedIn(folder))) {
    const list = readTaskList(folder, file);
    for (const { id, status } of list.tasks) {
      const changed = setTaskStatus(list, id, status === "done" ? "open" : "done");
      expect(setTaskStatus(changed, id, status).text, `${file} ${id}`).toBe(list.text);
    }
    const added = addTask(list, { title: "One more", verify: ["true"] });
    expect(removeTask(added.list, added.id).tasks).toEqual(list.tasks);
  }
});

test("a real list marked with emoji is explained", (context) => {
  const list = readTaskList(requireSamples(context, "task-lists"), "ralph-cli.PRD.md");
  expect(noTasksError(list).message).toMatch(/^ralph-cli.PRD.md:17: no tasks found. Emoji marks/);
});

test("a list left by ralph-gold continues where it stopped", (context) => {
  const { tasks } = readTaskList(requireSamples(context, "gold-run"), "dot-ralph/PRD.md");
  expect(progressOf(tasks)).toEqual({ done: 3, total: 5, blocked: 1 });
  expect(readyTasks(tasks)).toMatchObject([{ id: "4", title: "List notes by date", criteria: ["Newest first"] }]);
});
