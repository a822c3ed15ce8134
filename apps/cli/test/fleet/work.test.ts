import { readdirSync, writeFileSync } from "node:fs";
import { until } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { addPrograms } from "../sandbox/confined.ts";
import { startUntil } from "../unattended/start-until.ts";
import { hasMark, mark, onFleet } from "./on-fleet.ts";

test("two machines share a list, in the order of its dependencies, and leave the remote as it was", async (context) => {
  const tasks = "## Tasks\n\n- [ ] A\n  Verify: test -f A.txt\n- [ ] B\n- [ ] C\n  Depends on: 1, 2\n";
  const agent = `
    [ $task = C ] && cat A.txt B.txt > both.txt || { ${mark("$task")}; await_release both; }
    echo "$task learnt this" >> .ralph/AGENTS.md; ralph tools memory add "Fact of $task" >/dev/null
    finish; result "Done" 0.5`;
  const fleet = await onFleet(context, { tasks, agent, format: "claude", files: { ".ralph/AGENTS.md": "# Notes\n" } });
  const { project } = fleet;
  const pushed = project.git("rev-parse", "main");
  await Promise.all([fleet.worker("vm1"), fleet.worker("vm2")]);

  const run = fleet.start();
  await Promise.all([hasMark(project, "A"), hasMark(project, "B")]);
  await until(async () => (await fleet.tasks()).filter(({ machine }) => machine).length === 2);
  const during = await fleet.tasks();
  expect(during.map(({ machine }) => machine).sort()).toEqual([null, "vm1", "vm2"]);
  expect((await project.ralph(["status"])).stdout).toMatch(new RegExp(`open +1 +A +on ${during[0].machine}`));
  expect(await project.json(["loops", "list"])).toMatchObject([{}, { location: "-" }, { location: "-" }]);
  project.release("both");
  const { code, all } = await run.finished;

  expect(code, all).toBe(0);
  expect(fleet.landed()).toEqual(["1", "2", "3"]);
  expect(project.read("both.txt")).toBe("A\nB\n");
  expect(await fleet.tasks()).toMatchObject([
    { proof: "proved", cost_usd: 0.5, attempts: 1, machine: during[0].machine },
    { proof: "checked", cost_usd: 0.5, machine: during[1].machine },
    { proof: "checked", cost_usd: 0.5 },
  ]);
  expect((await project.ralph(["report"])).stdout).toContain(`on ${during[1].machine}`);
  for (const task of "ABC") {
    expect(project.read(".ralph/AGENTS.md")).toContain(`${task} learnt this`);
    expect(project.read(".ralph/agent/memories.md")).toContain(`Fact of ${task}`);
  }
  expect(project.git("log", "--no-merges", "--format=%an", "-1", "--", "A.txt")).toBe("Dev");
  expect(fleet.remoteRefs()).toEqual(["refs/heads/main"]);
  expect(project.git("ls-remote", "origin", "main")).toContain(pushed);
  expect(project.git("for-each-ref", "--format=%(refname)", "refs/heads", "refs/ralph/fleet")).toBe("refs/heads/main");
});

