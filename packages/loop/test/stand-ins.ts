// The engine's seams, scripted. The journal and the ledger are the real ones, and no process is started.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { configSchema } from "@ralph/core/config/schema";
import { Ledger } from "@ralph/core/state/ledger";
import { markBlocked } from "@ralph/core/state/outcomes";
import { onTestFinished } from "vitest";
import { Recorder } from "../src/exec/recorder.ts";
import { Lane } from "../src/journal/lane.ts";
import { UNMARKED } from "../src/tasks/list-guard.ts";

export const SOURCE = { kind: "list", file: "TODO.md" };

/** A folder with a task list and a store, and no repository. */
export function createProject({ list = "- [ ] A\n- [ ] B\n", config = {} } = {}) {
  const root = mkdtempSync(join(tmpdir(), "ralph-test-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const workspace = { root, projectRoot: root, gitDir: join(root, ".git") };
  mkdirSync(workspace.gitDir);
  writeFileSync(join(root, SOURCE.file), list);
  const ledger = new Ledger(workspace, SOURCE);
  const events = [];
  return {
    workspace,
    config: configSchema.parse(config),
    ledger,
    events,
    emit: (event) => void events.push(event),
    entry: (title) => ledger.read().entries.find(({ task }) => task.title === title),
  };
}

const BASELINE = {
  head: "h0",
  branch: "main",
  content: "h0",
  untracked: {},
  ignored: [],
  nested: [],
  takenMs: 0,
};

export function workOn({ task, record }) {
  const progress = { lastHead: "h0", lastChanges: [], committedEarlier: false };
  return { key: record.key, title: task.title, asked: null, baseline: { ...BASELINE }, ...progress };
}

export function newAttempt(more = {}) {
  const spent = { costUsd: null, tokens: 0, returnCode: null };
  return { id: "20260101-000000-iter0001", iteration: 1, agent: "script", startedMs: Date.now(), ...spent, ...more };
}

/** `answer` gives a command's result: its status, or more fields. It may print, and may wait for its signal. */
export function scriptedExecutor(answer = () => 0) {
  const commands = [];
  async function run(command) {
    commands.push(command);
    const result = await answer(command);
    const fields = typeof result === "number" ? { code: result } : result;
    return { ending: "exit", code: null, signal: null, durationMs: 1, ...fields };
  }
  return { commands, run, processes: () => [], dispose: async () => {} };
}

export function contextIn({ workspace, emit }, exec, signal = new AbortController().signal) {
  const recorder = new Recorder(workspace.root, "test");
  onTestFinished(() => recorder.close());
  return { exec, cwd: workspace.root, env: {}, signal, recorder, emit };
}

/** A workplace whose files are `tree`, which a test's agent edits. `steps` says what was done, and in which phase. */
export function scriptedWorkplace(project, overrides = {}) {
  const { workspace, ledger } = project;
  const lane = Lane.inPlace(workspace, SOURCE);
  const tree = { changes: [], mark: "open", undone: null };
  const steps = [];
  const step = (name) => steps.push(`${name} while ${Lane.inPlace(workspace, SOURCE).state.phase}`);
  const survey = () => ({ head: "h0", branch: "main", entries: [], ignored: [], nested: [], changes: tree.changes });
  const checkout = {
    dir: workspace.root,
    own: new Set(),
    rewrittenByChecks: new Set(),
    status: async () => survey(),
    survey: async () => survey(),
    takeBaseline: async () => ({ ...BASELINE }),
    fingerprint: ({ changes }) => String(changes),
    disownOtherFiles() {},
  };
  const launcher = { exec: scriptedExecutor(), signal: new AbortController().signal, loopId: "loop", eventsFile: "" };
  return {
    ...project,
    ...{ lane, checkout, launcher, tree, steps, step },
    taskFile: join(workspace.root, SOURCE.file),
    beforeAgent: async () => undefined,
    inspect: async () => ({ survey: survey(), undone: tree.undone, rewound: false }),
    readMarks: async () => ({ ...UNMARKED, own: tree.mark }),
    excusedGates: async () => [],
    async commit() {
      step("commit");
      return { commit: "c1" };
    },
    withdrawClaim: async () => void step("withdraw"),
    async setAside(work, failure) {
      if (lane.state.phase !== "blocking") lane.startBlocking(work, failure, "ralph/blocked/1");
      step("set aside");
      await ledger.update((draft) => markBlocked(draft, work.key, failure.reason, lane.state.branch));
      lane.finishTask();
    },
    findCommit: async () => null,
    sortOutLeftovers: async () => void step("sort out"),
    ...overrides,
  };
}
