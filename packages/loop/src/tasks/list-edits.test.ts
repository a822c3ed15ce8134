import { parseTaskList } from "@ralph/core/task-list/parse";
import { expect, test } from "vitest";
import { judgeListEdits } from "./list-edits.ts";

const LIST = "- [ ] Cart\n  - Verify: `make cart`\n- [ ] Login\n  - Depends on: 1\n";

/** The agent works on Cart, and leaves the list as `text`. */
function judge(text) {
  const good = parseTaskList("TODO.md", LIST);
  return judgeListEdits(good, text, good.tasks[0]);
}

test("a tick is only a claim, on the agent's task or any other", () => {
  const verdict = judge(LIST.replaceAll("[ ]", "[x]"));

  expect(verdict).toMatchObject({ ownMark: "done", ticked: [{ title: "Login" }], list: { text: LIST } });
});

test("a task that is put in front is kept, and dependencies follow their tasks", () => {
  const { list, kept } = judge(`- [ ] Schema\n${LIST}`);

  expect(list.tasks.map(({ dependsOn }) => dependsOn)).toEqual([[], [], ["2"]]);
  expect(kept).toEqual(['added "Schema"']);
});

test.for([
  [null, "the file was deleted"],
  ["", "no task was left in it"],
  ["- [x] Cart\n  - Verify: `make cart`\n", 'open tasks were removed ("Login")'],
  [LIST.replace("make cart", "true"), 'Verify lines were changed ("Cart")'],
  [LIST.replace("Depends on: 1", "Verify: `true`"), 'Verify lines were changed ("Login")'],
])("an edit that would weaken the list is undone: %#", ([text, why]) => {
  expect(judge(text)).toMatchObject({ undone: [why], list: { text: LIST } });
});

test("the parts of a split task may keep its model, and get no other", () => {
  const good = parseTaskList("TODO.md", "- [ ] Cart\n  - Model: small\n");
  const split = (model) => judgeListEdits(good, `- [ ] Items\n- [ ] Total\n  - Model: ${model}\n`, good.tasks[0]);

  expect(split("small")).toMatchObject({ undone: [], list: { tasks: [{ title: "Items" }, { model: "small" }] } });
  expect(split("big").list.text).not.toContain("big");
});
