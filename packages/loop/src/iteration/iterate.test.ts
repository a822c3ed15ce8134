import { expect, test } from "vitest";
import { createProject, SOURCE, scriptedWorkplace } from "../../test/stand-ins.ts";
import { CUT_SHORT, noEvidence } from "../checks/pipeline.ts";
import { directDelivery } from "../delivery/delivery.ts";
import { Steering } from "../prompt/steering.ts";
import { readSettings } from "../settings.ts";
import { iterate } from "./iterate.ts";

const GREEN = { results: [{ kind: "gate", command: "make", passed: true }], failure: null };
const RED = { results: [], failure: { reason: "the gate `make` failed", output: "expected 1, got 2", check: "make" } };
const CLAIM = { changes: ["a.txt"], mark: "done" };

/** `next` runs an iteration on A, in which the agent leaves `tree` and `reply`, and the checks find `finding`. */
function createLoop({ workplace, ...options } = {}) {
  const project = createProject(options);
  const place = scriptedWorkplace(project, workplace);
  const settings = readSettings({ ...project, configFiles: [] });
  const sources = { ...project, settings, prompt: null, redGates: new Map() };
  const [prompts, changes] = [[], []];

  function next(tree, { reply = {}, finding = GREEN } = {}) {
    async function call(_, { prompt }) {
      place.step("agent");
      prompts.push(prompt);
      Object.assign(place.tree, tree);
      return { code: 0, finalText: "", failure: null, timedOut: null, cutShort: false, excused: false, ...reply };
    }
    async function checks(change) {
      place.step("checks");
      changes.push(change);
      return finding === CUT_SHORT ? finding : { ...noEvidence(), ...finding };
    }
    const delivery = directDelivery(place, { accept: async () => {} });
    const steering = new Steering(project.workspace.root);
    place.lane.take(SOURCE, project.entry("A").record.key, place.lane.record.iteration + 1);
    const tools = { place, delivery, agents: { call }, checks, gates: { latest: [] }, prompts: sources, steering };
    return iterate(tools, project.entry("A"), { name: "script" });
  }
  return { place, prompts, changes, next, task: () => ({ ...project.entry("A").record, ...project.entry("A").task }) };
}

test("a claim is checked, committed and done, and the journal tells of each step before it begins", async () => {
  const { place, next, task } = createLoop();

  expect(await next(CLAIM)).toMatchObject({ outcome: "done" });

  expect(place.steps).toEqual(["agent while working", "checks while checking", "commit while committing"]);
  expect(task()).toMatchObject({ status: "done", verified: true, commit: "c1", attempts: 1 });
  expect(place.lane.state.phase).toBe("idle");
});

test("a claim with no passing command behind it is done, and not verified", async () => {
  const { next, task } = createLoop();

  await next(CLAIM, { finding: { results: [], failure: null } });

  expect(task()).toMatchObject({ status: "done", verified: false });
});

test("a refused claim is withdrawn, and the next prompt has the failure and the work so far", async () => {
  const { place, prompts, next, task } = createLoop();

  expect(await next(CLAIM, { finding: RED })).toMatchObject({ outcome: "refused" });
  expect(place.steps.at(-1)).toBe("withdraw while checking");
  expect(task()).toMatchObject({ status: "open", attempts: 1 });

  await next(CLAIM);
  expect(prompts[1]).toMatch(/changed a\.txt.*the gate `make` failed.*expected 1, got 2/s);
});

test("the last attempt blocks the task, with the check that refused it", async () => {
  const { next, task } = createLoop({ config: { loop: { max_attempts_per_task: 2 } } });

  expect((await next(CLAIM, { finding: RED })).blockedBy).toBeUndefined();
  expect((await next(CLAIM, { finding: RED })).blockedBy).toMatchObject({ check: "make" });

  expect(task()).toMatchObject({ status: "blocked", blocked: { reason: RED.failure.reason } });
});

test.for([
  ["part of the work", { changes: ["a.txt"] }, {}, "progress", 0],
  ["nothing", {}, {}, "no_change", 1],
  ["its task as blocked", { changes: ["a.txt"], mark: "blocked" }, {}, "refused", 1],
  ["a tick, and changes that were undone", { ...CLAIM, undone: "denied" }, {}, "refused", 1],
  ["a tick, and then timed out", CLAIM, { timedOut: "it ran too long" }, "timed_out", 1],
  ["a tick, and then crashed", CLAIM, { failure: { kind: "crash", message: "boom" } }, "crashed", 1],
  ["a tick, and was then stopped", CLAIM, { cutShort: true }, "cut_short", 0],
  ["a tick, and then met a usage limit", CLAIM, { excused: true, failure: { message: "limit" } }, "cut_short", 0],
])("an agent that left %s has no claim to check", async ([, tree, reply, outcome, attempts]) => {
  const { place, changes, next, task } = createLoop();

  expect(await next(tree, { reply })).toMatchObject({ outcome });

  expect(changes).toEqual([]);
  expect(task()).toMatchObject({ status: "open", attempts });
  expect(place.lane.state.phase).toBe("unfinished");
});

test("progress without end meets the limit on iterations", async () => {
  const { next } = createLoop({ config: { loop: { max_iterations_per_task: 2 } } });

  await next({ changes: ["a"] });

  expect((await next({ changes: ["a", "b"] })).blockedBy.reason).toBe("not done in 2 iterations");
});

test("a claim whose checks were cut short is checked again with no new call", async () => {
  const { prompts, next, task } = createLoop();

  await next(CLAIM, { finding: CUT_SHORT });
  await next({});

  expect(prompts).toHaveLength(1);
  expect(task()).toMatchObject({ status: "done", attempts: 1 });
});

test("a hook's refusal is a refusal like any other", async () => {
  const { next, task } = createLoop({
    workplace: { commit: async () => ({ failure: { reason: "a hook said no", output: "" } }) },
  });

  expect(await next(CLAIM)).toMatchObject({ outcome: "refused" });
  expect(task()).toMatchObject({ status: "open", failure: { reason: "a hook said no" } });
});

test.for([
  ["- [ ] A\n- [ ] B\n", ["a.txt"], { isLast: false, claim: { ownChanges: ["a.txt"] } }],
  ["- [ ] A\n- [x] B\n", [], { isLast: true, claim: { ownChanges: [], needsNoChange: false } }],
  ["- [ ] A\n  - Verify: `true`\n", [], { claim: { needsNoChange: true } }],
])(
  "the checks are told whether a task is the last, and whether anything can prove it: %#",
  async ([list, paths, told]) => {
    const { changes, next } = createLoop({ list });

    await next({ changes: paths, mark: "done" });

    expect(changes).toMatchObject([{ ...told, paths, tasks: [{ title: "A" }] }]);
  },
);
