import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isRunning } from "@ralph/testkit/processes";
import { createLoop, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { openTerminal } from "../guidance/terminal.ts";
import {
  afterMergeOf,
  expectCleanCheckout,
  expectNothingLeft,
  linesOf,
  meet,
  queueSteps,
  ralphBranches,
  ralphExits,
  savedRefs,
  statuses,
  untilCalls,
} from "./scenes.ts";

const PARALLEL = ["run", "--parallel"];

test("runs ready tasks at once, each in its own worktree, and merges them all", async () => {
  const project = createLoop({ tasks: ["A", "B", "C", "D"], agent: `${meet(3)}; pwd > "$task.where"; finish` });

  expect(await ralphExits(0, project, PARALLEL)).toContain("The task list is complete");

  expect(project.built().sort()).toEqual(["A", "B", "C", "D"]);
  expect(project.read("B.where")).toBe(`${project.path(".ralph/worktrees/2")}\n`);
  expect(project.git("show", "main:.ralph/PRD.md").match(/\[x\]/g)).toHaveLength(4);
  expect((await project.json(["status"])).tasks.every((task) => task.verified)).toBe(true);
  expect(queueSteps(project).filter((step) => step === "merged")).toHaveLength(4);
  expect(savedRefs(project)).toEqual([]);
  expectCleanCheckout(project);
  expectNothingLeft(project);
});

const LISTS = {
  "PRD.md": "- [ ] A\n  - Group: db\n- [ ] B\n  - Group: db\n- [ ] C\n- [ ] D\n  - Depends on: 3\n",
  "prd.json": JSON.stringify(
    {
      stories: [
        { id: "a", title: "A", passes: false, group: "db" },
        { id: "b", title: "B", passes: false, group: "db" },
        { id: "c", title: "C", passes: false },
        { id: "d", title: "D", passes: false, depends_on: ["c"] },
      ],
    },
    null,
    1,
  ),
  "tasks.yaml": `version: 1\ntasks:\n${["A\n    group: db", "B\n    group: db", "C", "D\n    depends_on: [3]"].map((rest, index) => `  - id: ${index + 1}\n    title: ${rest}\n    completed: false\n`).join("")}`,
};

test.for(Object.keys(LISTS))("honours groups and dependencies in %s", async (file) => {
  const project = createLoop({
    tasks: null,
    files: { [`.ralph/${file}`]: LISTS[file as keyof typeof LISTS] },
    agent: String.raw`${meet(2)}; ls > "$task.saw"; finish
      awk -v title="$task" '$0 ~ "title\"?: \"?" title { mine = 1 } mine && sub(/false/, "true") { mine = 0 } 1' "$RALPH_TASK_FILE" > list.new
      mv list.new "$RALPH_TASK_FILE"`,
  });

  await ralphExits(0, project, ["run", "--max-workers", "4"]);

  expect(project.built().slice(0, 2).sort()).toEqual(["A", "C"]);
  expect(project.read("B.saw")).toContain("A.txt");
  expect(project.read("D.saw")).toContain("C.txt");
  expect(await statuses(project)).toEqual({ A: "done", B: "done", C: "done", D: "done" });
  expectCleanCheckout(project);
});

test.for(["committed", "untracked", "ignored"])("carries notes and new tasks home with .ralph/ %s", async (how) => {
  const project = createLoop({
    tasks: ["A", "B"],
    files: { ".ralph/AGENTS.md": "Old note\n", ".ralph/specs/api.md": "The spec\n", ".ralph/progress.md": "Begun\n" },
    agent: `${meet(2)}
      cp .ralph/specs/api.md "$task.spec"
      echo "Learnt by $task" >> .ralph/AGENTS.md
      echo "Progress of $task" >> .ralph/progress.md
      case $task in A|B) echo "- [ ] after-$task" >> "$RALPH_TASK_FILE"; echo new > ".ralph/specs/$task.md";; esac
      finish; git add -A; git commit -qm "Do $task"`,
  });
  if (how !== "committed") {
    project.git("rm", "-rq", "--cached", ".ralph");
    if (how === "ignored") project.write({ ".git/info/exclude": ".ralph/\n" });
    project.git("commit", "-qm", "Keep .ralph out");
  }

  expect(await ralphExits(0, project, PARALLEL)).not.toMatch(/^ *[\d:]+ (\[\d\] )?! /m);

  const titles = ["A", "B", "after-A", "after-B"];
  expect(project.built().sort()).toEqual(titles);
  expect(project.read("A.spec")).toBe("The spec\n");
  expect(project.read(".ralph/specs/B.md")).toBe("new\n");
  expect(linesOf(project.read(".ralph/AGENTS.md")).sort()).toEqual([
    ...titles.map((title) => `Learnt by ${title}`),
    "Old note",
  ]);
  expect(project.read(".ralph/progress.md").match(/^(Begun|Progress of .*)$/gm)).toHaveLength(5);
  expect(project.git("ls-files", ".ralph") === "").toBe(how !== "committed");
  expectCleanCheckout(project);
  expectNothingLeft(project);
});

test("notes that many workers write at the same moment are all kept", async () => {
  const tasks = [..."ABCDEF"];
  const agent = `echo "Learnt by $task" >> .ralph/AGENTS.md; finish; touch "$RECORDS/ready-$task"
    until [ -e "$RECORDS/ready-A" -a -e "$RECORDS/ready-F" ]; do sleep 0.01; done`;
  const project = createLoop({ tasks, agent: `${meet(6)}; ${agent}`, files: { ".ralph/AGENTS.md": "" } });

  await ralphExits(0, project, ["run", "--max-workers", "6"]);

  expect(linesOf(project.read(".ralph/AGENTS.md")).sort()).toEqual(tasks.map((task) => `Learnt by ${task}`));
});

test("a worker may split its task, but not tick or remove another's", async () => {
  const project = createLoop({
    tasks: ["Big", "Other"],
    agent: String.raw`case $call in
      1) printf -- '- [ ] First\n- [ ] Second\n- [x] Other\n' > "$RALPH_TASK_FILE";;
      2) echo "- [ ] $task" > "$RALPH_TASK_FILE"; echo draft > draft.txt;;
      *) finish;;
    esac`,
  });

  const output = await ralphExits(0, project, ["run", "--max-workers", "1"]);

  expect(output).toContain('Unticked "Other"');
  expect(output).toContain("open tasks were removed");
  expect(await statuses(project)).toEqual({ First: "done", Second: "done", Other: "done" });
  expect(project.exists("Other.txt")).toBe(true);
});

test("an agent that resets its worktree takes no uncommitted task or note from the checkout", async () => {
  const project = createLoop({
    files: { ".ralph/AGENTS.md": "Old note\n" },
    agent: 'if [ "$call" = 1 ]; then git reset -q --hard; else finish; fi',
  });
  project.write({ ".ralph/AGENTS.md": "New note\n", ".ralph/PRD.md": "- [ ] Reworded\n" });

  await ralphExits(0, project, PARALLEL);

  expect(project.read(".ralph/AGENTS.md")).toBe("New note\n");
  expect(project.read(".ralph/PRD.md")).toBe("- [x] Reworded\n");
});

test("a new worktree gets the listed files and the set-up command, and neither is merged", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    files: { ".gitignore": ".env\ndeps/\n" },
    config:
      '[parallel]\nsetup_command = "mkdir deps && cp .env deps/env && touch stamp"\ncopy_files = [".env", "local/key", "typo"]',
    agent: 'cat deps/env local/key > "$task.saw"; finish; git add -A',
  });
  project.write({ ".env": "secret\n", "local/key": "key\n" });

  expect(await ralphExits(0, project, PARALLEL)).toContain("copy_files names typo, which does not exist");

  expect(project.read("B.saw")).toBe("secret\nkey\n");
  expect(linesOf(project.git("ls-files", ":!.ralph"))).toEqual([".gitignore", "A.saw", "A.txt", "B.saw", "B.txt"]);
  expect(savedRefs(project)).toEqual([]);
  expectNothingLeft(project);
});

