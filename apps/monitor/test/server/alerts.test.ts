import * as fs from "node:fs";
import { join } from "node:path";
import { ralph } from "@ralph/testkit/log-lines";
import { until, useSandbox } from "@ralph/testkit/project";
import { type LoopOptions, scriptedLoop } from "@ralph/testkit/scripted-loop";
import { expect, test } from "vitest";
import { backdate, useLocalFolder, useMonitor } from "./harness.ts";

const AGENT = `
case $task in
  Broken*) [ -e "$RECORDS/release-fix" ] || touch broken ;;
  Slow) await_release Slow ;;
  Unclear) result "BLOCKED: Which database?" 0.25; exit ;;
  Loud*) yes '{"type":"stream_event","session_id":"'"$(head -c 50000 /dev/zero | tr '\\0' x)"'"}' | head -n 460 ;;
esac
if [ "$RALPH_TASK_ID" = prompt ]; then date +%N > note.txt; result "<promise>COMPLETE</promise>" 0.25; exit; fi
echo done > "task-$RALPH_TASK_ID.txt"; tick; result ok 0.25`;

async function useProject(tasks: string[], options: LoopOptions = {}) {
  const sandbox = useSandbox();
  const setup = {
    tasks,
    agent: AGENT,
    format: "claude",
    gates: ["test ! -e broken"],
    loop: { max_attempts_per_task: 1 },
  };
  const project = scriptedLoop(sandbox, { ...setup, ...options });
  const watchDir = sandbox.env.RALPH_STREAM_DIR;
  async function watch() {
    const monitor = await useMonitor(sandbox, [{ name: "vm", local: true, watchDir }]);
    const read = async () => {
      const { alerts, loops } = await monitor.status();
      const named = alerts.map(({ kind, task }) => [kind, task?.title].filter(Boolean).join(" "));
      return { alerts, named, loops: Object.values(loops).sort((a, b) => b.startedAt - a.startedAt) };
    };
    return { ...monitor, read, shows: (expected) => expect.poll(read, { timeout: 30_000 }).toMatchObject(expected) };
  }
  return { sandbox, project, watchDir, watch, setup };
}

test("a blocked task and a question wait through other runs, a weekend and a reboot, until they are dealt with", async () => {
  const title = "Broken $(touch oops) 'x'";
  const { sandbox, project, watchDir, watch, setup } = await useProject([title, "Unclear", "Slow"]);
  const named = [`blocked ${title}`, "question Unclear"];
  const monitor = await watch();
  const run = project.start(["run"]);
  await monitor.shows({ named, loops: [{ health: "running" }] });
  project.release("Slow");
  await run.finished;
  await monitor.shows({ named, loops: [{ task: { title }, ended: { hint: 'ralph answer 2 "…"' } }] });

  const namesake = scriptedLoop(sandbox, { ...setup, tasks: ["Fine"], name: "other" });
  fs.appendFileSync(namesake.path(".ralph/ralph.toml"), '[core]\nproject_name = "app"\n');
  namesake.git("commit", "-qam", "Name");
  await namesake.ralph(["run"]);
  await project.ralph(["run", "-p", "Take a note", "--max-iterations", "1"]);
  await monitor.shows({
    named: expect.arrayContaining(named),
    loops: [{ mode: "prompt" }, { health: "completed" }, {}],
  });

  for (const name of fs.readdirSync(watchDir)) backdate(join(watchDir, name), 3 * 86_400_000);
  await (await watch()).shows({ named: expect.arrayContaining(named), loops: [] });
  fs.rmSync(watchDir, { recursive: true });
  const afterReboot = await watch();
  await afterReboot.shows({ named: expect.arrayContaining(named) });
  const [blocked, question] = (await afterReboot.read()).alerts;
  expect([blocked.reason, question.reason]).toEqual([expect.stringContaining("test ! -e broken"), "Which database?"]);

  fs.writeFileSync(join(sandbox.bin, "ralph"), fs.readFileSync(project.path(".git/ralph/bin/ralph")), { mode: 0o755 });
  for (const { command } of [blocked, question])
    expect(await project.spawn(["sh", "-c", command], { cwd: "/" }).finished).toMatchObject({ code: 0 });
  await afterReboot.shows({ named: expect.not.arrayContaining([named[0]]) });
  await afterReboot.shows({ named: expect.not.arrayContaining([named[1]]) });
  expect(project.exists("oops")).toBe(false);
});

test("a merge that waits is an alert until it is made, and the card follows", async () => {
  const { project, watch } = await useProject(["Cart"]);
  const monitor = await watch();
  await project.ralph(["run", "--worktree", "--no-auto-merge"]);
  await monitor.shows({ named: ["awaiting_merge Cart"], loops: [{ progress: { done: 0 } }] });

  await project.ralph(["loops", "process"]);

  await monitor.shows({ named: [], loops: [{ health: "completed", progress: { done: 1 } }] });
});

