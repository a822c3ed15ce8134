import { expect, test } from "vitest";
import { event, loopState, vmState } from "../../../test/page/protocol-values.ts";
import { Filter } from "./filter.ts";

const tool = (toolName, fields) => ({
  type: "tool_paired",
  toolName,
  input: {},
  resultContent: "",
  resultSummary: "",
  ...fields,
});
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
  ["All", "VM", [1, 2, 3, 4]],
  ["Messages", "failing", [3]],
])("%s with the search %j", (category, search, expected) => {
  expect(new Filter(category, search).rowsAmong(view.rows, view.loops, null).map((row) => row.seq)).toEqual(expected);
});

test("a feed can be narrowed to one loop", () => {
  expect(new Filter("All", "").rowsAmong(view.rows, view.loops, "blog").map((row) => row.id)).toEqual(["e3"]);
});

test("a search finds a VM by its cards too", () => {
  const found = ["atl", "refunds shop", "refunds blog", "failing"].map((search) =>
    new Filter("All", search).namesVm(view),
  );
  expect(found).toEqual([true, true, false, false]);
});
