import { configSchema } from "@ralph/core/config/schema";
import { expect, test } from "vitest";
import { Limits } from "./limits.ts";

const IDLE = { outcome: "no_change", progressed: false };
const DONE = { outcome: "done", progressed: false, committed: {} };
const CUT_SHORT = { outcome: "cut_short", progressed: false };
const blockedBy = (check) => ({ outcome: "refused", progressed: true, blockedBy: { check } });

/** Why a run ends after these iterations, if it does. */
function endingAfter(verdicts, loop = {}) {
  const limits = new Limits(configSchema.parse({ loop: { no_progress_limit: 2, ...loop } }).loop);
  const endings = verdicts.map((verdict) => {
    limits.iterations++;
    return limits.noteIteration("key", verdict);
  });
  return (endings.find(Boolean) ?? limits.reached())?.reason ?? null;
}

test.for([
  ["iterations in a row that change nothing", [IDLE, CUT_SHORT, IDLE], {}, "no_progress"],
  ["the same, with a finished task between them", [IDLE, DONE, IDLE], {}, null],
  ["the last allowed iteration", [DONE, DONE], { max_iterations: 2 }, "max_iterations"],
  ["the same, where one was cut short", [DONE, CUT_SHORT], { max_iterations: 2 }, null],
  ["two tasks that one check blocks", [blockedBy("make"), IDLE, blockedBy("make")], {}, "red_gate"],
  ["the same, with a finished task between them", [blockedBy("make"), DONE, blockedBy("make")], {}, null],
  ["two tasks that no check blocks", [blockedBy(), blockedBy()], {}, null],
  ["a blocked task, where none may be skipped", [blockedBy()], { skip_blocked_tasks: false }, "blocked"],
])("after %s", ([, verdicts, loop, reason]) => {
  expect(endingAfter(verdicts, loop)).toBe(reason);
});
