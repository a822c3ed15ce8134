import { createLoop, createProject, until, useSandbox } from "@ralph/testkit/project";
import { expect, test } from "vitest";

test.for(["forbid", "encourage"])("%s adds, lists and removes", async (verb) => {
  const project = createProject({ "src/a": "" });
  const said = async (...args: string[]) => (await project.ralph([verb, ...args], { cwd: "src" })).all;
  expect(await project.json([verb])).toEqual([]);
  expect(project.exists(".claude")).toBe(false);

  await said("Big", "rewrites");
  await said("add", "list");
  await said("--", "--force $(pushes)");
  await said("007");
  expect(await said("big  REWRITES")).toContain("Already");

  expect(await said("list")).toBe("1. Big rewrites\n2. list\n3. --force $(pushes)\n4. 007\n");
  expect(await said("remove", "2")).toBe("Removed: list\n");
  expect(await project.json([verb, "remove", "big rewrites"])).toEqual(["--force $(pushes)", "007"]);
  expect(await said("remove", "--all")).toBe("Removed 2 items.\n");
});

test.for([
  [" "],
  ["x".repeat(1001)],
  ["remove"],
  ["remove", "9"],
  ["list", "more"],
  ["remove", "--path", "a"],
  ["--project", "nowhere", "x"],
])("bad input %# is refused, and nothing is written", async (args) => {
  const project = createProject();

  expect(await project.ralph(["forbid", ...args])).toMatchObject({ code: 1, stdout: "" });
  expect(project.exists(".claude")).toBe(false);
});

test("the user is told that forbidden beats encouraged", async () => {
  const project = createProject();
  await project.ralph(["forbid", "Rewrites"]);

  expect((await project.ralph(["encourage", "rewrites"])).stderr).toContain("counts as forbidden");
  expect((await project.ralph(["encourage"])).stdout).toContain("overruled");
});

test("--project takes a name or a path, and a worktree shares the main checkout's lists", async () => {
  const sandbox = useSandbox();
  const [one, two] = [sandbox.project({}, { name: "one" }), sandbox.project({}, { name: "two" })];
  await two.ralph(["projects", "add", "."]);
  two.git("worktree", "add", "-q", "../linked");

  await one.ralph(["forbid", "--project", "two", "By name"]);
  await one.ralph(["forbid", "By path", "--project", "../two"]);
  await one.ralph(["forbid", "From a worktree"], { cwd: "../linked" });

  expect(await one.json(["forbid", "--project", "two", "list"])).toEqual(["By name", "By path", "From a worktree"]);
  expect(await one.json(["forbid", "list"])).toEqual([]);
});

test("writers at the same moment lose nothing", async () => {
  const project = createProject();
  const items = Array.from({ length: 8 }, (_, n) => `item ${n}`);

  await Promise.all([project.ralph(["scan"]), ...items.map((item) => project.ralph(["forbid", item]))]);

  expect((await project.json(["forbid", "list"])).toSorted()).toEqual(items);
  expect(project.git("status", "--porcelain", "-uall")).toBe("?? .claude/ralph-config.json");
});

test("--path adds a deny rule, and says when rules will not block", async () => {
  const project = createProject();

  const first = await project.ralph(["forbid", "--path", "migrations/**", "Already deployed"]);
  const rules = JSON.parse(project.read(".ralph/permissions.json"));
  project.write({ ".ralph/permissions.json": JSON.stringify({ ...rules, enforcement_mode: "warn" }) });
  const second = await project.ralph(["forbid", "--path", "migrations/**"]);

  expect(first).toMatchObject({ code: 0, stderr: "" });
  expect(rules.permissions).toEqual([{ pattern: "migrations/**", allow_write: false, reason: "Already deployed" }]);
  expect(second.stdout).toContain("Already denied");
  expect(second.stderr).toContain("only warn");
});

test("--path during a run says that the rule is held", async () => {
  const project = createLoop({ tasks: ["A"], agent: "touch began; until [ -e go ]; do sleep 0.05; done; finish" });
  const run = project.ralph(["run"]);
  await until(() => project.exists("began"));

  const { stdout, stderr } = await project.ralph(["forbid", "--path", "migrations/**"]);
  project.write({ go: "" });
  await run;

  expect(stderr).toContain("ralph config --accept");
  expect(stdout).not.toContain("apply from the next");
});
