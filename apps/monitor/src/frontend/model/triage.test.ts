import { expect, test } from "vitest";
import { loopState } from "../../../test/page/protocol-values.ts";
import { headlineOf } from "./headline.ts";
import { statusOf } from "./loop-status.ts";
import { rankOf, titleOf, triage } from "./triage.ts";

const ids = (loops) => loops.map((loop) => loop.loopId);
const endedBy = (reason) => ({ health: "errored", ended: { reason, message: "" } });
const alert = (loopId, kind) => ({ id: kind, loopId, project: loopId, kind });
const sort = (loops, alerts = [], dismissed = []) => triage(loops, alerts, dismissed);

test("loops that need a person come first, then live ones, and finished ones are put away", () => {
  const loops = [
    loopState("done", { health: "completed" }),
    loopState("busy"),
    loopState("limited", { health: "waiting" }),
    loopState("silent", { health: "stale" }),
    loopState("stuck", endedBy("blocked")),
    loopState("halted", endedBy("stopped")),
  ];
  const all = [alert("silent", "stale"), alert("stuck", "blocked")];
  const { current, earlier, alerts } = sort(loops, all);
  expect(ids(current)).toEqual(["stuck", "silent", "busy", "limited"]);
  expect(ids(earlier)).toEqual(["done", "halted"]);
  expect(alerts.map(titleOf)).toEqual(["stuck: Blocked", "silent: Stale"]);
  expect(ids(sort(loops, all, ["stale", "blocked"]).current)).toEqual(["busy", "limited"]);
});

test("with nothing live, the latest loop keeps its card", () => {
  const loops = [1, 3, 2].map((startedAt) => loopState(`l${startedAt}`, { health: "completed", startedAt }));
  expect(ids(sort(loops).current)).toEqual(["l3"]);
});

test("VMs rank by their worst trouble, and those with no loop come last", () => {
  const ranks = [
    sort([], [alert(null, "disconnected")]),
    sort([loopState("a")], [alert("a", "flag")]),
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
  ["live", [loopState("a", { health: "completed" })], "All completed · Ralph"],
  ["live", [loopState("a", endedBy("stopped"))], "Nothing running · Ralph"],
  ["offline", [loopState("a", { health: "completed" })], "(!) Disconnected · Ralph"],
])("the tab's title, %s: %#", (link, loops, title) => {
  expect(headlineOf({ link, alerts: [], hasDismissed: false, loops: sort(loops).current }).title).toBe(title);
});

test("nothing is called completed over an alert, even a dismissed one", () => {
  const calm = { link: "live", alerts: [], hasDismissed: false, loops: [loopState("a", { health: "completed" })] };
  expect(headlineOf({ ...calm, alerts: [alert("a", "blocked")] }).title).toBe("(1) a: Blocked · Ralph");
  expect(headlineOf({ ...calm, hasDismissed: true }).text).toBe("Nothing running");
});
