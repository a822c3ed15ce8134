import { createLoop, until } from "@ralph/testkit/project";
import type { LoopOptions, LoopProject } from "@ralph/testkit/scripted-loop";
import { expect, test } from "vitest";
import { addSubmodule } from "../night/submodule.ts";
import {
  expectCleanCheckout,
  expectNothingLeft,
  linesOf,
  meet,
  onlyLoop,
  ralphExits,
  savedRefs,
  statuses,
} from "./scenes.ts";

const NOTE_RUN = 'echo *.txt >> "$HOME/runs"';
const PROCESS = ["loops", "process"];

/** The files that each run of the gate has seen. */
const gateRuns = (project: LoopProject) => linesOf(project.read(`${project.sandbox.home}/runs`));

/** Each task has its branch in the queue, in the list's order. Main has then gained rule.txt. */
async function createQueue(options: LoopOptions, prepare = (_: LoopProject) => {}) {
  const project = createLoop({ gates: [NOTE_RUN], ...options });
  prepare(project);
  await ralphExits(1, project, ["run", "--max-workers", "1", "--no-auto-merge"]);
  project.write({ "rule.txt": "", [`${project.sandbox.home}/runs`]: "" });
  project.git("add", "rule.txt");
  project.git("commit", "-qm", "Rule");
  return project;
}

test("waiting branches are checked once, and main moves once, with a merge and a tick for each", async () => {
  const project = await createQueue({ tasks: ["A", "B", "C"] });

  expect(await ralphExits(0, project, PROCESS)).toContain("Checking 3 merges together: A, B");

  expect(gateRuns(project)).toEqual(["A.txt B.txt C.txt rule.txt"]);
  expect(project.git("log", "-1", "--format=%s", "main@{1}")).toBe("Rule");
  const merges = linesOf(project.git("rev-list", "--first-parent", "--merges", "--reverse", "main"));
  expect((await project.json(["status"])).tasks).toMatchObject(merges.map((commit) => ({ commit, proof: "checked" })));
  for (const [index, commit] of merges.entries()) {
    expect(project.git("log", "-1", "--format=%B", `${commit}^2`)).toContain(`Ralph-Task: ${index + 1}\n`);
    expect(project.git("diff", "--name-only", `${commit}^`, commit, "--", "*.txt")).toBe(`${"ABC"[index]}.txt`);
    expect(project.git("show", `${commit}:.ralph/PRD.md`).match(/\[x\]/g)).toHaveLength(index + 1);
  }
  expect(savedRefs(project)).toEqual([]);
  expectCleanCheckout(project);
  expectNothingLeft(project);
});

test("a red batch is split: the others land, and then only the cause goes to an agent", async () => {
  const project = await createQueue({
    tasks: [..."ABCDE"],
    gates: [`${NOTE_RUN}; [ ! -e rule.txt -o ! -e B.txt -o -e glue.txt ]`],
    agent: 'if [ "$RALPH_ROLE" = merge ]; then touch glue.txt; else finish; fi',
  });

  await ralphExits(0, project, PROCESS);

  const seen = gateRuns(project).map((files) => files.replace(/\.txt|rule| /g, ""));
  expect(seen).toEqual(["ABCDE", "ABC", "AB", "A", "ACDE", "ABCDE", "ABCDEglue"]);
  expect(project.calls().filter(({ role }) => role === "merge")).toMatchObject([{ title: "B" }]);
  // The order that ralph-orchestrator's own writer keeps to.
  const steps = linesOf(project.read(".ralph/merge-queue.jsonl")).map((line) => JSON.parse(line));
  for (const id of new Set(steps.map(({ loop_id }) => loop_id))) {
    const types = steps.flatMap(({ loop_id, event }) => (loop_id === id ? event.type : []));
    expect(types.join(" ")).toMatch(/^(queued merging )+merged$/);
  }
  expectCleanCheckout(project);
  expectNothingLeft(project);
});

test("a conflict, or a file in the way, holds up only its own branch", async () => {
  const project = await createQueue({
    tasks: [..."ABCD"],
    agent: "case $task in A|B) echo $task > shared;; esac; finish",
    config: "[parallel]\nmax_mend_attempts = 0",
  });
  project.write({ "C.txt": "mine\n" });

  const merges = await project.json(PROCESS);

  expect(merges.map(({ status }) => status)).toEqual(["merged", "needs-review", "waiting", "merged"]);
  expect(gateRuns(project)).toEqual(["A.txt D.txt rule.txt"]);
  expect(project.read("C.txt")).toBe("mine\n");
});

test("a task's proof owes nothing to the checks of others in its batch", async () => {
  const project = await createQueue({
    tasks: "- [ ] A\n  - Verify: `test -e A.txt`\n- [ ] B\n- [ ] C\n",
    gates: [],
    config: `[[gates.check]]\ncommand = '${NOTE_RUN}'\npaths = ["B.txt"]`,
  });

  await ralphExits(0, project, PROCESS);

  expect(gateRuns(project)).toHaveLength(1);
  expect((await project.json(["status"])).tasks.map(({ proof }) => proof)).toEqual(["proved", "checked", "unverified"]);
});

