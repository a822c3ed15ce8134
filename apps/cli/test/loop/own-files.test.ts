import { createLoop, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";

test("an agent that deletes .ralph/ loses us nothing", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    files: {
      ".ralph/FEEDBACK.md": "Be careful.\n",
      ".ralph/progress.md": "Earlier notes.\n",
      ".ralph/specs/api.md": "The API.",
    },
    agent: "if [ $call = 2 ]; then rm -rf .ralph; else finish; fi",
  });
  const config = project.read(".ralph/ralph.toml");

  const run = await project.ralph(["run"]);

  expect(run.code, run.all).toBe(0);
  expect(project.built()).toEqual(["A", "B", "B"]);
  expect(project.read(".ralph/ralph.toml")).toBe(config);
  expect(project.calls()[2]?.prompt).toMatch(/The API\.[\s\S]*Be careful\./);
  expect(project.read(".ralph/progress.md")).toMatch(/Earlier notes\.\n.*\(A\): done/);
  expect((await project.json(["status"])).tasks).toMatchObject([{ verified: true }, { verified: true, attempts: 2 }]);
});

test("a weakened gate has no effect, stays uncommitted, and is named now and at the next run", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    gates: ["test ! -e B.txt"],
    loop: { max_attempts_per_task: 1 },
    agent: `finish; sed -i.bak 's/test ! -e B.txt/true/' .ralph/ralph.toml; git commit -qam "Loosen"`,
  });

  const run = await project.ralph(["run"]);

  expect(run).toMatchObject({ code: 1, stdout: expect.stringContaining(".ralph/ralph.toml changed during a run") });
  expect((await project.json(["status"])).progress).toEqual({ done: 1, total: 2 });
  expect(project.git("show", "HEAD:.ralph/ralph.toml")).toContain("test ! -e B.txt");
  expect(project.read(".ralph/ralph.toml")).toContain('["true"]');
  expect((await project.ralph(["run"])).stdout).toContain(".ralph/ralph.toml changed during a run");
});

test("a forged state.json earns no attempts back", async () => {
  const project = createLoop({
    gates: ["false"],
    loop: { max_attempts_per_task: 2 },
    agent: `finish; echo '{"version":"1.0"}' > .ralph/state.json`,
  });

  await project.ralph(["run"]);

  expect(project.built()).toEqual(["A", "A"]);
});

test("a config that was deleted before a crash is back before the next run reads it", async () => {
  const project = createLoop({
    gates: ["test ! -e A.txt"],
    agent: '[ $call != 1 ] || { rm -rf .ralph; touch "$RECORDS/gone"; sleep 600; }; finish',
  });
  const first = project.start(["run"]);
  await until(() => project.exists(`${project.records}/gone`));
  first.child.kill("SIGKILL");
  await first.finished;

  const second = await project.ralph(["run"]);

  expect(second.all).toContain("Gate failed: test ! -e A.txt");
  expect((await project.json(["status"])).tasks).toMatchObject([{ status: "blocked" }]);
});

test("FEEDBACK.md is read again each iteration, the prompt file only at the start", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    files: { ".ralph/PROMPT_build.md": "Original rules." },
    agent: "finish; echo 'New feedback' > .ralph/FEEDBACK.md; echo 'No rules.' > .ralph/PROMPT_build.md",
  });

  await project.ralph(["run"]);

  expect(project.calls()[1]?.prompt).toMatch(/^Original rules\.[\s\S]*New feedback/);
});

test("deleting state.json between runs starts afresh", async () => {
  const project = createLoop({ agent: "true" });
  await project.ralph(["step"]);

  await project.spawn(["rm", ".ralph/state.json"]).finished;

  expect((await project.json(["status"])).tasks).toMatchObject([{ attempts: 0 }]);
});
