import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { lanes } from "@ralph/core/state/journal";
import { storePath } from "@ralph/core/state/store";
import { expect, onTestFinished, test, vi } from "vitest";
import { createProject, newAttempt, SOURCE, workOn } from "../../test/stand-ins.ts";
import { Lane } from "./lane.ts";
import { WorktreeLane } from "./worktree-lane.ts";

const PROOF = { level: "checked", flags: [] };
const COMMIT = { seal: "5ea1", alsoDone: [], proof: PROOF };
const CHECKED = { tree: "t", head: "h" };

function openLane() {
  const project = createProject();
  const lane = Lane.inPlace(project.workspace, SOURCE);
  const work = workOn(project.entry("A"));
  lane.take(SOURCE, work.key, 1);
  return { ...project, lane, work, stored: () => lanes.get(project.workspace, lane.id) };
}

function openWorktreeLane() {
  const { workspace } = createProject();
  const lane = WorktreeLane.create(workspace, { id: "w", dir: "/w", source: SOURCE, target: "main", prompt: null });
  lane.occupy();
  return { workspace, lane, stored: () => lanes.get(workspace, "w") };
}

test("each step of a task is on record as the lane has it, and a free lane leaves no record", () => {
  const { lane, work, stored } = openLane();
  const attempt = newAttempt();
  const steps = {
    working: () => lane.startAgent(work, attempt),
    checking: () => lane.startChecks(work, attempt),
    committing: () => lane.startCommit(work, attempt, COMMIT),
    unfinished: () => lane.endAttempt(work, false),
    blocking: () => lane.startBlocking(work, null, "ralph/blocked/1"),
  };

  for (const [phase, step] of Object.entries(steps)) {
    step();
    expect(stored().state.phase).toBe(phase);
    expect(stored()).toEqual(lane.record);
  }
  lane.finishTask();
  expect(stored()).toBeNull();
});

test("a step that cannot follow is refused, and the record stays", () => {
  const { lane, work, stored } = openLane();
  lane.startAgent(work, newAttempt());

  expect(() => lane.startCommit(work, newAttempt(), COMMIT)).toThrow("cannot go from working to committing");
  expect(() => lane.finishTask()).toThrow("cannot go from working to idle");
  expect(stored().state.phase).toBe("working");
});

test("the record and its folder are flushed before a step returns", () => {
  const { lane, work, workspace } = openLane();
  const flushed = [];
  const { writeFileSync, fsyncSync } = fs;
  vi.spyOn(fs, "writeFileSync").mockImplementation((path, data, options) => {
    if (options.flush) flushed.push("file");
    writeFileSync(path, data, { ...options, flush: false });
  });
  vi.spyOn(fs, "fsyncSync").mockImplementation((descriptor) => {
    if (fs.fstatSync(descriptor).ino === fs.statSync(storePath(workspace, "lanes")).ino) flushed.push("folder");
    fsyncSync(descriptor);
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });

  lane.startAgent(work, newAttempt());

  expect(flushed).toEqual(["file", "folder"]);
});

test("a file of the user's named __proto__ stays in the baseline", () => {
  const { lane, work, stored } = openLane();
  work.baseline.untracked = Object.fromEntries([["__proto__", { stamp: "1:2" }]]);

  lane.startAgent(work, newAttempt());

  expect(Object.keys(stored().state.work.baseline.untracked)).toEqual(["__proto__"]);
});

test("a record of the wrong shape is named, with what is wrong in it", () => {
  const { lane, work, workspace, stored } = openLane();
  lane.startAgent(work, newAttempt());
  const path = storePath(workspace, "lanes", "in-place.json");
  fs.writeFileSync(path, fs.readFileSync(path, "utf8").replace('"attempt"', '"other"'));

  expect(stored).toThrow(`${path} is damaged: "state.attempt" is missing or wrong.`);
});

test("a landing that is taken back leaves the merge as it was, and one that is finished empties the queue entry", () => {
  const { lane, stored } = openWorktreeLane();
  lane.finishTask({ key: "k", title: "A", verified: false });
  lane.setQueueStatus("queued");
  lane.startMerge("tip", CHECKED);

  lane.startLanding(CHECKED, "m", ["a.txt"], PROOF);
  lane.cancelLanding();
  expect(stored().state).toEqual({ phase: "merging", tip: "tip", automatic: CHECKED });
  expect(stored().worktree.passed).toEqual([{ key: "k", title: "A", verified: true, proof: PROOF }]);

  lane.startLanding(CHECKED, "m", ["a.txt"], PROOF);
  lane.finishLanding();
  expect(stored()).toMatchObject({ state: { phase: "landed", commit: "m" }, worktree: { passed: [], queue: null } });
});

test("whoever merges a lane does not bring back an owner who has let go of it", () => {
  const { lane, workspace, stored } = openWorktreeLane();
  const mergers = WorktreeLane.find(workspace, lane.id);

  lane.release();
  mergers.startMerge("tip");

  expect(stored()).toMatchObject({ owner: null, state: { phase: "merging" } });
});
