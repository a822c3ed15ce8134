import { join } from "node:path";
import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { lanes } from "./journal.ts";

const baseline = { head: "h", branch: "main", content: "h", untracked: {}, ignored: [], nested: [], takenMs: 1 };
const work = { key: "k", title: "A", asked: "A", baseline, lastHead: "h", lastChanges: ["a"], committedEarlier: false };
const attempt = { id: "i", iteration: 1, agent: "claude", startedMs: 1, costUsd: 0.5, tokens: 9, returnCode: null };
const failure = { reason: "red", output: "" };
const checked = { tree: "t", head: "tip" };
const passed = [{ key: "k", title: "A", verified: true }];
const note = {
  home: "/p",
  target: "main",
  prompt: null,
  stage: "ready",
  passed,
  redGates: [],
  setupFiles: {},
  litter: [],
};
const queued = { servesLoop: false, merge: "queued", mergeDetail: null, queuedMs: 7, trial: null, landing: null };

function read(fields) {
  const lane = { version: 1, id: "l", dir: "/p", source: { kind: "list", file: "TODO.md" }, owner: null, iteration: 1 };
  const text = JSON.stringify({ ...lane, holds: "k", work: null, worktree: null, ...fields });
  const { root } = createProject({ ".git/ralph/lanes/l.json": text }, { git: false });
  return lanes.get({ root, projectRoot: root, gitDir: join(root, ".git") }, "l");
}

test.for([
  [{}, { phase: "unfinished" }],
  [{ claimed: true }, { phase: "claimed" }],
  [{ attempt }, { phase: "working", attempt }],
  [
    { attempt, claimed: true },
    { phase: "checking", attempt },
  ],
  [
    { attempt: { ...attempt, seal: "s" }, claimed: true },
    { phase: "committing", attempt, seal: "s", alsoDone: [] },
  ],
  [
    { attempt: { ...attempt, seal: "s", alsoDone: ["b"] } },
    { phase: "committing", attempt, seal: "s", alsoDone: ["b"] },
  ],
  [{ blocking: { failure, branch: "b" } }, { phase: "blocking", failure, branch: "b" }],
])("a task of version 1 keeps its work and its step: %#", ([fields, state]) => {
  const lane = read({ work: { ...work, claimed: false, attempt: null, blocking: null, ...fields } });

  expect(lane.state).toEqual({ work, ...state });
});

test.for([
  [{}, { phase: "idle" }],
  [{ trial: { tip: "tip", checked: null, landed: null } }, { phase: "merging", tip: "tip", automatic: null }],
  [
    { trial: { tip: "tip", checked, landed: null }, landing: { commit: "m", paths: ["a"] } },
    { phase: "landing", tip: "tip", automatic: checked, checked, commit: "m", paths: ["a"] },
  ],
  [{ trial: { tip: "tip", checked, landed: "m" } }, { phase: "landed", checked, commit: "m" }],
])("a merge of version 1 keeps its place in the queue and its step: %#", ([fields, state]) => {
  const lane = read({ worktree: { ...note, ...queued, ...fields } });

  expect(lane.state).toEqual(state);
  expect(lane.worktree).toEqual({ ...note, queue: { status: "queued", detail: null, sinceMs: 7 } });
});
