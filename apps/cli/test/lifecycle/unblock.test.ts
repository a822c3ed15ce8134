import { createLoop, createProject, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n";

/** Task A is blocked with `work` saved; the gate then waits only for the file `ok`. */
async function blockedOn(work: string, { other = "finish", prepare = [] as string[][] } = {}) {
  const project = createLoop({
    tasks: "## Tasks\n- [ ] A\n  - Verify: `test -f ok`\n- [ ] B\n",
    loop: { max_attempts_per_task: 1 },
    files: { "shared.txt": LINES, "old.txt": "old\n" },
    agent: `case $call in 1) ${work}; tick;; 2) ${other}; tick;; *) touch ok; tick;; esac`,
  });
  for (const args of prepare) project.git(...args);
  await project.ralph(["run"]);
  return project;
}

test("the plain form starts afresh with all attempts, and the reason reaches the agent", async () => {
  const project = await blockedOn("echo half > half.txt");

  const { stdout } = await project.ralph(["unblock", "1", "--reason", "the key is there now"]);

  expect(stdout).toContain("ralph unblock 1 --restore");
  expect((await project.json(["status"])).tasks[0]).toMatchObject({ status: "open", attempts: 0 });
  expect((await project.ralph(["unblock", "1"])).stderr).toContain("not blocked");
  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.exists("half.txt")).toBe(false);
  expect(project.calls()[2]?.prompt).toContain("the key is there now");
});

test("--restore merges commits, edits, deletions and new files with later work, and the next run goes on from them", async () => {
  const project = await blockedOn(
    `sed -i.bak s/1/one/ shared.txt; rm shared.txt.bak; echo '# mine' >> .ralph/ralph.toml; tick; git commit -qam wip
     rm old.txt; mkdir new; printf '\\377\\0' > 'new/a *.bin'`,
    { other: "echo nine >> shared.txt" },
  );
  project.git("checkout", ".ralph/ralph.toml");
  project.write({ "notes.txt": "mine\n" });

  expect(await project.json(["unblock", "1", "--restore"])).toMatchObject({
    branch: "ralph/blocked/1",
    restored: ["new/a *.bin", "old.txt", "shared.txt"],
  });

  expect(project.read("shared.txt")).toBe(`${LINES.replace("1", "one")}nine\n`);
  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.calls()[2]?.prompt).toContain("Earlier iterations on this task changed new/a *.bin");
  expect(project.git("show", "--name-status", "--format=")).toBe(
    "M\t.ralph/PRD.md\nA\tnew/a *.bin\nA\tok\nD\told.txt\nM\tshared.txt",
  );
});

test("a conflict, a file in the way and a dirty tree are named, and nothing changes", async () => {
  const project = await blockedOn("echo A > shared.txt; echo half > half.txt", { other: "echo B > shared.txt" });
  async function expectRefusal(message: string) {
    const before = project.git("status", "--porcelain");
    expect(await project.ralph(["unblock", "1", "--restore"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(message),
    });
    expect(project.git("status", "--porcelain")).toBe(before);
    expect(project.read(".ralph/PRD.md")).toContain("[-] A");
  }

  await expectRefusal("conflicts with later changes to shared.txt");
  project.write({ "shared.txt": LINES });
  await expectRefusal("uncommitted changes in shared.txt");
  project.git("commit", "-qm", "Undo B", "shared.txt");
  project.write({ "half.txt": "mine\n" });
  await expectRefusal("would overwrite half.txt");
  expect(project.read("half.txt")).toBe("mine\n");
});

test("work that was pushed, and so reverted, comes back whole, also with state.json gone", async () => {
  const project = await blockedOn(
    "echo 1 > pushed.txt; git add pushed.txt; git commit -qm wip; git push -q origin main; echo 2 > half.txt",
    {
      prepare: [
        ["init", "-q", "--bare", "../remote.git"],
        ["remote", "add", "origin", "../remote.git"],
      ],
    },
  );
  expect(project.exists("pushed.txt")).toBe(false);
  await project.spawn(["rm", ".ralph/state.json"]).finished;

  expect((await project.json(["unblock", "1", "--restore"])).restored).toEqual(["half.txt", "pushed.txt"]);
});

test("beside a running loop only the plain form works, and the loop takes the task up", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    gates: ["! test -f bad"],
    loop: { max_attempts_per_task: 1 },
    agent: "case $call in 1) touch bad;; 2) await_release go;; esac; finish",
  });
  const run = project.start(["run"]);
  await until(() => project.built().length === 2);

  expect((await project.ralph(["unblock", "1", "--restore"])).stderr).toContain("A loop is running");
  expect((await project.ralph(["unblock", "1"])).stdout).toContain("The running loop will take it up");
  project.release("go");

  expect((await run.finished).code).toBe(0);
  expect(project.built()).toEqual(["A", "B", "A"]);
});

test("a task that ralph-gold or the user blocked is reopened in the list and in the state", async () => {
  const project = createProject({
    "prd.json": JSON.stringify({ stories: [{ id: "S1", title: "A", blocked: true, blocked_reason: "no key" }] }),
    ".ralph/state.json": JSON.stringify({ task_attempts: { S1: 3 }, blocked_tasks: { S1: { reason: "no key" } } }),
  });

  expect((await project.ralph(["unblock", "S1", "--restore"])).stderr).toContain("no saved work");
  expect((await project.ralph(["unblock", "s1"])).code).toBe(0);

  expect(JSON.parse(project.read("prd.json")).stories).toEqual([{ id: "S1", title: "A" }]);
  expect(JSON.parse(project.read(".ralph/state.json")).blocked_tasks).toEqual({});
  expect((await project.json(["status"])).tasks).toMatchObject([{ status: "open", attempts: 0 }]);
});

test("for a list that is not the project's usual one, every suggested command names it, and works", async () => {
  const project = createLoop({
    files: { "my night.md": "## Tasks\n- [ ] Night\n  - Verify: `test -f ok`\n" },
    loop: { max_attempts_per_task: 1 },
    agent: "[ $call = 1 ] || touch ok; finish",
  });
  const list = ["--prd-file", "my night.md"];
  const named = "--prd-file 'my night.md'";
  const said = async (...args: string[]) => (await project.ralph([...args, ...list])).all;
  await said("run");

  for (const command of [["status"], ["status", "1"], ["task", "list"], ["report"]]) {
    expect(await said(...command)).toContain(`ralph unblock 1 --restore ${named}`);
  }
  expect(await said("diagnose")).toContain(`ralph status 1 ${named}, then: ralph unblock 1 ${named}`);
  // The report is about the last run, whichever list that had.
  expect((await project.json(["report", "-g"]))[0]).toMatchObject({
    task_list: "my night.md",
    next_steps: [{ command: `ralph unblock 1 --restore ${named}` }, { command: `ralph run ${named}` }],
  });
  expect(await said("unblock", "1")).toContain(`ralph unblock 1 --restore ${named}\nCarry on with: ralph run ${named}`);
  expect(await said("unblock", "1")).toContain(`ralph unblock 1 --restore ${named}`);
  await said("unblock", "1", "--restore");
  expect((await project.ralph(["run", ...list])).code).toBe(0);
  expect(project.built()).toEqual(["Night", "Night"]);
});
