import { rmSync } from "node:fs";
import { createProject } from "@ralph/testkit/project";
import fc from "fast-check";
import { expect, test } from "vitest";
import { appendMergeEvent, mergeQueueFile, readMergeQueue } from "./queue.ts";

const text = fc.string({ unit: "binary" });
const mergeEvent = fc.oneof(
  fc.record({ type: fc.constant("queued"), prompt: text }),
  fc.record({ type: fc.constant("merging"), pid: fc.nat() }),
  fc.record({ type: fc.constant("merged"), commit: text }),
  fc.record({ type: fc.constant("needs_review"), reason: text }),
  fc.record({ type: fc.constant("discarded"), reason: fc.option(text) }),
);

test("each loop's entry has its last state, and the last value of every field", () => {
  const { root } = createProject({}, { git: false });
  const property = fc.property(fc.array(fc.tuple(fc.constantFrom("a", "b", "語"), mergeEvent)), (steps) => {
    rmSync(mergeQueueFile(root), { force: true });
    for (const [id, event] of steps) appendMergeEvent(root, id, event);
    const { entries } = readMergeQueue(root);
    expect(entries).toHaveLength(new Set(steps.map(([id]) => id)).size);
    for (const entry of entries) {
      const own = steps.filter(([id]) => id === entry.loopId).map(([, event]) => event);
      const last = (type) => own.findLast((event) => event.type === type);
      expect(entry).toMatchObject({
        state: own.at(-1).type.replace("_", "-"),
        prompt: last("queued")?.prompt ?? "",
        mergePid: last("merging")?.pid ?? null,
        mergeCommit: last("merged")?.commit ?? null,
        failureReason: last("needs_review")?.reason ?? null,
        discardReason: last("discarded")?.reason ?? null,
      });
    }
  });
  fc.assert(property, { seed: 7, numRuns: 80 });
});

test("a line of an unknown type hides no other", () => {
  const line = JSON.stringify({ ts: "2026-03-01T10:00:00Z", loop_id: "a", event: { type: "teleported" } });
  const { root } = createProject({ ".ralph/merge-queue.jsonl": `${line}\n` }, { git: false });
  appendMergeEvent(root, "b", { type: "queued", prompt: "Add a cache" });
  expect(readMergeQueue(root)).toMatchObject({ entries: [{ loopId: "b" }], problems: [{ lines: [1] }] });
});
