import { rmSync, utimesSync } from "node:fs";
import { createProject } from "@ralph/testkit/project";
import fc from "fast-check";
import { expect, test } from "vitest";
import { newEventsFile } from "./files.ts";
import { appendEvent } from "./log.ts";
import { readEvents } from "./read.ts";

const START_MS = Date.parse("2026-03-01T10:00:00Z");
const at = (seconds) => new Date(START_MS + seconds * 1000).toISOString();
const text = fc.string({ unit: "grapheme", minLength: 1, maxLength: 6 });

test("any event reads back as written, with the loop that its file is named for", () => {
  const project = createProject({}, { git: false });
  const event = fc.record({ topic: text, payload: fc.string({ unit: "binary" }), iteration: fc.nat(), hat: text });
  const loopId = fc.oneof(fc.stringMatching(/^[ -~語]{1,12}$/), fc.constant("../../up"));
  const property = fc.property(loopId, fc.array(event), (id, events) => {
    rmSync(project.path(".ralph"), { recursive: true, force: true });
    const file = newEventsFile(project.root, id, START_MS);
    for (const fields of events) appendEvent(file, { ...fields, ts: at(0) });
    expect(readEvents(project.root).events).toEqual(events.map((fields) => ({ ...fields, ts: at(0), loopId: id })));
  });
  fc.assert(property, { seed: 5, numRuns: 50 });
});

test("a payload that is not text becomes compact JSON with sorted keys, or nothing", () => {
  const project = createProject({}, { git: false });
  for (const payload of [{ b: [1], a: { d: 1, c: 2 } }, null, 0, false]) {
    appendEvent(project.path(".ralph/events.jsonl"), { topic: "t", payload, ts: at(0) });
  }
  const payloads = readEvents(project.root).events.map(({ payload }) => payload);
  expect(payloads).toEqual(['{"a":{"c":2,"d":1},"b":[1]}', "", "0", "false"]);
});

test("`last` gives the end of the whole history, however the loops overlap", () => {
  const project = createProject({}, { git: false });
  const steps = fc.array(fc.record({ loop: fc.nat(29), topic: fc.constantFrom("a", "a", "b") }), { size: "medium" });
  const topics = fc.constantFrom(undefined, "b");
  const property = fc.property(steps, fc.nat(8), topics, (events, last, topic) => {
    rmSync(project.path(".ralph"), { recursive: true, force: true });
    const files = [];
    for (const [second, event] of events.entries()) {
      files[event.loop] ??= newEventsFile(project.root, `loop-${event.loop}`, START_MS + second * 1000);
      appendEvent(files[event.loop], { topic: event.topic, ts: at(second) });
      utimesSync(files[event.loop], new Date(at(second)), new Date(at(second)));
    }
    const all = readEvents(project.root, { topic }).events;
    expect(readEvents(project.root, { topic, last }).events).toEqual(last ? all.slice(-last) : []);
  });
  fc.assert(property, { seed: 6, numRuns: 40 });
});

test("`last` does not open old files", () => {
  const project = createProject({ ".ralph/events-20200101-000000.jsonl": "nonsense\n" }, { git: false });
  utimesSync(project.path(".ralph/events-20200101-000000.jsonl"), 0, 0);
  for (let second = 1; second <= 20; second++) {
    appendEvent(newEventsFile(project.root, "loop", START_MS), { topic: `t${second}`, ts: at(second) });
  }
  expect(readEvents(project.root, { last: 1 })).toMatchObject({ events: [{ topic: "t20" }], problems: [] });
  expect(readEvents(project.root).problems).toHaveLength(1);
});

test("`last` finds a long loop behind many shorter ones that started after it", () => {
  const project = createProject({}, { git: false });
  for (let second = 0; second < 20; second++) {
    const file = newEventsFile(project.root, `loop-${second}`, START_MS + second * 1000);
    const ts = at(second === 0 ? 99 : second);
    appendEvent(file, { topic: "end", ts });
    utimesSync(file, new Date(ts), new Date(ts));
  }
  expect(readEvents(project.root, { last: 1 }).events).toMatchObject([{ loopId: "loop-0" }]);
});
