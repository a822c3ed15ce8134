import { PRESETS } from "@ralph/agents/acp/presets";
import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";

function projectWith(programs, config = "") {
  const project = createProject({ ".ralph/PRD.md": "- [ ] One\n", ".ralph/ralph.toml": config });
  for (const name of programs) project.write({ [`${project.sandbox.bin}/${name}`]: "#!/bin/sh\necho 1.2.3\n" });
  return project;
}

const commandOf = async (project, ...flags) => (await project.json(["run", "--dry-run", ...flags])).argv.join(" ");

test("init and diagnose name the agents that are installed, and a run takes the first", async () => {
  const project = projectWith(["goose", "cursor-agent"]);

  expect((await project.ralph(["init"])).stdout).toMatch(/Agent +cursor \(also installed: goose\)/);
  expect(await project.json(["init"])).toMatchObject({ agent: "cursor", installed_agents: ["cursor", "goose"] });
  expect((await project.ralph(["diagnose"])).all).toMatch(/cursor 1\.2\.3.*also installed, for --agent: goose/s);
  expect(await commandOf(project)).toBe("cursor-agent acp");
});

test("a runner outranks a preset: by its name, and as the only runner", async () => {
  const project = projectWith(["copilot", "qwen"], '[runners.qwen]\nargv = ["qwen", "-p", "{prompt}"]\n');

  expect(await commandOf(project)).toBe("qwen -p {prompt}");
  expect(await commandOf(project, "--agent", "qwen", "--model", "big")).toBe("qwen -p {prompt}");
  expect(await commandOf(project, "--agent", "copilot", "--model", "big")).toMatch(/^copilot --acp .*--model big$/);
});

test("a preset that is not installed says how to get it", async () => {
  const { all } = await projectWith([]).ralph(["run", "--agent", "kiro"]);

  expect(all).toContain("kiro-cli was not found");
  expect(all).toContain(`Install Kiro CLI: see ${PRESETS.kiro.url}`);
});

test("in the sandbox a preset gets its own key and hosts, and not the forge's token", async () => {
  const project = projectWith(["copilot"], '[sandbox]\nenabled = true\nnetwork = "off"\n');
  const env = { COPILOT_GITHUB_TOKEN: "made-up", GH_TOKEN: "made-up", CURSOR_API_KEY: "made-up" };

  const { stdout } = await project.ralph(["run", "--dry-run"], { env });

  expect(stdout).toContain("*.githubcopilot.com");
  expect(Object.keys(env).filter((name) => stdout.includes(name))).toEqual(["COPILOT_GITHUB_TOKEN"]);
});
