import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { createProject } from "@ralph/testkit/project";
import { requireSamples } from "@ralph/testkit/requirements";
import type { Files } from "@ralph/testkit/sandbox";
import { expect, test } from "vitest";

const TOML = ".ralph/ralph.toml";
const manifest = (fields: object) => ({ "package.json": JSON.stringify(fields) });
const NODE = manifest({ scripts: { test: "vitest run", lint: "eslint .", "type-check": "tsc" } });

test("from a subfolder, it makes .ralph/ at the root and says what comes next", async () => {
  const project = createProject({ "src/deep/a.js": "" }, { name: `my "shop's" app` });

  const { code, stdout, stderr } = await project.ralph(["init"], { cwd: "src/deep" });

  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(readdirSync(project.path(".ralph")).sort().join(" ")).toBe(
    ".gitignore AGENTS.md FEEDBACK.md PRD.md PROMPT_build.md PROMPT_judge.md PROMPT_plan.md PROMPT_review.md progress.md ralph.toml specs templates",
  );
  expect(project.read(".ralph/progress.md") + project.read(".ralph/FEEDBACK.md")).toBe("");
  expect(project.git("status", "--porcelain")).toBe("?? .ralph/");
  expect(project.git("check-ignore", ".ralph/state.json")).toBe(".ralph/state.json");
  expect(stdout).toContain("no tasks yet");
  expect(stdout).toContain("Add tasks to ../../.ralph/PRD.md");
  expect(stdout).toContain("work will go unverified");
});

test.for<[string, Files, string[], string | null]>([
  ["npm", { ...NODE, "package-lock.json": "{}" }, ["npm run type-check", "npm run lint", "npm test"], "npm ci"],
  [
    "pnpm",
    { ...NODE, "pnpm-lock.yaml": "" },
    ["pnpm run type-check", "pnpm run lint", "pnpm test"],
    "pnpm install --frozen-lockfile",
  ],
  [
    "yarn",
    { ...NODE, "yarn.lock": "__metadata:" },
    ["yarn run type-check", "yarn run lint", "yarn test"],
    "yarn install --immutable",
  ],
  [
    "bun",
    { ...NODE, "bun.lock": "" },
    ["bun run type-check", "bun run lint", "bun run test"],
    "bun install --frozen-lockfile",
  ],
  [
    "TypeScript with no scripts",
    { ...manifest({ packageManager: "pnpm@10.0.0", devDependencies: { typescript: "5" } }), "tsconfig.json": "{}" },
    ["pnpm exec tsc --noEmit"],
    "pnpm install",
  ],
  [
    "npm's placeholder",
    manifest({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }),
    [],
    "npm install --no-package-lock",
  ],
  [
    "a watching test",
    manifest({ scripts: { test: "jest --watch", "test:ci": "jest" } }),
    ["npm run test:ci"],
    "npm install --no-package-lock",
  ],
  ["a broken package.json", { "package.json": "{" }, [], null],
  [
    "uv",
    { "pyproject.toml": "[tool.ruff]\n[tool.mypy]\n[tool.pytest.ini_options]", "uv.lock": "" },
    ["uv run mypy .", "uv run ruff check .", "uv run pytest"],
    "uv sync --inexact",
  ],
  [
    "a virtual environment",
    { "requirements.txt": "pytest==8\n", ".venv/bin/python": "" },
    [".venv/bin/python -m pytest"],
    "(test -d .venv || python3 -m venv .venv) && .venv/bin/pip install -r requirements.txt",
  ],
  [
    "unittest",
    { "tests/test_a.py": "class A(unittest.TestCase): pass" },
    ["python3 -m unittest discover -s tests"],
    null,
  ],
  [
    "Rust",
    { "Cargo.toml": "[workspace]" },
    ["cargo clippy --workspace --all-targets", "cargo test --workspace"],
    "cargo fetch",
  ],
  ["Go", { "go.mod": "module a" }, ["go vet ./...", "go test ./..."], "go mod download"],
  [
    "Make",
    { Makefile: "test := 1\n.PHONY: tests\ninstall:\n\ttrue\nlint check: a\n\ttrue\n" },
    ["make lint", "make check"],
    null,
  ],
  [
    "Go behind Make",
    { "go.mod": "module a", Makefile: "test:\r\n\tgo test\r\n" },
    ["go vet ./...", "make test"],
    "go mod download",
  ],
])("finds the checks and the install command of %s", async ([, files, gates, setup]) => {
  expect(await createProject(files).json(["init"])).toMatchObject({ gates, setup_command: setup });
});