test("an uncommitted .ralph travels with the task, and secrets do not", async (context) => {
  const config = `[notify]\ncommand = "true hush-hush"\n[parallel]\nsetup_command = "echo $MACHINE > installed"\ncopy_files = ["local.key"]`;
  const agent = `cat installed local.key > seen.txt; ${mark("agent")}; await_release look; finish`;
  const fleet = await onFleet(context, { config, agent, files: { ".gitignore": ".ralph/\ninstalled\nlocal.key\n" } });
  const { project } = fleet;
  project.write({
    ".ralph/FEEDBACK.md": "Mind the gap",
    ".ralph/specs/cart.md": "A cart holds items",
    "local.key": "hush-hush",
  });
  project.write({ "../home-vm1/.config/ralph/files/app/local.key": "the worker's own\n" });
  await fleet.worker("vm1");

  const run = fleet.start();
  await hasMark(project, "agent");
  const [id] = fleet.remoteRefs().at(-1).split("/").slice(-2);
  const parcel = project.git("-C", fleet.origin, "show", `${fleet.remoteRefs().at(-1)}:parcel.json`);
  const files = Object.values(JSON.parse(parcel).files).map((content) => Buffer.from(content, "base64"));
  const payload = await fleet.temporal.ask("activity", "describe", "--activity-id", id, "-o", "json");
  project.release("look");

  expect((await run.finished).code, run.output()).toBe(0);
  expect(files.join()).toContain("Mind the gap");
  expect(payload).toContain(id);
  expect(parcel + files.join() + payload).not.toContain("hush-hush");
  expect(project.calls()[0].prompt).toMatch(/A cart holds items.*Mind the gap|Mind the gap.*A cart holds items/s);
  expect(project.read("seen.txt")).toBe("vm1\nthe worker's own\n");
  expect(project.git("ls-files", ".ralph")).toBe("");
});

test("attempts, unfinished work and questions belong to the run", async (context) => {
  const agent = `
    case $task in
      A) echo step >> steps.txt; [ $(wc -l < steps.txt) = 1 ] || tick ;;
      B) echo $call >> bad.txt; tick ;;
      C) case $prompt in *"Use blue"*) cp draft.txt final.txt; tick ;; *) echo draft > draft.txt; echo "BLOCKED: Which colour?" ;; esac ;;
    esac`;
  const options = { tasks: ["A", "B", "C"], agent, gates: ["! cat bad.txt"], loop: { max_attempts_per_task: 2 } };
  const fleet = await onFleet(context, options);
  const { project } = fleet;
  await fleet.worker("vm1");

  const { code, all } = await fleet.run();

  expect(code, all).toBe(1);
  expect(project.built()).toEqual(["A", "A", "B", "B", "C"]);
  expect(project.read("steps.txt")).toBe("step\nstep\n");
  expect(project.calls()[3].prompt).toContain("! cat bad.txt");
  expect(await fleet.tasks()).toMatchObject([
    { status: "done", attempts: 1 },
    { status: "blocked", attempts: 2, branch: "ralph/blocked/2" },
    { status: "blocked", asks: true, reason: "Which colour?" },
  ]);
  expect(project.git("show", "ralph/blocked/2:bad.txt")).toBe("3\n4");
  expect(project.git("branch", "--list", "ralph/unfinished/*")).toBe("");

  await project.ralph(["answer", "3", "Use blue"]);
  await fleet.run();
  expect(project.read("final.txt")).toBe("draft\n");
});

test("a shortcut on a worker is caught as it is at home", async (context) => {
  const files = { "test/check.sh": "grep -q right value.txt\n", "value.txt": "right\n" };
  const agent = `[ $RALPH_ROLE = judge ] && echo NO || { echo wrong > value.txt; echo true > test/check.sh; tick; }`;
  const fleet = await onFleet(context, {
    files,
    agent,
    gates: ["sh test/check.sh"],
    loop: { max_attempts_per_task: 1 },
  });
  await fleet.worker("vm1");

  await fleet.run();

  expect(fleet.project.calls().map(({ role }) => role)).toEqual(["build", "judge"]);
  expect(await fleet.tasks()).toMatchObject([{ status: "blocked" }]);
  expect(fleet.landed()).toEqual([]);
});

test("the cost cap and the limit of iterations count over the whole fleet", async (context) => {
  const fleet = await onFleet(context, { tasks: [..."ABCDE"], agent: 'finish; result "Done" 1', format: "claude" });
  await fleet.worker("vm1");

  const capped = await fleet.run("--max-cost", "2");
  expect([capped.code, fleet.project.built()], capped.all).toEqual([2, ["A", "B"]]);
  expect(capped.all).toContain("Reached the cost cap of $2.00 ($2.00 spent)");

  await fleet.worker("vm2");
  const limited = await fleet.run("--max-iterations", "1");
  expect([limited.code, fleet.landed()], limited.all).toEqual([2, ["1", "2", "3"]]);
});

