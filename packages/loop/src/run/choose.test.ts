import { expect, test } from "vitest";
import { createProject, newAttempt, SOURCE, workOn } from "../../test/stand-ins.ts";
import { emptyLane } from "../journal/lane.ts";
import { chooseTask } from "./choose.ts";

/** `lanesOf` gets `lane(id, title, fields)`. Lanes named "busy" have one of the run's own workers in them. */
function choose(list, lanesOf = () => [], { own = null, taskId } = {}) {
  const { ledger, entry } = createProject({ list });
  const lane = (id, title, fields) => ({
    ...emptyLane(id, "/", SOURCE),
    holds: entry(title)?.record.key ?? null,
    worktree: { passed: [], queue: null },
    ...fields,
  });
  const lanes = lanesOf(lane, entry);
  const chooser = { source: SOURCE, taskId, busyLanes: new Set(["busy"]) };
  const choice = chooseTask(chooser, ledger.read().entries, lanes, lanes.find(({ id }) => id === own) ?? null);
  return choice.kind === "task" ? [choice.entry.task.title, choice.begunIn?.id].join(" ").trim() : choice.kind;
}

const TWO = "- [ ] A\n- [ ] B\n";
const B_NEEDS_A = "- [ ] A\n- [ ] B\n  - Depends on: 1\n";
const waitingWith = (entry, status) => ({ worktree: { passed: [{ key: entry.record.key }], queue: { status } } });

test("a task that another worker holds is passed over, and what depends on it is waited for", () => {
  expect(choose(TWO, (lane) => [lane("busy", "A")])).toBe("B");
  expect(choose(B_NEEDS_A, (lane) => [lane("busy", "A")])).toBe("wait");
});

test("work that was begun comes first, wherever it was left", () => {
  expect(choose(TWO, (lane) => [lane("left", "B")])).toBe("B left");
  expect(choose(TWO, (lane) => [lane("left", "A"), lane("mine", "B")], { own: "mine" })).toBe("B mine");
});

test("a task whose merge needs review is not begun again, and is not waited for", () => {
  expect(choose(B_NEEDS_A, (lane, entry) => [lane("left", null, waitingWith(entry("A"), "needs_review"))])).toBe(
    "none",
  );
});

test("a loop builds on its own unmerged task", () => {
  const lanes = (lane, entry) => [lane("mine", null, waitingWith(entry("A"), "manual"))];

  expect(choose(B_NEEDS_A, lanes, { own: "mine" })).toBe("B");
});

test("a task that is done counts only once its lane has let go", () => {
  const committing = (entry) => ({ state: { phase: "committing", work: workOn(entry), attempt: newAttempt() } });
  const list = B_NEEDS_A.replace("[ ] A", "[x] A");

  expect(choose(list, (lane, entry) => [lane("busy", "A", committing(entry("A")))])).toBe("wait");
});

test("tasks of one group do not run together", () => {
  const list = "- [ ] A\n  - Group: db\n- [ ] B\n  - Group: db\n- [ ] C\n";

  expect(choose(list, (lane) => [lane("busy", "A")])).toBe("C");
});

test("a task that was asked for is the only one", () => {
  expect(choose(TWO, () => [], { taskId: "2" })).toBe("B");
  expect(choose(B_NEEDS_A, () => [], { taskId: "2" })).toBe("none");
});