test("projects in sub-folders become checks that a later init leaves alone", async () => {
  const project = createProject({ "it's api/go.mod": "module a", "web/package.json": NODE["package.json"] });

  const { gates, setup_command } = await project.json(["init"], { cwd: "web" });

  expect(gates).toEqual(expect.arrayContaining([`cd 'it'\\''s api' && go test ./...`, "cd web && npm test"]));
  expect(setup_command).toContain("(cd web && npm install --no-package-lock)");
  expect(project.read(TOML)).toContain('[[gates.check]]\ncommand = "npm test"\ncwd = "web"\npaths = ["web/**"]\n');
  project.write({ "Cargo.toml": "" });
  expect(await project.json(["init"])).toMatchObject({ gates, added_keys: [] });
});

test("init and run say so where no gate runs tests", async () => {
  const project = createProject({ ...manifest({ scripts: { test: "eslint ." } }), "PRD.md": "- [ ] A\n" });

  expect((await project.ralph(["init"])).stdout).toContain("no test gate");
  expect((await project.ralph(["run", "--dry-run", "--agent", "claude"])).stdout).toContain("npm test (no test gate");
  project.write(NODE);
  expect(await project.json(["init"])).toMatchObject({ has_test_gate: true });
});

test("copies into worktrees only the .env files that git ignores", async () => {
  const project = createProject({ ".gitignore": ".env\n.env.local\n", ".env": "A=1", ".env.test": "A=2" });
  expect((await project.json(["init"])).copy_files).toEqual([".env"]);
});

test("adopts the list that is there, and leaves it alone", async () => {
  const list = '{"userStories": [{"id": 1, "title": "A", "passes": true}, {"id": 2, "title": "B"}]}';
  const project = createProject({ "PRD.md": "Only prose.", "scripts/ralph/prd.json": list });

  expect((await project.ralph(["init"])).stdout).toContain("scripts/ralph/prd.json (1 of 2 tasks done)");
  expect(project.read(TOML)).toContain('\nprd = "scripts/ralph/prd.json"');
  expect(project.exists(".ralph/PRD.md")).toBe(false);
  expect(project.git("diff")).toBe("");
});

test("names a list that it cannot read, and one with no checkboxes", async () => {
  const broken = await createProject({ "prd.json": "{\n," }).ralph(["init"]);
  expect(broken.stderr).toContain("prd.json:2: not valid JSON");
  expect(broken.stdout).toContain("Fix prd.json");

  const emoji = await createProject({ "PRD.md": "✅ A" }).json(["init"]);
  expect(emoji).toMatchObject({ task_list: ".ralph/PRD.md", warnings: [expect.stringContaining("Emoji")] });
});

test.for([
  [["--format", "yaml"], "tasks.yaml"],
  [["--prd-file", "docs/plan.json"], "docs/plan.json"],
] as const)("%j starts the list %s", async ([flags, file]) => {
  expect(await createProject().json(["init", ...flags])).toMatchObject({
    task_list: file,
    progress: { total: 0 },
    warnings: [],
  });
});

test("a project that runs a prompt keeps its limits, and gets no list", async () => {
  const project = createProject({ "PROMPT.md": "Build it", "ralph.yml": "event_loop:\n  max_iterations: 7\n" });

  expect((await project.json(["init"])).task_list).toBeNull();
  expect((await project.json(["config", "loop.max_iterations"])).settings[0]).toMatchObject({
    value: 7,
    source: "ralph.yml",
  });
});