test("a failing set-up command ends the run before any call, and says what it printed", async () => {
  const project = createLoop({ tasks: ["A", "B"], config: '[parallel]\nsetup_command = "echo no lock file; exit 1"' });

  expect(await ralphExits(1, project, PARALLEL)).toContain("failed in a new worktree: no lock file");

  expect(project.calls()).toEqual([]);
  expectNothingLeft(project);
});

test("a gate that only all tasks together turn green binds on the last merge", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    gates: ["test -e A.txt && test -e B.txt"],
    agent: `${meet(2)}; [ "$task" = A ] || ${afterMergeOf("A.txt")}; [ "$task" = A ] || until grep -q 'x. A' ../../PRD.md; do sleep 0.05; done; finish`,
  });

  await ralphExits(0, project, PARALLEL);

  expect(project.calls()).toHaveLength(2);
});

test("a worker takes its next task while its last one is being merged", async () => {
  const project = createLoop({
    tasks: ["A", "B", "C"],
    agent: `touch "$HOME/began-$task"; [ $task != B ] || ${afterMergeOf("A.txt")}; finish`,
    // Only the gate of a merge has no task, and A's file.
    gates: [`[ "$RALPH_TASK_ID" ] || [ ! -e A.txt ] || until [ -e "$HOME/began-C" ]; do sleep 0.05; done`],
    config: "[proof]\nsame_tree = false",
  });

  await ralphExits(0, project, ["run", "--max-workers", "2"]);

  expect(await statuses(project)).toEqual({ A: "done", B: "done", C: "done" });
  expectNothingLeft(project);
});