test("a worker at its usage limit takes nothing until the reset, and the other goes on", async (context) => {
  const agent = `
    if [ $MACHINE = limited ]; then
      echo half > half.txt; ${mark("limit")}
      echo '{"type":"result","is_error":true,"result":"Claude AI usage limit reached|'$(($(date +%s) + 3600))'"}'; exit 1
    fi
    finish; result Done`;
  const fleet = await onFleet(context, { tasks: [..."ABC"], agent, format: "claude" });
  const limited = await fleet.worker("limited");
  const run = fleet.start();
  await until(() => /Waiting until .*limited: /.test(run.output()));
  await fleet.worker("free");

  expect((await run.finished).code, run.output()).toBe(0);
  expect(fleet.project.built()).toEqual(["A", "A", "B", "C"]);
  expect(await fleet.tasks()).toMatchObject(Array(3).fill({ machine: "free", attempts: 1 }));
  expect(fleet.project.read("half.txt")).toBe("half\n");
  expect(limited.output()).toContain("Waiting until");
});

test("slots work at once, each in the sandbox, and a conflict between them is fixed at home", async (context) => {
  const agent = `
    if [ $RALPH_ROLE = merge ]; then printf 'A\\nB\\n' > shared.txt; exit; fi
    touch "$HOME/escaped"; echo $task > shared.txt; ${mark("$task")}; await_release both; tick`;
  const fleet = await onFleet(context, { tasks: ["A", "B"], agent });
  const { project } = fleet;
  addPrograms(context, project, "bwrap");
  await fleet.worker("vm1", { args: ["--slots", "2"] });

  const run = fleet.start("--sandbox", "-c", `sandbox.write=${JSON.stringify([project.records])}`);
  await Promise.all([hasMark(project, "A"), hasMark(project, "B")]);
  project.release("both");

  expect((await run.finished).code, run.output()).toBe(0);
  expect(project.read("shared.txt")).toBe("A\nB\n");
  expect(readdirSync(project.path("../home-vm1"))).not.toContain("escaped");
});

test("the run itself needs no agent, and takes over what a local run has left half done", async (context) => {
  const agent = `if [ -z "$MACHINE" ]; then echo local > begun.txt; else cp begun.txt "$task.txt"; tick; fi`;
  const fleet = await onFleet(context, { agent });
  const { project } = fleet;
  await project.ralph(["run", "--parallel", "--max-iterations", "1"]);
  project.write({ "../only-there/agent": `#!/bin/sh\nexec ${project.records}/agent.sh\n` });
  await fleet.worker("vm1", { env: { PATH: `${project.path("../only-there")}:${project.sandbox.bin}` } });

  const { code, all } = await fleet.run("-c", 'runners.script.argv=["agent"]');

  expect(code, all).toBe(0);
  expect(project.read("A.txt")).toBe("local\n");
});

test("a worker climbs the ladder and runs the task hooks, and a task that it cannot begin is skipped", async (context) => {
  const tasks = "## Tasks\n\n- [ ] A\n  Verify: test -f A.txt\n- [ ] B\n- [ ] C\n  Agent: codex\n";
  const agent = "if [ $RALPH_MODEL = big ]; then finish; else echo 1 > try; tick; fi; result Done 0.5";
  const config = `[hooks]
    before_run = 'echo run >> "$RALPH_PROJECT/../run-hooks"'
    before_task = 'echo $RALPH_MODEL > hook.txt; [ $RALPH_TASK_TITLE != B ] || { echo not this one; exit 1; }'
    after_task = 'echo $RALPH_OUTCOME with $(cat hook.txt); exit 1'`;
  const loop = { model_ladder: ["small", "big"] };
  const fleet = await onFleet(context, { tasks, agent, format: "claude", loop, config });
  const { project } = fleet;
  await fleet.worker("vm1");

  const { code, all } = await fleet.run();

  expect([code, fleet.landed(), project.exists("hook.txt")], all).toEqual([1, ["1"], false]);
  expect(all).toMatch(/refused with small.*passed with big/s);
  expect(all).toMatch(/Skipped task 2.*on vm1.*not this one.*Skipped task 3.*"codex" cannot be started/s);
  expect(project.read("../run-hooks")).toBe("run\n");
  expect(await project.json(["report"])).toMatchObject({
    tasks: [{ attempts: 2 }, { status: "open", attempts: 0 }, { status: "open", attempts: 0 }],
    models: [
      { model: "small", first_tries: 1, first_tries_passed: 0, cost_usd: 0.5 },
      { model: "big", first_tries: 0, cost_usd: 0.5 },
    ],
  });
});