test("run again, it adds what is missing and keeps values, comments and line ends", async () => {
  const mine = "\ufeff# Mine\r\n[loop]\r\nmax_iterations = 7 # enough\r\n\r\n# My agent\r\n[runners.a]\r\nargv = ['a']";
  const project = createProject({ ...NODE, [TOML]: mine, ".ralph/PROMPT_build.md": "My prompt" });

  const first = await project.json(["init"]);
  const written = project.read(TOML);

  expect(first.added_keys).toEqual(expect.arrayContaining(["gates.commands", "loop.no_progress_limit"]));
  expect(first.created).toContain(".ralph/PROMPT_plan.md");
  expect(written).toMatch(
    /^\ufeff# Mine\r\n\[loop\]\r\nmax_iterations = 7 # enough\r\n.*\r\n\r\n# My agent\r\n\[runners.a\]\r\nargv = \['a'\]\r\n/s,
  );
  expect(written).not.toMatch(/[^\r]\n/);
  expect(project.read(".ralph/PROMPT_build.md")).toBe("My prompt");
  expect((await project.ralph(["init"])).stdout).toContain("Nothing was changed");
  expect(project.read(TOML)).toBe(written);
});

test("checks that appear later become gates, unless the user chose none", async () => {
  const project = createProject();
  await project.ralph(["init"]);
  project.write({ "go.mod": "module a" });
  expect((await project.json(["init"])).gates).toContain("go test ./...");

  project.write({ [TOML]: "gates = { commands = [] }\nloop.max_iterations = 3\n" });
  expect(await project.json(["init"])).toMatchObject({ gates: [], warnings: [expect.stringContaining("go test")] });
});

test("a broken config stops init, and --force archives it and keeps the rest", async () => {
  const kept = { ".ralph/PROMPT_build.md": "Mine", ".ralph/PRD.md": "- [ ] A\n", ".ralph/progress.md": "Log\n" };
  const project = createProject({ ...kept, [TOML]: "[loop" });

  expect(await project.ralph(["init"])).toMatchObject({ code: 1, stderr: expect.stringContaining(`${TOML}:1`) });
  expect(project.git("status", "--porcelain")).toBe("");

  const [first, second] = [await project.json(["init", "--force"]), await project.json(["init", "--force"])];
  expect(first.archive).toMatch(/^\.ralph\/archive\/\d{8}-\d{6}$/);
  expect(second.archive).not.toBe(first.archive);
  expect(project.read(`${first.archive}/ralph.toml`)).toBe("[loop");
  expect(project.read(`${first.archive}/PRD.md`)).toBe("- [ ] A\n");
  expect(project.read(TOML)).toContain("max_iterations = 50");
  for (const [file, text] of Object.entries(kept)) expect(project.read(file)).toBe(text);
});

test("--force keeps the list, and names the gates that it drops", async () => {
  const config = '[files]\nprd = "docs/todo.md"\n[gates]\ncommands = ["./check"]\n';
  expect(await createProject({ [TOML]: config, "docs/todo.md": "- [ ] A" }).json(["init", "--force"])).toMatchObject({
    task_list: "docs/todo.md",
    progress: { total: 1 },
    warnings: [expect.stringContaining("ralph.toml: ./check")],
  });
});

test("outside git it works and says what is needed, but not in the home folder", async () => {
  const project = createProject({ ".env": "" }, { git: false });
  expect(await project.ralph(["init"])).toMatchObject({ code: 0, stdout: expect.stringContaining("git init") });
  expect(await project.ralph(["init"], { cwd: project.sandbox.home })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("home folder"),
  });
});

test("a folder left by ralph-gold keeps its settings and tasks", async (context) => {
  const project = createProject();
  cpSync(join(requireSamples(context, "gold-run"), "dot-ralph"), project.path(".ralph"), { recursive: true });
  const before = project.read(TOML).split("\n");

  expect(await project.json(["init"])).toMatchObject({
    progress: { done: 3, total: 5 },
    gates: ["! grep -rq BROKEN src"],
  });
  expect(project.read(TOML).split("\n")).toEqual(expect.arrayContaining(before));
});