test("a blocked task's work goes to a branch, and the others go on", async () => {
  const project = createLoop({
    tasks: "- [ ] bad\n- [ ] B\n  - Depends on: 1\n- [ ] C\n",
    gates: ["test ! -e bad.txt"],
    loop: { max_attempts_per_task: 2 },
  });

  await ralphExits(1, project, PARALLEL);

  expect(project.built().sort()).toEqual(["C", "bad", "bad"]);
  expect(await statuses(project)).toEqual({ bad: "blocked", B: "open", C: "done" });
  expect(ralphBranches(project)).toEqual(["ralph/blocked/1"]);
  expect(project.git("show", "ralph/blocked/1:bad.txt")).toBe("bad");
  expect(await project.json(["loops", "list"])).toEqual([]);
});

test("the iteration limit and the cost cap count all workers together", async () => {
  const project = createLoop({
    tasks: [..."ABCDEFGHI"],
    format: "claude",
    agent: `[ "$call" != 3 ] || ${meet(4)}; finish; result Done 0.4`,
  });

  await ralphExits(2, project, [...PARALLEL, "--max-iterations", "2"]);
  expect(project.calls()).toHaveLength(2);

  expect(await ralphExits(2, project, ["run", "--max-workers", "2", "--max-cost", "1"])).toContain("cost cap");
  expect(project.calls()).toHaveLength(4);
  expect(await project.json(["status"])).toMatchObject({ progress: { done: 4 }, cost_usd: expect.closeTo(1.6) });
  expectNothingLeft(project);
});

test.for([
  { costOfA: 1, built: ["A", "B"], code: 2 },
  { costOfA: 0.9, built: ["A", "B", "C"], code: 0 },
])("a call of $costOfA counts against the cap while its gates still run", async ({ costOfA, built, code }) => {
  const project = createLoop({
    tasks: ["A", "B", "C"],
    format: "claude",
    gates: ['[ "$RALPH_TASK_TITLE" != A ] || { touch "$HOME/gate"; until [ -e "$HOME/go" ]; do sleep 0.05; done; }'],
    agent: `${meet(2)}; finish
      if [ "$task" = A ]; then result Done ${costOfA}; else until [ -e "$HOME/gate" ]; do sleep 0.05; done; result Done; fi`,
  });
  const run = project.start(["run", "--max-workers", "2", "--max-cost", "1"]);
  await until(() => run.output().includes("Done: B") && !ralphBranches(project).join().includes("task-2"));
  project.write({ [join(project.sandbox.home, "go")]: "" });

  expect((await run.finished).code, run.output()).toBe(code);
  expect(project.built().sort()).toEqual(built);
});

