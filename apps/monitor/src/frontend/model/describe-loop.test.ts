import { expect, test } from "vitest";
import { loopState } from "../../../test/page/protocol-values.ts";
import { factsOf, labelsOf, presentOf, recencyOf, subjectOf } from "./describe-loop.ts";

const MINUTE = 60_000;
const doing = { text: "Running npm test", since: 0 };

test.each([
  [{ doing }, "Running npm test"],
  [{ doing, health: "stale" }, "Silent for 9m. Last seen: Running npm test"],
  [{ doing, health: "disconnected" }, "It may still be running. Last seen: Running npm test"],
  [
    { health: "waiting", waiting: { reason: "Usage limit", until: 100 * MINUTE } },
    /^Resumes at \d\d:\d\d, in 1h 30m\. Usage limit$/,
  ],
  [{ health: "waiting", waiting: { reason: "Usage limit", until: MINUTE } }, /^Usage limit$/],
  [{ health: "errored", ended: { reason: "error", message: "No credit" } }, "No credit"],
])("what a loop is doing: %j", (fields, expected) => {
  expect(presentOf(loopState("shop", fields), 10 * MINUTE, false)).toMatch(expected);
});

test("a heartbeat does not hide a step that drags on", () => {
  const loop = loopState("shop", { doing, lastActivity: 12 * MINUTE });
  expect(recencyOf(loop, 12.5 * MINUTE, false)).toBe("for 12m");
  expect(recencyOf({ ...loop, doing: { ...doing, since: 12 * MINUTE } }, 12.5 * MINUTE, false)).toBe("30s ago");
});

test("a log that names no task is described by what it does have", () => {
  const scripted = loopState("shop", {
    currentIteration: 3,
    mode: "plan",
    counts: { toolCalls: 9, commits: 1, errors: 0 },
  });
  expect(subjectOf(scripted)).toBe("Iteration 3, plan mode");
  expect(factsOf(scripted)).toEqual(["9 tool calls", "1 commit"]);
  expect(subjectOf(loopState("night"))).toBe("night.jsonl");
});

test.each([
  ["one loop needs none", [loopState("shop")], undefined],
  ["projects", [loopState("shop"), loopState("blog")], ["shop", "blog"]],
  [
    "worktrees of one project",
    ["main", "ralph/loop-1798190000-a3f2"].map((branch) => loopState(branch, { project: "shop", branch })),
    ["main", "…0000-a3f2"],
  ],
  [
    "logs of one branch",
    ["20260101-031500-build", "20260101-042000-build"].map((id) => loopState(id, { project: "shop" })),
    ["…01-031500", "…01-042000"],
  ],
])("labels in a shared feed: %s", (_, loops, expected) => {
  const labels = labelsOf(loops, loops);
  expect(labels ? [...labels.values()] : undefined).toEqual(expected);
});
