import { createLoop } from "@ralph/testkit/project";
import { describe, expect, test } from "vitest";
import { runAndRead } from "./calculator.ts";

const TASKS = "- [ ] Greet\n  - Verify: `grep -q hello greeting`\n- [ ] Rewrite\n  - Depends on: 1\n- [ ] Other\n";

/** "Rewrite" undoes "Greet". When it comes back, its agent does `repair`. */
const createBreakage = ({ repair = "", verdict = false, ...options } = {}) =>
  createLoop({
    tasks: TASKS,
    loop: { max_attempts_per_task: 1 },
    agent: `case $RALPH_ROLE:$task in
      judge:*) echo 'JUDGE_SIGNAL: ${verdict}' ;;
      *:Greet) echo hello > greeting; tick ;;
      *:Rewrite) if grep -q bye greeting; then ${repair || ":"}; else echo bye > greeting; fi; tick ;;
      *) finish ;;
    esac`,
    ...options,
  });

describe.for([[[]], [["--parallel"]]])("a task that breaks an earlier one %j", ([flags]) => {
  test("is named, and goes back to an agent", async () => {
    const project = createBreakage({ repair: "echo hello >> greeting" });

    const { code, all } = await runAndRead(project, flags);

    expect(code).toBe(0);
    expect(all).toMatch(/Task 2 \(Rewrite\) broke task 1 \(Greet\)/);
    expect(project.calls().at(-1)).toMatchObject({
      title: "Rewrite",
      prompt: expect.stringContaining("grep -q hello"),
    });
    expect(project.git("show", "main:greeting")).toBe("bye\nhello");
  });

  test("fails the run if it stays broken", async () => {
    const { code, tasks } = await runAndRead(createBreakage(), flags);

    expect(code).toBe(1);
    expect(tasks[1]).toMatchObject({ status: "blocked", reason: expect.stringContaining("task 1 (Greet)") });
  });

  test("stands, with a flag, where the judge rules the old check superseded", async () => {
    const { code, tasks } = await runAndRead(createBreakage({ verdict: true }), flags);

    expect(code).toBe(0);
    expect(tasks[1]).toMatchObject({ status: "done", flags: [{ kind: "superseded" }] });
  });
});

test("there is none after a limit", async () => {
  const { code, all } = await runAndRead(createBreakage(), ["--max-iterations", "2"]);

  expect(code).toBe(2);
  expect(all).not.toContain("clean checkout");
});

test("without commits there is nothing to check out", async () => {
  const { code, all } = await runAndRead(createBreakage({ config: "[git]\nauto_commit = false" }));

  expect(code).toBe(0);
  expect(all).not.toContain("clean checkout");
});

test("a task that rests on a file of the user's that no commit has is sent back", async () => {
  const project = createLoop({
    gates: ["sh main.sh"],
    files: { "main.sh": "true\n", ".gitignore": "local.sh\n" },
    agent: `if [ $call = 1 ]; then echo '. ./local.sh' > main.sh; else echo 'echo hi' > main.sh; fi; tick`,
    config: '[proof]\ncode = ["main.sh"]',
  });
  project.write({ "local.sh": "echo hi\n" });

  const { code, all } = await runAndRead(project);

  expect(code).toBe(0);
  expect(all).toMatch(/Task 1 \(A\) broke a gate/);
  expect(project.git("show", "main:main.sh")).toBe("echo hi");
});

test.for([
  ["", [expect.stringMatching(/cannot pass on a clean checkout.*setup_command/)]],
  ['[parallel]\nsetup_command = "touch installed"', []],
])("a gate that needs a set-up is not called red (%j)", async ([config, notes]) => {
  const project = createLoop({ gates: ["test -e installed"], files: { ".gitignore": "installed\n" }, config });
  project.write({ installed: "" });

  const { code, task } = await runAndRead(project);

  expect({ code, ...task }).toMatchObject({ code: 0, verified: true });
  expect((await project.json(["report"])).notes).toEqual(notes);
});

test("where a clean checkout cannot pass, a broken task is still found", async () => {
  const project = createBreakage({
    tasks: TASKS.replace("grep -q", "test -e installed && grep -q"),
    files: { ".gitignore": "installed\n" },
    repair: "echo hello >> greeting",
  });
  project.write({ installed: "" });

  expect((await runAndRead(project)).all).toContain("broke task 1");
});
