import { expect, test } from "vitest";
import { loopState, vmState } from "../../../test/page/protocol-values.ts";
import { headlineOf } from "./headline.ts";
import { statusOf } from "./loop-status.ts";
import { dismissalKey, rankOf, triage } from "./triage.ts";

const ids = (loops) => loops.map((loop) => loop.loopId);
const endedBy = (reason) => ({ health: "errored", ended: { reason, message: "" } });
const sort = (loops, dismissed = []) => triage(vmState(), loops, dismissed);

test("loops that need a person come first, then live ones, and finished ones are put away", () => {
  const { current, earlier, troubles } = sort([
    loopState("done", { health: "completed" }),
    loopState("busy"),
    loopState("limited", { health: "waiting" }),
    loopState("silent", { health: "stale" }),
    loopState("stuck", endedBy("blocked")),
    loopState("halted", endedBy("stopped")),
  ]);
  expect(ids(current)).toEqual(["stuck", "silent", "busy", "limited"]);
  expect(ids(earlier)).toEqual(["done", "halted"]);
  expect(troubles.map(({ text }) => text)).toEqual(["stuck: Blocked", "silent: Stale"]);
});

test("with nothing live, the latest loop keeps its card", () => {
  const loops = [1, 3, 2].map((startedAt) => loopState(`l${startedAt}`, { health: "completed", startedAt }));
  expect(ids(sort(loops).current)).toEqual(["l3"]);
});

test.each([
  ["a later run in the same place", { startedAt: 90_000 }, 0],
  ["a run that was going on beside it", { startedAt: 30_000 }, 1],
  ["a later run on another branch", { startedAt: 90_000, branch: "other" }, 1],
  ["a later run of another project", { startedAt: 90_000, project: "blog" }, 1],
])("a failure and %s", (_, next, troubles) => {
  const loops = [loopState("shop", endedBy("error")), loopState("next", { project: "shop", ...next })];
  expect(sort(loops).troubles).toHaveLength(troubles);
});

test("a dismissal holds until the loop has gone on and failed again", () => {
  const loop = loopState("shop", { health: "stale" });
  expect(sort([loop], [dismissalKey(loop)]).troubles).toEqual([]);
  const later = { ...loop, counts: { ...loop.counts, toolCalls: 1 } };
  expect(sort([later], [dismissalKey(loop)]).troubles).toHaveLength(1);
});

test("VMs rank by their worst trouble, and those with no loop come last", () => {
  const ranks = [
    triage(vmState({ connection: "disconnected" }), [], []),
    sort([loopState("a", endedBy("max_cost"))]),
    sort([loopState("a")]),
    sort([]),
  ].map(rankOf);
  expect(ranks).toEqual([0, 1, 2, 3]);
});

test("without a link no unfinished loop is shown as running or finished", () => {
  const labels = ["running", "waiting", "stale", "completed"].map(
    (health) => statusOf(loopState("a", { health }), true).label,
  );
  expect(labels).toEqual(["Disconnected", "Disconnected", "Disconnected", "Completed"]);
});

test.each([
  ["live", [loopState("a"), loopState("b", { health: "waiting" })], "1 running, 1 waiting · Ralph"],
  ["live", [loopState("a", { health: "stale" }), loopState("b", endedBy("red_gate"))], "(2) b: Gate is red · Ralph"],
  ["live", [loopState("a", { health: "completed" })], "All completed · Ralph"],
  ["live", [loopState("a", endedBy("stopped"))], "Nothing running · Ralph"],
  ["offline", [loopState("a", { health: "completed" })], "(!) Disconnected · Ralph"],
])("the tab's title, %s: %#", (link, loops, title) => {
  const { troubles, current } = sort(loops);
  expect(headlineOf({ link, troubles, loops: current }).title).toBe(title);
});
