import { createLoop } from "@ralph/testkit/project";
import fc from "fast-check";
import { expect, test } from "vitest";
import { expectCleanCheckout, expectNothingLeft, linesOf, ralphExits } from "./scenes.ts";

/** Edges run along a random order, so there is no cycle, and a task may depend on one below it in the list. */
const graphs = fc.integer({ min: 4, max: 8 }).chain((size) => {
  const ids = Array.from({ length: size }, (_, index) => index + 1);
  return fc.shuffledSubarray(ids, { minLength: size }).chain((order) =>
    fc.tuple(
      ...ids.map((id) => {
        const earlier = order.slice(0, order.indexOf(id));
        return fc.record({
          id: fc.constant(id),
          dependsOn: fc.subarray(earlier, { maxLength: Math.min(2, earlier.length) }),
          group: fc.constantFrom(null, null, "db", "ui"),
        });
      }),
    ),
  );
});

test("in any dependency graph each task is merged once, after its dependencies", { timeout: 600_000 }, async () => {
  const property = fc.asyncProperty(graphs, fc.integer({ min: 2, max: 4 }), async (tasks, workers) => {
    const lines = tasks.flatMap(({ id, dependsOn, group }) => [
      `- [ ] t${id}`,
      ...(dependsOn.length > 0 ? [`  - Depends on: ${dependsOn.join(", ")}`] : []),
      ...(group ? [`  - Group: ${group}`] : []),
    ]);
    const project = createLoop({ tasks: `${lines.join("\n")}\n`, agent: 'ls > "$task.saw"; finish' });

    await ralphExits(0, project, ["run", "--max-workers", String(workers)]);

    const titles = tasks.map(({ id }) => `t${id}`);
    const merges = linesOf(project.git("log", "--first-parent", "--merges", "--reverse", "--format=%s"));
    const merged = merges.map((subject) => subject.split('"')[1]);
    expect(merged.toSorted()).toEqual(titles);
    expect(project.built().sort()).toEqual(titles);
    for (const { id, dependsOn, group } of tasks) {
      const mergedBefore = merged.slice(0, merged.indexOf(`t${id}`));
      const ofItsGroup = tasks.filter(
        (other) => group && other.group === group && mergedBefore.includes(`t${other.id}`),
      );
      for (const earlier of [...dependsOn, ...ofItsGroup.map((other) => other.id)]) {
        expect(mergedBefore).toContain(`t${earlier}`);
        expect(linesOf(project.read(`t${id}.saw`))).toContain(`t${earlier}.txt`);
      }
    }
    expectCleanCheckout(project);
    expectNothingLeft(project);
  });
  await fc.assert(property, { seed: 7, numRuns: 8, endOnFailure: true });
});
