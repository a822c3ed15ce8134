import { laneFiles } from "@ralph/core/state/journal";
import { IN_PLACE, laneStateSchema } from "@ralph/core/state/lane";
import { expect, test } from "vitest";
import { createProject, newAttempt, SOURCE, scriptedWorkplace, workOn } from "../../test/stand-ins.ts";
import { directDelivery } from "../delivery/delivery.ts";
import { emptyLane, Lane } from "../journal/lane.ts";
import { book } from "./book.ts";
import { recoverIteration } from "./recover.ts";

const RED = { reason: "the gate failed", output: "" };
const FOUND = { findCommit: async (_, __, seal) => (seal.endsWith("-5ea1") ? { commit: "c1", verified: true } : null) };

/** A project whose run was killed in this phase. */
function crashIn(phase, config) {
  const project = createProject({ config });
  const [work, attempt] = [workOn(project.entry("A")), newAttempt({ costUsd: 0.5 })];
  const content = { tree: "t", head: "h" };
  const merge = { tip: "h", automatic: content, checked: content, commit: "m", paths: [] };
  const task = { work, attempt, seal: "5ea1", alsoDone: [], failure: RED, branch: "ralph/blocked/1" };
  const state = laneStateSchema.parse({ phase, ...task, ...merge });
  const crash = (more = {}) =>
    laneFiles.put(project.workspace, {
      ...emptyLane(IN_PLACE, "/", SOURCE),
      holds: work.key,
      state: { ...state, ...more },
    });
  crash();

  async function recover(overrides) {
    const place = scriptedWorkplace(project, overrides);
    await recoverIteration(place, directDelivery(place, { accept: async () => {} }));
    const { task, record } = project.entry("A");
    const { phase } = Lane.inPlace(project.workspace, SOURCE).state;
    return { phase, status: task.status, attempts: record.attempts, cost: record.cost_usd, steps: place.steps };
  }
  return { ...project, work, attempt, crash, recover };
}

const UNTOUCHED = { status: "open", attempts: 0, cost: null, steps: [] };
const cutOff = (phase) => ({ ...UNTOUCHED, cost: 0.5, steps: [`sort out while ${phase}`, `withdraw while ${phase}`] });

const AFTER = {
  idle: { ...UNTOUCHED, phase: "idle" },
  unfinished: { ...UNTOUCHED, phase: "unfinished" },
  claimed: { ...UNTOUCHED, phase: "claimed" },
  working: { ...cutOff("working"), phase: "unfinished" },
  checking: { ...cutOff("checking"), phase: "claimed" },
  committing: { ...cutOff("committing"), phase: "claimed" },
  blocking: { ...UNTOUCHED, phase: "idle", status: "blocked", steps: ["set aside while blocking"] },
  // These are the merge queue's to finish.
  merging: { ...UNTOUCHED, phase: "merging" },
  landing: { ...UNTOUCHED, phase: "landing" },
  landed: { ...UNTOUCHED, phase: "landed" },
};

test.for(laneStateSchema.def.options.map(({ shape }) => shape.phase.def.values[0]))(
  "a crash while %s uses no attempt, and a crash during its recovery changes nothing",
  async (phase) => {
    const { recover, crash } = crashIn(phase);

    expect(await recover()).toEqual(AFTER[phase]);

    crash();
    expect(await recover()).toEqual(AFTER[phase]);
  },
);

test("a commit that was made before the crash finishes its tasks, and is charged once", async () => {
  const { recover, crash, entry } = crashIn("committing");
  const done = { phase: "idle", status: "done", attempts: 1, cost: 0.5, steps: [] };

  for (const _ of ["crash", "crash again"]) {
    crash({ alsoDone: [entry("B").record.key] });
    expect(await recover(FOUND)).toEqual(done);
  }
  for (const title of ["A", "B"]) expect(entry(title).record).toMatchObject({ commit: "c1", verified: true });
});

test.for(["working", "checking"])("a commit that an agent made while %s finishes nothing", async (phase) => {
  expect(await crashIn(phase).recover(FOUND)).toMatchObject({ status: "open" });
});

test.for([
  [3, { phase: "unfinished", status: "open" }],
  [1, { phase: "idle", status: "blocked" }],
])("a refusal that was booked before the crash stands, with %i attempts allowed", async ([most, after]) => {
  const { ledger, work, attempt, recover } = crashIn("checking", { loop: { max_attempts_per_task: most } });
  const refused = { outcome: "refused", progressed: true, failure: RED };
  await ledger.update((draft) => book(draft, work, attempt, refused, Date.now()));

  expect(await recover()).toMatchObject({ ...after, attempts: 1, cost: 0.5 });
});
