import { expect, test } from "vitest";
import { event, loopState, snapshot } from "../../../test/page/protocol-values.ts";
import { FEED_SIZE } from "./feed.ts";
import { Fleet } from "./fleet.ts";

function fleetWith(...events) {
  const fleet = new Fleet();
  fleet.apply(snapshot());
  for (const event of events) fleet.apply({ type: "event", loopId: event.loopId, event });
  return fleet;
}

const summaries = (fleet) => fleet.view().vms[0].live.rows.map((row) => row.summary);

test("a result replaces its call's row, in place", () => {
  const fleet = fleetWith(event(1), event(2), event(3, { id: "e1", order: 1, summary: "Paired" }));
  expect(summaries(fleet)).toEqual(["Paired", "Event 2"]);
});

test("the loops of a snapshot are merged into one feed in order", () => {
  const fleet = new Fleet();
  fleet.apply(snapshot({ recentEvents: { a: [event(1), event(3)], b: [event(2)] } }));
  expect(summaries(fleet)).toEqual(["Event 1", "Event 2", "Event 3"]);
});

test.each([FEED_SIZE - 1, FEED_SIZE + 1, 2 * FEED_SIZE, 10_001])("of %i events the latest are kept", (amount) => {
  const events = Array.from({ length: amount }, (_, index) => event(index + 1));
  expect(fleetWith(...events).view().vms[0].live.rows).toEqual(events.slice(-FEED_SIZE));
});

test("a slow tool's result is shown even when its call has left the feed", () => {
  const fleet = fleetWith(...Array.from({ length: FEED_SIZE + 5 }, (_, index) => event(index + 1)));
  fleet.view();
  fleet.apply({ type: "event", loopId: "shop", event: event(900, { id: "e1", order: 1, summary: "Paired" }) });
  expect(summaries(fleet).at(-1)).toBe("Paired");
});

test("it resumes after the highest seq, and adds what came since", () => {
  const fleet = fleetWith(event(1), event(7, { id: "e1", order: 1 }));
  expect(fleet.resumeQuery).toBe("?epoch=first&after=7");
  fleet.apply(snapshot({ resumed: true, seq: 9, recentEvents: { shop: [event(8)] } }));
  expect(summaries(fleet)).toEqual(["Event 7", "Event 8"]);
  expect(fleet.resumeQuery).toBe("?epoch=first&after=9");
});

test.each([
  ["a gap", { resumed: true, gaps: ["vm"] }],
  ["a restart of the server", { epoch: "second" }],
])("after %s the rows begin a new stretch", (_, fields) => {
  const fleet = fleetWith(event(1));
  const { stretch } = fleet.view().vms[0].live;
  fleet.apply(snapshot({ ...fields, seq: 900, recentEvents: { shop: [event(900)] } }));
  expect(summaries(fleet)).toEqual(["Event 900"]);
  expect(fleet.view().vms[0].live.stretch).not.toBe(stretch);
});

test.each([
  ["while connected", { type: "loop_removed", loopId: "shop" }],
  ["while disconnected", snapshot({ resumed: true, loops: { blog: loopState("blog") } })],
])("a loop that goes %s takes its rows with it", (_, message) => {
  const fleet = fleetWith(event(1), event(2, { loopId: "blog" }));
  fleet.apply({ type: "loop_status", loopId: "blog", state: loopState("blog") });
  fleet.apply(message);
  expect(fleet.view().vms[0].loops.map((loop) => loop.loopId)).toEqual(["blog"]);
  expect(summaries(fleet)).toEqual(["Event 2"]);
});

test("what has not changed keeps its identity", () => {
  const fleet = fleetWith(event(1));
  const before = fleet.view().vms[0];
  fleet.apply({ type: "totals", totals: snapshot().totals, now: 1 });
  expect(fleet.view().vms[0].live).toBe(before.live);
  expect(fleet.view().vms[0].loops).toBe(before.loops);
});
