import { createLoop } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { commitlintFiles, installHusky } from "./commitlint.ts";

const subjects = (project) => project.git("log", "--no-merges", "--reverse", "--format=%s").split("\n").slice(1);
const WORK = 'echo x > "file$RALPH_TASK_ID"; tick';

test("under commitlint and Husky, each title becomes a message that passes, unless the agent has a good one", async () => {
  const project = createLoop({
    tasks: ["Fix the API's totals.", `Add ${"very ".repeat(30)}long names`, "Good", "Bad"],
    files: commitlintFiles(),
    agent: `${WORK}; case $task in Good) echo 'COMMIT: perf(cart): add faster' ;; Bad) echo 'COMMIT: Did it' ;; esac`,
  });
  await installHusky(project);

  expect((await project.ralph(["run"])).code).toBe(0);

  expect(project.calls()).toHaveLength(4);
  expect(subjects(project)).toEqual([
    "fix: fix the API's totals",
    expect.stringMatching(/^feat: add very/),
    "perf(cart): add faster",
    "feat: bad",
  ]);
});

test("Husky's hooks run in a worktree", async () => {
  const project = createLoop({
    loop: { max_attempts_per_task: 1 },
    files: { ".husky/pre-commit": "test ! -e A.txt\n" },
  });
  await installHusky(project);

  expect((await project.json(["run", "--parallel"])).tasks[0].reason).toContain("a commit hook refused the commit");
});

test("the project's habits are followed without a hook too", async () => {
  const project = createLoop({ tasks: ["Document the cart"], agent: WORK });
  for (const subject of ["feat: one", "fix: two", "chore: three"])
    project.git("commit", "-qs", "--allow-empty", "-m", subject);

  await project.ralph(["run"]);

  expect(project.git("log", "-1", "--format=%B")).toMatch(/^docs: document the cart\n.*Signed-off-by: Dev/s);
});

const WANTS_TICKET = {
  ".git/hooks/commit-msg": '#!/bin/sh\ngrep -q "^SHOP-" "$1" || { echo "Error: name the ticket"; exit 1; }\n',
};

test("an agent whose message is refused may word another, which uses no attempt", async () => {
  const project = createLoop({
    loop: { max_attempts_per_task: 1 },
    agent: `finish; case $prompt in *"name the ticket"*) echo 'COMMIT: SHOP-7 Add A' ;; *) echo 'COMMIT: Add A' ;; esac`,
  });
  project.write(WANTS_TICKET);

  expect((await project.json(["run"])).tasks).toMatchObject([{ status: "done", attempts: 1 }]);
  expect(subjects(project)).toEqual(["SHOP-7 Add A"]);
});

test("where no message passes, the run ends with the remedy, and the next commits with no new call", async () => {
  const project = createLoop();
  project.write(WANTS_TICKET);

  expect(await project.json(["run"])).toMatchObject({
    message: expect.stringContaining("name the ticket"),
    hint: expect.stringContaining("commit_message_template"),
    tasks: [{ status: "open", attempts: 0 }],
  });
  project.write({
    ".ralph/ralph.toml": `${project.read(".ralph/ralph.toml")}[git]\ncommit_message_template = "SHOP-1 {title}"\n`,
  });

  expect((await project.ralph(["run"])).code).toBe(0);
  expect([project.calls().length, subjects(project)]).toEqual([1, ["SHOP-1 A"]]);
});