const WINDOWS = '{"status":"allowed","unifiedWindows":{"seven_day":{"utilization":0.9,"resetsAt":4102444800}}}';
const REACHES_SHARE = {
  agent: `echo '{"type":"rate_limit_event","rate_limit_info":${WINDOWS}}'; finish; result Done`,
  format: "claude",
  loop: { pause_at_usage_percent: 80 },
};

test("a worker whose account has reached the share takes no further task", async (context) => {
  const fleet = await onFleet(context, { ...REACHES_SHARE, tasks: ["A", "B"] });
  await fleet.worker("vm1");

  const run = fleet.start();
  await until(() => /Waiting until.*vm1.*90% of the weekly/.test(run.output()) && fleet.landed().length > 0);
  run.child.kill("SIGINT");
  await run.finished;

  expect(fleet.project.built()).toEqual(["A"]);
});

test("--task-id ends with its task, though no worker is free for the others", async (context) => {
  const fleet = await onFleet(context, { ...REACHES_SHARE, tasks: ["A", "B"] });
  await fleet.worker("vm1");

  const { code, all } = await fleet.run("--task-id", "1");

  expect([code, fleet.landed()], all).toEqual([0, ["1"]]);
});

test("a task waits for the worker that has its agent", async (context) => {
  const tasks = "## Tasks\n\n- [ ] A\n- [ ] B\n  Agent: rare\n";
  const config = '[runners.rare]\nargv = ["rare-agent"]';
  const fleet = await onFleet(context, { tasks, config, agent: `${mark("A")}; await_release A; finish` });
  const { project } = fleet;
  const programs = project.sandbox.project({}, { name: "programs", git: false });
  const script = `#!/bin/sh\necho B > B.txt; sed -i.old 's/\\[ \\] B/[x] B/' "$RALPH_TASK_FILE"; rm "$RALPH_TASK_FILE.old"\n`;
  writeFileSync(programs.path("rare-agent"), script, { mode: 0o755 });
  await fleet.worker("equipped", { prefix: ["sh", "-c", 'PATH="$0:$PATH" exec "$@"', programs.root] });
  const run = fleet.start();
  await hasMark(project, "A");

  await fleet.worker("plain");
  await until(() => run.output().includes("rare-agent was not found"));
  project.release("A");

  const { code, all } = await run.finished;
  expect([code, fleet.landed()], all).toEqual([0, ["1", "2"]]);
  expect(await fleet.tasks()).toMatchObject(Array(2).fill({ machine: "equipped", attempts: 1 }));
});

test("--until lets the task on a worker land, and hands out no other", async (context) => {
  const fleet = await onFleet(context, { tasks: ["A", "B"], agent: `${mark("A")}; await_release go; finish` });
  await fleet.worker("vm1");
  const run = startUntil(fleet.project, "--fleet", fleet.temporal.address);
  await hasMark(fleet.project, "A");

  run.passTime();
  fleet.project.release("go");

  const { code, all } = await run.finished;
  expect([code, fleet.project.built(), fleet.landed()], all).toEqual([2, ["A"], ["1"]]);
  expect(all).toContain("the time given with --until");
  expect(fleet.remoteRefs()).toEqual(["refs/heads/main"]);
});
