import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const FILES = {
  "ralph.yml": "cli: {backend: codex}\nhats: {a: {name: A}}\n",
  ".ralph/ralph.toml": '[gates]\ncommands = ["make", "echo \\u001b[31m"]\n[runners.mine]\nargv = ["./a"]\n',
  "src/night.toml": "[loop]\nmax_iterations = 9\n",
};

test("shows each value and where it came from", async () => {
  const { code, stdout, stderr } = await createProject(FILES).ralph(["config", "-c", "night.toml"], { cwd: "src" });

  expect(code).toBe(0);
  expect(stdout).toMatch(/^loop.agent +ralph.yml +"codex"$/m);
  expect(stdout).toMatch(/^loop.max_iterations +src\/night.toml +9$/m);
  expect(stdout).toMatch(/^loop.max_cost_usd +default +not set$/m);
  expect(stdout).toMatch(/^runners.mine.argv +.ralph\/ralph.toml +\["\.\/a"\]$/m);
  expect(stdout).not.toContain("\x1b");
  expect(stderr).toBe("warning: These have no effect in ralph.yml: [hats].\n");
});

test("prints JSON, for the keys asked for", async () => {
  const project = createProject(FILES);
  expect(await project.json(["config", "fail_fast"])).toEqual({
    files: [project.path("ralph.yml"), project.path(".ralph/ralph.toml")],
    settings: [{ key: "gates.fail_fast", value: true, source: "default", description: expect.any(String) }],
    unused: [{ file: "ralph.yml", key: "[hats]" }],
  });
});

test("a broken file is an error with its line", async () => {
  const { code, stdout, stderr } = await createProject({ "ralph.yml": "\nmax_iterations: two\n" }).ralph(["config"]);
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toContain('ralph.yml:2: max_iterations must be a number, not "two".');
});

test("a misspelt key is answered with the nearest one", async () => {
  const project = createProject();
  for (const typed of ["max_itertions", "loop.max-iterations"]) {
    expect((await project.ralph(["config", typed])).stderr).toContain("Did you mean loop.max_iterations?");
  }
});

test("-c also takes key=value, by either tool's names, and that beats every file", async () => {
  const project = createProject(FILES);
  const words = ["event_loop.max_iterations=4", "src/night.toml", "core.specs_dir=a=b", "core.scratchpad=pad.md"];

  const { stdout, stderr } = await project.ralph(["config", ...words.flatMap((word) => ["-c", word])]);

  expect(stdout).toMatch(/^loop.max_iterations +--config +4$/m);
  expect(stdout).toMatch(/^files.specs_dir +--config +"a=b"$/m);
  expect(stderr).toContain("--config: core.scratchpad");
  expect((await project.ralph(["config", "-c", "loop.max_iterations=two"])).stderr).toContain("must be a number");
});
