import fc from "fast-check";
import { expect, test } from "vitest";
import { BatchPlan } from "./batch-plan.ts";

/** Plays a queue to its end. A branch that is merged alone leaves it, whatever comes of that. */
function play(size: number, isRed: (branches: string[]) => boolean, conflicting: string[] = []) {
  const plan = new BatchPlan();
  let waiting = Array.from({ length: size }, (_, index) => ({ id: String(index), target: "main" }));
  const [landed, alone, steps] = [[], [], []];
  while (waiting.length > 0) {
    const step = plan.next(waiting);
    steps.push(step);
    if ("alone" in step) alone.push(step.alone);
    else {
      const stacked = step.batch.filter((id) => !conflicting.includes(id));
      const outcome = { landed: [], red: [], apart: step.batch.filter((id) => conflicting.includes(id)) };
      outcome[isRed([...landed, ...stacked]) ? "red" : "landed"] = stacked;
      plan.note(outcome);
      landed.push(...outcome.landed);
    }
    waiting = waiting.filter(({ id }) => !landed.includes(id) && !alone.includes(id));
    expect(steps.length).toBeLessThan(size * 10);
  }
  return { landed, alone, steps };
}

test("one bad branch among sixteen is found in four more checks, and is merged after the others", () => {
  for (let bad = 0; bad < 16; bad++) {
    const { landed, steps } = play(16, (branches) => branches.includes(String(bad)));

    expect(landed).toHaveLength(15);
    expect(steps.at(-1)).toEqual({ alone: String(bad) });
    expect(steps.length - 1).toBeLessThanOrEqual(1 + 4 + 1);
  }
});

test("only the bad and the conflicting branches are merged alone", () => {
  const some = fc.uniqueArray(fc.nat(19).map(String), { maxLength: 6 });
  const property = fc.property(some, some, (bad, conflicting) => {
    const { alone } = play(20, (branches) => branches.some((id) => bad.includes(id)), conflicting);

    expect(alone.toSorted()).toEqual([...new Set([...bad, ...conflicting])].sort());
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("of two branches that fail only together, the later is the cause", () => {
  expect(play(8, (branches) => branches.includes("2") && branches.includes("6")).alone).toEqual(["6"]);
});

test("where the target itself is red, an agent is called after two searches", () => {
  expect(play(16, () => true).steps.findIndex((step) => "alone" in step)).toBe(10);
});

test("branches for different targets are not checked together", () => {
  const waiting = ["main", "dev", "main"].map((target, index) => ({ id: String(index), target }));

  expect(new BatchPlan().next(waiting)).toEqual({ batch: ["0", "2"] });
});
