import { createLoop } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { addSubmodule } from "./submodule.ts";

const PATCH = "echo $task >> vendor/lib; git -C vendor commit -qam $task";
const SET_UP = '[parallel]\nsetup_command = "git submodule update --init"';

test.for([
  [[], ""],
  [["--worktree"], ""],
  [["--parallel"], ""],
  [["--parallel"], SET_UP],
])("commits in a submodule reach the checkout, and later tasks build on them (%j, %j)", async ([flags, config]) => {
  const project = createLoop({
    tasks: "- [ ] A\n- [ ] B\n  - Depends on: 1\n- [ ] C\n",
    gates: ["test -e vendor/lib"],
    config,
    agent: `[ $task = C ] || { ${PATCH}; }; finish`,
  });
  addSubmodule(project);

  const { code, all } = await project.ralph(["run", ...flags]);

  expect(code, all).toBe(0);
  expect(project.read("vendor/lib")).toBe("v1\nA\nB\n");
  expect(project.git("status", "--short", "--untracked-files=no")).toBe("");
  expect((await project.json(["report"])).notes).toEqual([]);
});

test("they survive where only the worktree had the submodule", async () => {
  const project = createLoop({ config: SET_UP, agent: `${PATCH}; finish` });
  addSubmodule(project);
  project.git("submodule", "deinit", "--quiet", "--force", "vendor");
  await project.spawn(["rm", "-rf", ".git/modules"]).finished;

  await project.ralph(["run", "--parallel"]);
  project.git("submodule", "--quiet", "update", "--init");

  expect(project.read("vendor/lib")).toBe("v1\nA\n");
});

test("a blocked task's work in a submodule outlives its worktree, and comes back with an answer", async () => {
  const project = createLoop({
    agent: `if [ $call = 1 ]; then ${PATCH}; echo draft > vendor/draft; echo 'BLOCKED: which?'; else finish; fi`,
  });
  addSubmodule(project);

  const { all } = await project.ralph(["run", "--parallel"]);
  expect(project.git("-C", "vendor", "show", `${all.match(/in the submodule vendor, as (\S+)\./)[1]}:lib`)).toBe(
    "v1\nA",
  );
  expect(project.git("-C", "vendor", "log", "--all", "--format=", "--name-only")).toContain("draft");

  await project.ralph(["answer", "1", "That one"]);
  await project.ralph(["run", "--parallel"]);
  expect(project.read("vendor/lib")).toBe("v1\nA\n");
});

test("so does that of a discarded loop", async () => {
  const project = createLoop({ agent: `${PATCH}; finish` });
  addSubmodule(project);
  await project.ralph(["run", "--parallel", "--no-auto-merge"]);

  expect((await project.ralph(["loops", "discard", "task-1", "--yes"])).code).toBe(0);

  expect(project.git("-C", "vendor", "log", "--all", "--format=%s")).toContain("A");
});
