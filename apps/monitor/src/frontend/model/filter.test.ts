import { expect, test } from "vitest";
import { event, loopState, vmState } from "../../../test/page/protocol-values.ts";
import { Filter } from "./filter.ts";

const tool = (toolName, fields) => ({ type: "tool_paired", toolName, input: {}, resultContent: "", ...fields });
const view = {
  vm: vmState({ name: "atlas" }),
  loops: [loopState("shop", { branch: "refunds" }), loopState("blog")],
  rows: [
    event(1, tool("Bash", { command: "npm test", resultContent: "2 Failing (cart.ts)", failed: true })),
    event(2, tool("write_file", { diff: "+const total = 1" })),
    event(3, { type: "thinking", fullText: "The cart is failing", loopId: "blog" }),
    event(4, { tone: "good" }),
  ],
};

test.each([
  ["Problems", "", [1]],
  ["Commands", "", [1]],
  ["Edits", "", [2]],
  ["Messages", "", [3]],
  ["Milestones", "", [4]],
  ["All", "FAILING cart", [1, 3]],
  ["All", '"is failing"', [3]],
  ["All", '"const tot', [2]],
  ["All", "(cart.", [1]],
  ["All", ".*", []],
  ["All", "refunds failing", [1]],
  ["All", "atlas", [1, 2, 3, 4]],
  ["Messages", "failing", [3]],
])("%s with the search %j", (category, search, expected) => {
  expect(new Filter(category, search).rowsOf(view).map((row) => row.seq)).toEqual(expected);
});

test("a feed can be narrowed to one loop, and a gap is never filtered out", () => {
  const rows = [...view.rows, { type: "gap", id: "gap", summary: "" }];
  expect(new Filter("All", "").rowsOf({ ...view, rows }, "blog").map((row) => row.id)).toEqual(["e3", "gap"]);
});

test("a search hides a VM in which it finds nothing; a category alone does not", () => {
  const idle = { ...view, rows: [] };
  expect(new Filter("All", "failing").showsVm(view)).toBe(true);
  expect(new Filter("All", "failing").showsVm(idle)).toBe(false);
  expect(new Filter("All", "refunds").showsVm(idle)).toBe(true);
  expect(new Filter("Problems", "").showsVm(idle)).toBe(true);
});