test("one worker's usage limit holds back all, and uses no iteration", async () => {
  const project = createLoop({
    tasks: ["A", "B", "C"],
    format: "claude",
    loop: { max_iterations: 3, max_attempts_per_task: 1 },
    agent: `${meet(2)}
      if [ "$task" = A ] && [ ! -e "$RECORDS/reset" ]; then
        reset=$(($(date +%s) + 2)); echo $reset > "$RECORDS/reset"
        echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$reset'}}'
        echo '{"type":"result","subtype":"success","is_error":true,"api_error_status":429,"result":"Usage limit reached"}'
        exit 1
      fi
      [ "$task" != B ] || await_release B
      date +%s > "$task.time"; finish; result Done`,
  });
  const run = project.start(["run", "--max-workers", "2"]);
  await until(() => run.output().includes("Waiting until"));
  project.release("B");

  expect((await run.finished).code, run.output()).toBe(0);
  const reset = Number(project.read(join(project.records, "reset")));
  expect(Number(project.read("A.time"))).toBeGreaterThanOrEqual(reset);
  expect(Number(project.read("C.time"))).toBeGreaterThanOrEqual(reset);
});

test("while a loop waits for its agent, it lands what another loop has finished", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    format: "claude",
    agent: `if [ "$task" = A ]; then
        echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$(($(date +%s) + 3600))'}}'
        echo '{"type":"result","subtype":"success","is_error":true,"api_error_status":429,"result":"Usage limit reached"}'
        exit 1
      fi
      finish; result Done`,
  });
  const waiting = project.start(["run"]);
  await until(() => waiting.output().includes("Waiting until"));

  await ralphExits(0, project, ["run", "--task-id", "2"]);

  expect(project.git("show", "main:B.txt")).toBe("B");
  await until(() => waiting.output().match(/Waiting until/g)?.length === 2);
});

test("stopping one worker stops the run, and the next run takes up each worktree", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    agent: `if [ -e "$task.draft" ]; then finish; else
      echo draft > "$task.draft"; echo "Note of $task" >> .ralph/progress.md; touch "$RECORDS/began-$task"; await_release never; fi`,
  });
  const run = project.start(PARALLEL);
  await until(() => ["A", "B"].every((task) => project.exists(join(project.records, `began-${task}`))));
  const loops = await project.json(["loops", "list"]);
  expect(loops.map(({ status, location }) => `${status} ${location}`).sort()).toEqual([
    "running (in-place)",
    "running .ralph/worktrees/1",
    "running .ralph/worktrees/2",
  ]);

  await ralphExits(0, project, ["loops", "stop", "task-2"]);
  expect((await run.finished).code).toBe(1);
  expect(project.calls().some(({ pid }) => isRunning(pid))).toBe(false);
  await ralphExits(0, project, ["clean"]);
  await ralphExits(0, project, ["loops", "prune"]);

  await ralphExits(0, project, ["run"]);
  expect(project.calls()).toHaveLength(4);
  expect(project.git("ls-files", "*.draft")).toBe("A.draft\nB.draft");
  expect(project.read(".ralph/progress.md").match(/Note of/g)).toHaveLength(2);
  expectCleanCheckout(project);
  expectNothingLeft(project);
});

test("each worker has a live line in the terminal, and a stream file for the monitor", async (context) => {
  const project = createLoop({ tasks: ["A", "B"], agent: 'echo "thinking about $task"; await_release all; finish' });
  const terminal = openTerminal(context, project, PARALLEL);
  await untilCalls(project, 2);
  await until(() => terminal.screen().match(/worker \d · task \d of 2 · thinking about/g)?.length === 2);
  const status = async () => (await project.ralph(["status"])).stdout;
  await until(async () => (await status()).match(/tasks at once|thinking about/g)?.length === 3);
  expect(await status()).not.toContain("Next");
  project.release("all");
  expect(await terminal.status()).toBe(0);
  expect(terminal.screen()).not.toContain("worker 1 ·");

  const folder = String(project.sandbox.env.RALPH_STREAM_DIR);
  const streams = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => readFileSync(join(folder, name), "utf8"));
  const thoughts = streams.map((text) => String(text.match(/^thinking about .$/gm) ?? ""));
  expect(thoughts.sort()).toEqual(["", "thinking about A", "thinking about B"]);
  expect(streams.every((text) => text.includes('"run_ended"'))).toBe(true);
});