test("a batch is checked with the submodule commits of all its branches", async () => {
  const project = await createQueue(
    {
      tasks: ["A", "B"],
      gates: ['cat vendor/lib >> "$HOME/runs"'],
      agent: "[ $task = A ] || { echo B > vendor/lib; git -C vendor commit -qam B; }; finish",
    },
    addSubmodule,
  );

  await ralphExits(0, project, PROCESS);

  expect([gateRuns(project), project.read("vendor/lib")]).toEqual([["B"], "B\n"]);
  expectCleanCheckout(project);
});

test("a kill while a batch moves the checkout is taken back whole, and its checks are not run again", async () => {
  const project = await createQueue({
    tasks: ["A", "B"],
    files: { shared: "A\n\n\n\nB\n" },
    agent: 'sed "s/$task/done/" shared > new; mv new shared; finish',
  });
  // By the time that this hook sees main, the files have moved and the branch has not.
  project.write({
    ".git/hooks/reference-transaction": `#!/bin/sh
      [ "$1" = prepared ] && grep -q refs/heads/main && mkdir "$HOME/landing" 2>/dev/null || exit 0
      until [ -e "$HOME/go" ]; do sleep 0.05; done; exit 1`,
  });
  const run = project.start(PROCESS);
  await until(() => project.exists(`${project.sandbox.home}/landing`));
  run.child.kill("SIGKILL");
  await until(() => run.child.signalCode);
  project.write({ [`${project.sandbox.home}/go`]: "" });

  await ralphExits(0, project, PROCESS);

  expect([project.read("shared"), gateRuns(project).length]).toEqual(["done\n\n\n\ndone\n", 1]);
  expectCleanCheckout(project);
  expectNothingLeft(project);
});

test("a tree that passed as a claim is checked again only on the clean checkout", async () => {
  const project = createLoop({ tasks: ["A", "B"], gates: [NOTE_RUN] });

  await ralphExits(0, project, ["run", "--max-workers", "1"]);

  expect(gateRuns(project)).toEqual(["*.txt", "A.txt", "A.txt B.txt", "A.txt B.txt"]);
});

test("a gate that was added since a branch passed is run on its merge, once", async () => {
  const project = createLoop({ config: "[parallel]\nmax_mend_attempts = 0" });
  await ralphExits(1, project, ["run", "--parallel", "--no-auto-merge"]);
  const config = project.read(".ralph/ralph.toml").replace('["true"]', `["true", '${NOTE_RUN}; false']`);
  project.write({ ".ralph/ralph.toml": config });

  await ralphExits(1, project, PROCESS);

  expect([(await onlyLoop(project)).status, gateRuns(project)]).toEqual(["needs-review", ["A.txt"]]);
});

test("status shows what is being checked, and what waits", async () => {
  const project = createLoop({
    tasks: [..."ABCD"],
    agent: `${meet(4)}; [ $task = A ] || await_release $task; finish`,
    gates: [
      `[ "$RALPH_TASK_ID" -o ! -e B.txt ] || until [ -e "$HOME/go-$(ls ?.txt | wc -l | tr -d ' ')" ]; do sleep 0.05; done`,
    ],
  });
  const status = async () => (await project.ralph(["status"])).stdout;
  const untilShown = (text: RegExp) => until(async () => text.test(await status()));
  const run = project.start(["run", "--max-workers", "4"]);
  await until(() => run.output().includes("Done: A"));
  project.release("B");
  await until(() => run.output().includes("Merging: task-2"));
  for (const task of "CD") project.release(task);

  await untilShown(/^Checking 1 merge: B\nQueued +2 merges: [CD]/m);
  const { tasks, running } = await project.json(["status"]);
  expect(tasks.slice(1, 3)).toMatchObject([
    { reason: "its merge is being checked" },
    { reason: "waiting to be merged" },
  ]);
  expect(running[0].merge_queue).toMatchObject({ checking: [{ title: "B" }], waiting: [{}, {}] });
  project.write({ [`${project.sandbox.home}/go-2`]: "" });
  await untilShown(/^Checking 2 merges together: [CD]/m);
  project.write({ [`${project.sandbox.home}/go-4`]: "" });

  expect((await run.finished).code, run.output()).toBe(0);
  expectNothingLeft(project);
});

test("max_gates keeps the gates of two runs and their workers apart, each list in one piece", async () => {
  const project = createLoop({
    tasks: [..."ABCD"],
    agent: `${meet(4)}; finish`,
    gates: ['mkdir "$HOME/port" || touch "$HOME/clash"; sleep 0.1', 'rmdir "$HOME/port"'],
    config: "[parallel]\nmax_gates = 1\nmax_workers = 2",
  });

  const runs = [project.start(["run", "--parallel"])];
  await until(() => project.calls().length > 0);
  runs.push(project.start(["run", "--parallel"]));

  for (const run of runs) expect((await run.finished).code, run.output()).toBe(0);
  expect(project.exists(`${project.sandbox.home}/clash`)).toBe(false);
  expect(Object.values(await statuses(project))).toEqual(["done", "done", "done", "done"]);
});

test("a stop ends the wait for a turn at the gates", async () => {
  const project = createLoop({
    tasks: [..."ABC"],
    gates: ['[ -z "$RALPH_TASK_ID" ] || { echo >> "$HOME/runs"; sleep 600; }'],
    config: "[parallel]\nmax_gates = 2",
  });
  const run = project.start(["run", "--parallel"]);
  await until(() => run.output().includes("only 2 gates may run at once"));

  await ralphExits(0, project, ["loops", "stop"]);

  await run.finished;
  expect(project.read(`${project.sandbox.home}/runs`)).toBe("\n\n");
});