test("a refused start and a killed loop are alerts until the next run, which has the whole list's cost", async () => {
  const { project, watch } = await useProject(["Cart", "Slow"]);
  const monitor = await watch();
  await project.ralph(["run", "--detach", "--agent", "nosuch"]);
  await monitor.shows({ alerts: [{ kind: "refused", reason: expect.stringContaining("nosuch") }] });

  const run = project.start(["run"]);
  await until(() => project.built().includes("Slow"));
  await monitor.shows({ named: [] });
  run.child.kill("SIGKILL");
  await monitor.shows({ named: ["killed Slow"], loops: [{ health: "errored", costUsd: 0.25 }] });

  project.release("Slow");
  await project.ralph(["run"]);
  const { cost_usd } = await project.json(["status"]);
  await monitor.shows({
    named: [],
    loops: [{ health: "completed", costUsd: 0.25, listCostUsd: cost_usd }, { replaced: true }],
  });
});

test("a proof flag waits until a person has confirmed its task", async () => {
  const files = { "cart.test.js": "check(1);\ncheck(2);\n" };
  const { project, watch } = await useProject(["Cart"], { files, agent: "rm cart.test.js; finish", format: "text" });
  const monitor = await watch();
  await project.ralph(["run"]);
  await monitor.shows({ alerts: [{ kind: "flag", reason: expect.stringContaining("cart.test.js") }] });

  expect((await project.ralph(["task", "done", "1"])).stdout).toContain("flags count as seen");

  await monitor.shows({ alerts: [] });
});

test("after two rotations, a new monitor has the cost and the commits, and says what is lost", async () => {
  const { project, watch } = await useProject(["Cart", "Loud 1", "Loud 2", "Loud 3"]);
  await project.ralph(["run", "-q"]);
  const monitor = await watch();

  const commits = Number(project.git("rev-list", "--count", "HEAD")) - 1;
  await monitor.shows({ loops: [{ health: "completed", costUsd: 1, counts: { commits } }] });
  expect(await (await fetch(`${monitor.url}/api/vms/vm/events`)).json()).toMatchObject({ cut: true });
});

test("in the logs of release 0.1.0, a task is blocked until a later log of that project says otherwise", async () => {
  const { watchDir, start } = useLocalFolder();
  const task = { id: "2", title: "Add tax" };
  const progress = (blocked: number) => ({ done: 1, total: 3, blocked });
  function write(name: string, root: string, blocked: number, ...events: object[]) {
    const started = {
      type: "run_started",
      project: "shop",
      root,
      mode: "tasks",
      source: "PRD.md",
      progress: progress(0),
    };
    const ended = {
      type: "run_ended",
      reason: blocked ? "blocked" : "completed",
      exitCode: blocked,
      progress: progress(blocked),
    };
    fs.writeFileSync(join(watchDir, name), [started, ...events, ended].map((event) => ralph(event)).join(""));
  }
  write("first.jsonl", "/srv/shop", 1, { type: "task_blocked", task, reason: "No rates", progress: progress(1) });
  const monitor = await start();
  write("namesake.jsonl", "/opt/shop", 0);
  const alerts = () => expect.poll(async () => (await monitor.status()).alerts, { timeout: 30_000 });
  await monitor.loop(({ projectPath, ended }) => projectPath === "/opt/shop" && ended);
  await alerts().toMatchObject([{ task, reason: "No rates", command: "cd /srv/shop && ralph unblock 2" }]);

  write("second.jsonl", "/srv/shop", 0);

  await alerts().toEqual([]);
});

test("a fleet's worker leaves the list's progress, its cost and its alerts to the run", async () => {
  const { watchDir, start } = useLocalFolder();
  const progress = { done: 1, total: 3, blocked: 1 };
  for (const mode of ["tasks", "worker"]) {
    const events = [
      { type: "run_started", project: "shop", root: `/srv/${mode}`, mode, source: "PRD.md", progress },
      { type: "task_blocked", task: { id: "2", title: "Add tax" }, reason: "No rates", progress },
      { type: "run_ended", reason: "blocked", exitCode: 1, progress, costUsd: 2 },
    ];
    fs.writeFileSync(join(watchDir, `${mode}.jsonl`), events.map((event) => ralph(event)).join(""));
  }
  const monitor = await start();

  expect(await monitor.loop(({ mode, ended }) => mode === "tasks" && ended)).toMatchObject({ progress });
  expect(await monitor.loop(({ mode, ended }) => mode === "worker" && ended)).toMatchObject({ progress: null });
  await expect
    .poll(() => monitor.status(), { timeout: 30_000 })
    .toMatchObject({ alerts: [{ projectPath: "/srv/tasks" }], totals: { costUsd: 2 } });
});
