import { readdirSync } from "node:fs";
import { createLoop } from "@ralph/testkit/project";
import { describe, expect, test } from "vitest";

describe("a gate that is red at the start", () => {
  const gates = ["test -e fixed || { echo 'still broken'; exit 1; }"];

  test("is shown to the agent, and binds only the last task", async () => {
    const project = createLoop({ tasks: ["A", "B"], gates, loop: { max_attempts_per_task: 1 } });

    const run = await project.ralph(["run"]);

    expect(run).toMatchObject({ code: 1, stdout: expect.stringContaining("is red before any work") });
    expect(project.calls()[0]?.prompt).toMatch(/Gates that already fail[^#]*still broken\n/);
    expect((await project.json(["status"])).tasks).toMatchObject([
      { status: "done", verified: false },
      { status: "blocked" },
    ]);
  });

  test("binds every task once it has passed, also after a restart", async () => {
    const project = createLoop({ tasks: ["A", "B", "C"], gates, agent: "finish; [ $call != 1 ] || touch fixed" });
    await project.ralph(["step"]);
    project.git("rm", "-q", "fixed");
    project.git("commit", "-qm", "Break it");

    expect((await project.ralph(["step"])).stdout).toContain("Claim refused");
  });

  test.each(["run", "step"])("keeps %s on a finished list from exiting 0", async (command) => {
    const project = createLoop({ tasks: "- [x] A\n", gates });

    expect(await project.ralph([command])).toMatchObject({ code: 1, stdout: expect.stringContaining("a gate is red") });
  });
});

test("a fault far from the end of a gate's output reaches the terminal and the next prompt", async () => {
  const passes = "seq -f 'ok %g - another test' 5000";
  const project = createLoop({
    gates: [`[ ! -e broken ] || { ${passes}; printf 'not ok - dates\\n  got 41\\n'; ${passes}; exit 1; }`],
    agent: "finish; if [ $call = 1 ]; then touch broken; else rm broken; fi",
  });

  expect((await project.ralph(["run"])).stdout).toMatch(/│ not ok - dates\n.*│ got 41\n/);
  expect(project.calls()[1]?.prompt).toMatch(/\nnot ok - dates\n {2}got 41\n.*ok 5000 - another test\n/s);
  expect(project.calls()[1]?.prompt.length).toBeLessThan(12_000);
});

test("a gate that cannot start refuses the run", async () => {
  const project = createLoop({ gates: ["no-such-tool --check"] });

  expect(await project.ralph(["run"])).toMatchObject({
    code: 1,
    all: expect.stringContaining("`no-such-tool --check` cannot start"),
  });
  expect(project.calls()).toEqual([]);
});

test("two tasks in a row that the same gate blocks stop the run", async () => {
  const project = createLoop({ tasks: ["A", "B", "C"], gates: ["! ls *.txt"], loop: { max_attempts_per_task: 1 } });

  expect(await project.ralph(["run"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("the same check: ! ls *.txt"),
  });
  expect(project.built()).toEqual(["A", "B"]);
});

test("a task with no command behind it is unverified; a Verify command verifies it", async () => {
  const project = createLoop({ tasks: "- [ ] A\n- [ ] B\n  - Verify: test -e B.txt\n", gates: [] });

  expect((await project.ralph(["run"])).stdout).toContain("2 of 2 done (1 unverified)");
  expect((await project.json(["status"])).tasks).toMatchObject([{ verified: false }, { verified: true }]);
});

describe("attempts", () => {
  test("unclaimed progress is kept, and uses none", async () => {
    const project = createLoop({
      loop: { max_attempts_per_task: 1 },
      agent: "echo $call >> work.txt; [ $call != 4 ] || tick",
    });

    expect((await project.ralph(["run"])).code).toBe(0);
    expect(project.git("show", "HEAD:work.txt")).toBe("1\n2\n3\n4");
    expect(project.calls()[1]?.prompt).toContain("Earlier iterations on this task changed work.txt");
  });

  test("endless progress is blocked at max_iterations_per_task", async () => {
    const project = createLoop({ loop: { max_iterations_per_task: 2 }, agent: "echo $call >> work.txt" });

    await project.ralph(["run"]);

    expect((await project.json(["status"])).tasks).toMatchObject([
      { status: "blocked", reason: "not done in 2 iterations" },
    ]);
  });

  test("an agent that ticks and then crashes has made no claim", async () => {
    const project = createLoop({ agent: "finish; [ $call != 1 ] || { echo 'out of memory' >&2; exit 3; }" });

    expect((await project.ralph(["run"])).code).toBe(0);
    expect(project.calls()[1]?.prompt).toContain("out of memory");
  });

  test("an agent's question is the reason", async () => {
    const project = createLoop({ loop: { max_attempts_per_task: 1 }, agent: "echo 'Which database should I use?'" });

    await project.ralph(["run"]);

    expect((await project.ralph(["status"])).stdout).toContain("Which database should I use?");
  });

  test("rewriting the same bytes, or committing nothing, is no progress", async () => {
    const project = createLoop({
      tasks: null,
      loop: { no_progress_limit: 2 },
      agent: "echo same > x.txt; git add x.txt; git commit -q --allow-empty -m again",
    });

    expect(await project.ralph(["run", "-p", "Go"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("Stalled"),
    });
    expect(project.calls()).toHaveLength(3);
  });
});

describe("a claim with no change", () => {
  test("passes on a Verify command, with no judge", async () => {
    const project = createLoop({
      tasks: "- [ ] A\n  - Verify: `test -e there`\n",
      files: { there: "" },
      agent: "tick",
    });

    expect((await project.ralph(["run"])).code).toBe(0);
    expect(project.calls()).toHaveLength(1);
  });

  test.each([
    ["echo 'JUDGE_SIGNAL: true'", 0],
    ["echo 'JUDGE_SIGNAL: false'", 1],
  ])("otherwise needs the judge, even where it is off (%s)", async (verdict, code) => {
    const project = createLoop({
      loop: { max_attempts_per_task: 1 },
      agent: `if [ $RALPH_ROLE = judge ]; then ${verdict}; else tick; fi`,
    });

    expect((await project.ralph(["run"])).code).toBe(code);
    expect(project.calls().map((call) => call.role)).toEqual(["build", "judge"]);
  });
});

describe("the judge and the reviewer", () => {
  const both = "[gates.llm_judge]\nenabled = true\n[gates.review]\nenabled = true";
  const roles = (judge, review) =>
    `case $RALPH_ROLE in build) finish; echo "line $call" >> A.txt ;; judge) ${judge} ;; review) ${review} ;; esac`;

  test("see the task, the gates and the diff, and their objections reach the next attempt", async () => {
    const project = createLoop({
      tasks: "- [ ] A\n  - It is polite\n",
      config: both,
      agent: roles(
        `[ $call = 2 ] && printf 'Too curt.\\nJUDGE_SIGNAL: false' || echo 'JUDGE_SIGNAL: true'`,
        `[ $call = 5 ] && printf 'Leaks a file.\\nBLOCK' || echo '**SHIP**'`,
      ),
    });

    expect((await project.ralph(["run"])).code).toBe(0);
    const calls = project.calls();
    expect(calls.map((call) => call.role).join(" ")).toBe("build judge build judge review build judge review");
    expect(calls[1]?.prompt).toMatch(/It is polite[\s\S]*\+line 1[\s\S]*passed: `true`/);
    expect([calls[2]?.prompt, calls[5]?.prompt]).toEqual([
      expect.stringContaining("Too curt."),
      expect.stringContaining("Leaks a file."),
    ]);
  });

  test.each([
    ["silence", "true"],
    ["an echoed prompt", 'printf "%s" "$prompt"'],
    ["a verdict that is not the last word", "echo 'JUDGE_SIGNAL: true'; echo SHIP; echo 'Or maybe not.'"],
    ["a verdict and a crash", "[ $RALPH_ROLE = judge ] && echo 'JUDGE_SIGNAL: true' || echo SHIP; exit 1"],
  ])("never pass on %s", async (_, answer) => {
    const runs = ["llm_judge", "review"].map((gate) =>
      createLoop({ config: `[gates.${gate}]\nenabled = true`, agent: roles(answer, answer) }).ralph(["step"]),
    );

    for (const run of await Promise.all(runs)) expect(run.stdout).toContain("Claim refused");
  });

  test("cannot change the tree or the list", async () => {
    const meddle = "echo judged > A.txt; echo x > extra.txt; rm keep.txt; tick B; git add -A; git commit -qm Meddle";
    const project = createLoop({
      tasks: ["A", "B"],
      files: { "keep.txt": "k" },
      config: both,
      agent: roles(`${meddle}; echo 'JUDGE_SIGNAL: true'`, "echo SHIP"),
    });

    expect((await project.ralph(["step"])).code).toBe(0);
    expect(project.git("log", "--format=%s")).toBe("A\nStart");
    expect(project.git("ls-files", ":!.ralph")).toBe("A.txt\nkeep.txt");
    expect(project.git("show", "HEAD:A.txt")).toBe("A\nline 1");
    expect(project.git("show", "HEAD:.ralph/PRD.md")).toContain("- [x] A\n- [ ] B");
  });

  test("can have an agent of their own, whose cost counts", async () => {
    const says = JSON.stringify({ type: "result", is_error: false, result: "JUDGE_SIGNAL: true", total_cost_usd: 0.5 });
    const project = createLoop({
      format: "claude",
      agent: "finish; result ok 0.25",
      config: `[gates.llm_judge]\nenabled = true\nagent = "other"\n[runners.other]\nargv = ["echo", '${says}']\nformat = "claude"`,
    });

    await project.ralph(["run"]);

    expect(await project.json(["status"])).toMatchObject({ progress: { done: 1 }, cost_usd: 0.75 });
  });
});

describe("permissions", () => {
  const rules = (mode) =>
    JSON.stringify({
      enabled: true,
      enforcement_mode: mode,
      permissions: ["secrets/*", ".env", ".ralph/ralph.toml", ".ralph/specs/**"].map((pattern) => ({
        pattern,
        allow_write: false,
        reason: "off limits",
      })),
    });
  const files = (mode) => ({
    ".ralph/permissions.json": rules(mode),
    "secrets/key": "k",
    ".ralph/specs/api.md": "spec",
    ".gitignore": ".env\n",
  });

  test.each([
    ["an edit", "echo x > secrets/key"],
    ["a new file", "echo x > secrets/new"],
    ["a deletion", "git rm -q secrets/key"],
    ["a rename in the agent's own commit", "git mv secrets/key moved; git commit -qm Move"],
    [
      "a file that only passes through the history",
      "echo x > secrets/new; git add secrets; git commit -qm In; git rm -q secrets/new; git commit -qm Out",
    ],
    ["an edit to a spec", "echo weaker > .ralph/specs/api.md"],
    ["an edit to an ignored file", "echo x > .env"],
    ["an edit to Ralph's config", "echo '# x' >> .ralph/ralph.toml"],
  ])("%s is undone, and explained in the next prompt", async (_, offence) => {
    const project = createLoop({ files: files("block"), agent: `[ $call != 1 ] || { ${offence}; }; finish` });
    project.write({ ".env": "mine" });

    const run = await project.ralph(["run"]);

    expect(run).toMatchObject({ code: 0, stdout: expect.stringMatching(/Undid changes.*They are kept in/) });
    expect(project.calls()[1]?.prompt).toMatch(/What went wrong[^#]*off limits/);
    expect(project.git("log", "--format=%s", "--", "secrets")).toBe("Start");
    expect(project.git("status", "--porcelain", "--", "secrets", ".ralph/ralph.toml", ".ralph/specs")).toBe("");
    expect([project.read("secrets/key"), project.read(".env")]).toEqual(["k", "mine"]);
  });

  test("in warn mode the change stands, and is named", async () => {
    const project = createLoop({ files: files("warn"), agent: "echo x > secrets/key; finish" });

    expect(await project.ralph(["run"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("secrets/key (off limits)"),
    });
    expect(project.git("show", "HEAD:secrets/key")).toBe("x");
  });

  test("a broken file is an error, not 'allow all'", async () => {
    const project = createLoop({ files: { ".ralph/permissions.json": '{"enabled": true,\n"permissions": [' } });

    expect(await project.ralph(["run"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("permissions.json:2"),
    });
  });
});

test("evidence is checked against the tree, and a task's story tells it all", async () => {
  const project = createLoop({
    gates: ["test ! -e bad"],
    agent: `finish; if [ $call = 1 ]; then touch bad; else rm bad; echo '**Evidence**: A.txt:1, A.txt:9, ../../etc/x.conf:1 and [docs](https://example.com/a)'; fi`,
  });
  await project.ralph(["run"]);

  const { history } = await project.json(["status", "1"]);

  expect(readdirSync(project.path(".ralph/receipts")).filter((name) => name.startsWith("evidence-"))).toHaveLength(1);
  expect(history).toMatchObject([
    { result: "refused", receipts: [{ name: "agent" }, { command: "test ! -e bad", returncode: 1 }] },
    { result: "done", commit: project.git("rev-parse", "HEAD") },
  ]);
  expect(history[1].evidence).toMatchObject([
    { type: "url" },
    { reference: "A.txt:1", valid: true },
    { reference: "A.txt:9", valid: false },
    { reference: "../../etc/x.conf:1", valid: false },
  ]);
  expect((await project.ralph(["status", "1"])).stdout).toMatch(
    /Iteration 1: refused[\s\S]*✗ cites file A.txt:9 \(the file has 1 line\)[\s\S]*Log .ralph\/logs/,
  );
});

test.each([
  ["auto_cleanup_stale = false\nprotect_recent_hours = 0", ["1", "2", "3"]],
  ["auto_cleanup_stale = true", ["1", "2", "3"]],
  ["auto_cleanup_stale = true\nprotect_recent_hours = 0", ["1", "3"]],
  ["auto_cleanup_stale = true\nprotect_recent_hours = 0\nprotect_current_task = false", ["1"]],
])("attempt records with %j", async (state, kept) => {
  const project = createLoop({
    tasks: ["A", "B", "C"],
    gates: ["test ! -e A.txt"],
    loop: { max_attempts_per_task: 1 },
    config: `[state]\n${state}`,
  });

  await project.ralph(["run"]);

  expect(readdirSync(project.path(".ralph/attempts"))).toEqual(kept);
});
