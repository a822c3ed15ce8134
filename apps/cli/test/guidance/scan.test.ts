import { createProject, useSandbox } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const GUIDANCE = ".claude/ralph-config.json";

/** A project below the home folder, with one finding of each severity. */
function constrained() {
  const sandbox = useSandbox();
  return sandbox.project(
    {
      "src/load.js": `\nread("${sandbox.home}/data.csv");\n`,
      "app.toml": 'cache = "/Users/someone/cache"\nruns = "outputs/runs/"\n',
      "README.md": "Mine is in /home/bob/src.\n",
    },
    { name: "home/app" },
  );
}

test("people get findings by severity, with place, text and remedy", async () => {
  const project = constrained();

  const { code, stdout, stderr } = await project.ralph(["scan"], { cwd: "src" });

  expect({ code, stderr }).toEqual({ code: 2, stderr: "" });
  expect(stdout).toMatch(/CRITICAL.*HIGH.*MEDIUM.*LOW/s);
  expect(stdout).toContain(`src/load.js:2  ${project.sandbox.home}/data.csv`);
  expect(stdout).toContain("Remedy: Use a path relative to the project");
  expect(stdout).toContain("4 findings: 1 critical, 1 high, 1 medium, 1 low.");
});

test("JSON and NDJSON hold the same result, and --severity shortens it", async () => {
  const project = constrained();

  const result = await project.json(["scan", "--severity", "HIGH"]);
  const { stdout } = await project.ralph(["scan", "--ndjson", "--quiet", "--severity", "high"]);

  expect(result).toMatchObject({
    project_dir: project.root,
    main_repo_root: project.root,
    worktree_type: "main",
    error: null,
    constraints: [
      { severity: "critical", category: "hardcoded_path", description: expect.stringMatching(/src\/load.js:2$/) },
      { severity: "high", file: "app.toml", line: 1, value: "/Users/someone/cache" },
    ],
  });
  expect(result.builtin_busywork).toHaveLength(10);
  expect(
    stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { _type: "metadata", project_dir: project.root },
    ...result.constraints.map((finding: object) => ({ _type: "constraint", ...finding })),
    ...result.builtin_busywork.map((busywork: object) => ({ _type: "busywork", ...busywork })),
  ]);
});

test("saved results, under any name, are no findings of the next scan", async () => {
  const project = constrained();
  const first = await project.json(["scan"]);

  for (const file of ["out/a.json", "b.ndjson", "report"]) await project.ralph(["scan", "--output", file]);

  expect(JSON.parse(project.read("out/a.json")).constraints).toEqual(first.constraints);
  expect(project.read("report")).toContain("4 findings");
  expect((await project.json(["scan"])).constraints).toEqual(first.constraints);
  expect(JSON.parse(project.read(GUIDANCE))).toMatchObject({
    version: "3.0.0",
    constraint_scan: { worktree_type: "main", constraints: first.constraints },
  });
  expect(JSON.parse(project.read("../.claude/ralph-constraint-scan-results.json")).constraints).toEqual(
    first.constraints,
  );
});

test("a personal hook's command is shown, but not saved in the project", async () => {
  const project = createProject({ "../home/.claude/settings.json": '{"hooks":{"Stop":[{"command":"ping s3cret"}]}}' });

  expect(await project.ralph(["scan"])).toMatchObject({ code: 0, stdout: expect.stringContaining("ping s3cret") });
  expect(project.read(GUIDANCE)).not.toContain("s3cret");
});

test("an acknowledgement outlives moved lines, covers no new finding, and can be taken back", async () => {
  const project = constrained();
  const status = async (...args: string[]) => (await project.ralph(["scan", "-q", ...args])).code;
  const [{ id }] = (await project.json(["scan"])).constraints;

  expect(await status("--acknowledge", "hardcoded-none")).toBe(1);
  expect(await status("--acknowledge", id)).toBe(0);
  project.write({ "src/load.js": `\n\n\n${project.read("src/load.js")}` });
  expect(await status()).toBe(0);
  project.write({ "new.sh": `cd ${project.sandbox.home}` });
  expect(await status()).toBe(2);
  expect(await status("--acknowledge", "all")).toBe(0);
  expect(await status("--reopen", id)).toBe(2);
});

test("the project's config adds patterns and ignores paths, and of itself only the gates are scanned", async () => {
  const project = constrained();
  const { home } = project.sandbox;
  project.write({
    "db.ini": "host = prod-db-7\n",
    ".ralph/ralph.toml": `[gates]\ncommands = ["${home}/check.sh"]\n[runners.mine]\nargv = ["${home}/agent"]
[scan]\nignore = ["src/", "*.md", "app.toml"]\n[[scan.patterns]]\npattern = 'prod-db-\\d'\nseverity = "critical"\n`,
  });

  expect((await project.json(["scan"])).constraints).toMatchObject([
    { severity: "critical", file: "db.ini", value: "prod-db-7" },
    { severity: "high", file: ".ralph/ralph.toml", line: 2 },
  ]);
});

test("--project takes any folder, a linked worktree as itself", async () => {
  const project = createProject({ "src/a.sh": "" });
  project.git("worktree", "add", "-q", "../linked");

  expect(await project.json(["scan", "--project", "linked/src"], { cwd: ".." })).toMatchObject({
    worktree_type: "linked",
    main_repo_root: project.root,
  });
  expect(await project.json(["scan", "--project", "../tmp"])).toMatchObject({
    worktree_type: "not_git",
    constraints: [],
  });
});

test.for([["--project", "nowhere"], ["--severity", "grave"], ["--json", "--ndjson"], ["--interactive"]])(
  "%s is an error",
  async (args) => {
    expect(await createProject().ralph(["scan", ...args])).toMatchObject({ code: 1, stdout: "" });
  },
);

test.for(['{"maxLoops": 3}', '{"version": "3.0.0",'])("%s is reported and kept, and the scan goes on", async (text) => {
  const project = constrained();
  project.write({ [GUIDANCE]: text });

  expect(await project.ralph(["scan"])).toMatchObject({ code: 2, stderr: expect.stringContaining(GUIDANCE) });
  expect(project.read(GUIDANCE)).toBe(text);
});

test("a file's name and text cannot steer the terminal", async () => {
  const project = createProject({ "a\x1b[2J.sh": "cat /home/bob/\x1bc\x07x" });

  const { stdout } = await project.ralph(["scan"]);

  expect(stdout).toContain("a.sh:1  /home/bob/x");
  expect(stdout).not.toContain("\x1b");
});
