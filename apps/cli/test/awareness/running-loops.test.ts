import { rmSync } from "node:fs";
import { until, useSandbox } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { loopProject, startLoop } from "./live-loop.ts";
import { bystander, isRunning, knownProject, queueFile, snapshot } from "./state.ts";

const WORK = "echo $RALPH_ITERATION >> work.txt";
const FINISH = `${WORK}; ralph emit LOOP_COMPLETE`;

const elsewhere = (sandbox) => sandbox.project({}, { name: "elsewhere", git: false });
const text = async (from, words) => (await from.ralph(words.split(" "))).stdout;

test("two runs in two projects are seen, steered and stopped from a third folder", async () => {
  const sandbox = useSandbox();
  const outside = elsewhere(sandbox);
  const api = loopProject(sandbox, { name: "api", files: { "src/deep/a.ts": "" } });
  const web = loopProject(sandbox, { name: "web", files: { "ralph.yml": "core:\n  project_name: shop\n" } });
  api.write(
    queueFile(
      ["loop-def456", { type: "queued", prompt: "Fix login bug" }],
      ["loop-def456", { type: "needs_review", reason: "conflict in src/auth.ts line 42" }],
    ),
  );
  const [apiLoop, webLoop] = await Promise.all([
    startLoop(api, ["-p", "Implement auth"], { cwd: "src/deep" }),
    startLoop(web, ["-p", "Refactor the database"]),
  ]);

  // Each has registered its git root, and keeps its state there.
  const known = (await outside.json(["projects"])).map(({ name, path }) => [name, path]);
  expect(known.sort()).toEqual([
    ["api", api.root],
    ["shop", web.root],
  ]);
  expect([api.exists("src/deep/.ralph"), web.exists(".ralph/merge-queue.jsonl")]).toEqual([false, false]);

  const local = await text(api, "loops list");
  expect(local).toMatch(/^\(primary\) +running +\d+[sm] +\(in-place\) +Implement auth$/m);
  expect(local).toContain("Fix login bug\n  ↳ Merge failed: conflict in src/auth.ts line 42");
  const global = await text(outside, "loops list --global");
  expect(global).toMatch(new RegExp(`${web.root}\n +\\(primary\\) +running +\\d+[sm] +Refactor the database\n`));
  expect(global).toContain("2 projects · 3 loops (2 running, 1 needs-review)");

  for (const [project, loop] of [
    [api, apiLoop],
    [web, webLoop],
  ]) {
    loop.finishTurn(
      `${WORK}; ralph tools memory add "Learnt in $PWD" --tags db; echo x > ${project.path(".ralph/agent/scratchpad.md")}`,
    );
  }
  const [apiTurn, webTurn] = await Promise.all([apiLoop.nextTurn(), webLoop.nextTurn()]);
  expect(await text(outside, "tools memory list --global")).toContain(
    `${web.root}  (1 memory)\n  pattern  Learnt in ${web.root}  [db]`,
  );

  await outside.ralph(["emit", "topic", "payload", "--project", "shop"]);
  const [{ loop_id: webId }] = await web.json(["loops"]);
  const events = await outside.json(["events", "--global", "--last", "3"]);
  expect(events.map(({ project }) => project).sort()).toEqual([api, api, api, web, web, web].map(({ root }) => root));
  expect(events.filter(({ topic }) => topic === "topic")).toMatchObject([
    { payload: "payload", loop_id: webId, project: web.root },
  ]);
  expect(await text(outside, "events --global --last 5")).toMatch(
    new RegExp(`${web.root}\n(  .*\n)*  .* ${webId} +topic +payload\n`),
  );

  expect(await api.json(["loops", "stop", webId, "--project", "shop"])).toMatchObject({
    project: web.root,
    outcome: "stopped",
  });
  expect([webTurn.agentIsAlive(), apiTurn.agentIsAlive()]).toEqual([false, true]);
  expect((await webLoop.finished).code).toBe(1);

  const before = snapshot(web.root);
  expect(await text(outside, "clean --global --dry-run")).toMatch(
    new RegExp(
      `^Would clean:\n  ${web.root}  2 B  \\(.ralph/agent/\\)\n\nTotal: 2 B across 1 project\nKept 1 item in ${api.root}`,
    ),
  );
  expect(snapshot(web.root)).toEqual(before);

  rmSync(web.root, { recursive: true });
  expect(await api.json(["loops", "prune"])).toMatchObject({ pruned: [], vanished: [web.root] });
  expect(api.read("../home/.ralph/known-projects.json")).not.toContain(web.root);

  apiLoop.finishTurn(FINISH);
  expect((await apiLoop.finished).code).toBe(0);
  expect(await outside.json(["loops", "-g"])).toMatchObject([{ id: "loop-def456" }]);
});

test("stop finds a loop of another project by the start of its id, and ends its agent in mid-iteration", async () => {
  const sandbox = useSandbox();
  const [project, other] = [loopProject(sandbox), await knownProject(sandbox, "other")];
  const loop = await startLoop(project, ["-p", "Add login"]);
  const [{ loop_id: id }] = await project.json(["loops"]);

  expect(await other.ralph(["loops", "stop"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("No loop is running"),
  });
  expect(await text(other, `loops stop ${id.slice(0, -2)}`)).toBe(`Stopped ${id} in ${project.root}.\n`);

  expect(loop.first.agentIsAlive()).toBe(false);
  expect((await loop.finished).code).toBe(1);
  expect(await project.json(["loops"])).toEqual([]);
  expect((await other.json(["loops", "history", id])).at(-1).type).toEqual({
    kind: "loop_completed",
    reason: "stopped",
  });
});

test("--after-iteration lets the agent finish, and does not stop the next run", async () => {
  const project = loopProject(useSandbox());
  const loop = await startLoop(project, ["-p", "Add login"]);
  expect(await project.json(["loops", "stop", "--after-iteration"])).toMatchObject({ outcome: "requested" });
  loop.finishTurn(WORK);
  expect((await loop.finished).code).toBe(1);
  expect(project.read("work.txt")).toBe("1\n");

  project.write({ ".ralph/stop-requested": "" });
  const next = await startLoop(project, ["-p", "Add login"]);
  next.finishTurn(WORK);
  await next.nextTurn();
  next.finishTurn(FINISH);
  expect((await next.finished).code).toBe(0);
});

test("--force kills the loop, and its agent does not outlive it", async () => {
  const project = loopProject(useSandbox());
  const loop = await startLoop(project, ["-p", "Add login"]);
  expect(await project.json(["loops", "stop", "primary", "--force"])).toMatchObject({ outcome: "killed" });
  expect((await loop.finished).signal).toBe("SIGKILL");
  await until(() => !loop.first.agentIsAlive());
  expect(await project.json(["loops"])).toEqual([]);
});

test("a dead loop whose pid another process has taken is stale, and is never signalled", async () => {
  const project = loopProject(useSandbox());
  const loop = await startLoop(project, ["-p", "Add login"]);
  loop.child.kill("SIGKILL");
  await loop.finished;
  const heir = bystander(project);
  project.write({
    ".ralph/loop.lock": JSON.stringify({ ...JSON.parse(project.read(".ralph/loop.lock")), pid: heir.pid }),
  });

  expect(await text(project, "loops list --global")).toContain("1 project · 1 loop (1 stale)");
  for (const flags of [[], ["--force"]]) {
    expect(await project.ralph(["loops", "stop", ...flags])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("stale"),
    });
  }
  expect(isRunning(heir)).toBe(true);
  expect((await project.json(["loops", "prune"])).pruned).toHaveLength(1);
  expect(await project.json(["loops"])).toEqual([]);
});

test("guidance and memories reach the next prompt; guidance stays for that run alone", async () => {
  const sandbox = useSandbox();
  const project = loopProject(sandbox);
  const loop = await startLoop(project, ["-p", "Add login"]);
  expect(loop.first.prompt).toContain("ralph tools memory add");

  await elsewhere(sandbox).ralph(["emit", "human.guidance", "Focus on auth", "--project", "app"]);
  loop.finishTurn(`${WORK}; ralph tools memory add "Start the database first" -t fix`);
  const second = await loop.nextTurn();
  loop.finishTurn(WORK);
  const third = await loop.nextTurn();
  loop.finishTurn(FINISH);
  expect((await loop.finished).code).toBe(0);
  const next = await startLoop(project, ["-p", "Add logout"]);

  const prompts = [loop.first, second, third, next.first].map(({ prompt }) => prompt);
  expect(prompts.map((prompt) => prompt.includes("Focus on auth"))).toEqual([false, true, true, false]);
  expect(prompts.map((prompt) => prompt.includes("Start the database first"))).toEqual([false, true, true, true]);
});

test("an emitted completion promise is a claim, on which the gates decide", async () => {
  const project = loopProject(useSandbox(), { gates: ["test ! -e broken"] });
  const loop = await startLoop(project, ["-p", "Add login"]);
  loop.finishTurn(`touch broken; ${FINISH}`);
  await loop.nextTurn();
  loop.finishTurn(`rm broken; ${FINISH}`);
  expect((await loop.finished).code).toBe(0);

  const events = await project.json(["events"]);
  const wanted = ["loop.start", "LOOP_COMPLETE", "gate.failed", "task.done", "loop.terminate"];
  expect(
    events.filter(({ topic }) => wanted.includes(topic)).map(({ topic, iteration }) => [topic, iteration]),
  ).toEqual([
    ["loop.start", 0],
    ["LOOP_COMPLETE", 1],
    ["gate.failed", 1],
    ["LOOP_COMPLETE", 2],
    ["task.done", 2],
    ["loop.terminate", 2],
  ]);
  expect(new Set(events.map(({ loop_id }) => loop_id)).size).toBe(1);
});

test("logs -f follows events and agent output across iterations, and ends with the loop", async () => {
  const project = loopProject(useSandbox());
  const loop = await startLoop(project, ["-p", "Add login"]);
  const [events, raw] = [project.start(["loops", "logs", "-f"]), project.start(["loops", "logs", "-f", "--raw"])];
  await until(() => events.output().includes("loop.start") && raw.output().includes("thinking in iteration 1"));
  loop.finishTurn(`${WORK}; ralph emit build.done "tests pass"`);
  await loop.nextTurn();
  await until(() => raw.output().includes("thinking in iteration 2"));
  loop.finishTurn(FINISH);

  expect(await raw.finished).toMatchObject({ code: 0, stderr: "" });
  const followed = await events.finished;
  expect(followed.stdout).toMatch(/build\.done {2}tests pass.*loop\.terminate/s);
  expect(followed.stdout).toBe(await text(project, "loops logs"));
});

test("a running worktree loop gets guidance, and discard stops it and saves its work", async () => {
  const project = loopProject(useSandbox());
  const loop = await startLoop(project, ["--worktree", "-p", "Add a cache"]);
  const [{ id, location }] = await project.json(["loops"]);
  expect(location).toBe(`.worktrees/${id}`);
  await project.ralph(["emit", "human.guidance", "Use Redis"]);
  loop.finishTurn(WORK);
  const second = await loop.nextTurn();
  expect(second.prompt).toContain("Use Redis");

  const { stopped, saved } = await project.json(["loops", "discard", id, "--yes"]);

  expect([stopped, second.agentIsAlive(), project.exists(location)]).toEqual([true, false, false]);
  expect(project.git("show", `${saved[0]}:work.txt`)).toBe("1");
  expect(await project.json(["loops"])).toEqual([]);
  expect(await text(project, `loops logs ${id}`)).toContain("Use Redis");
});

test("stopping one parallel worker stops its whole run, and says so", async () => {
  const project = loopProject(useSandbox(), { tasks: ["A", "B"] });
  const loop = await startLoop(project, ["--parallel", "--max-workers", "2"]);
  const second = await loop.nextTurn();
  const workers = (await project.json(["loops"])).filter(({ location }) => location.startsWith(".ralph/worktrees/"));
  expect(workers.map(({ status }) => status)).toEqual(["running", "running"]);

  expect(await text(project, `loops stop ${workers[0].id}`)).toContain("Its whole parallel run stops with it");
  expect([loop.first.agentIsAlive(), second.agentIsAlive()]).toEqual([false, false]);
  expect((await loop.finished).code).toBe(1);
  const left = (await project.json(["loops"])).map(({ status, prompt }) => [status, prompt]);
  expect(left.sort()).toEqual([
    ["orphan", "A"],
    ["orphan", "B"],
  ]);
});

test("a loop that is discarded while it waits in the queue is not merged", async () => {
  const project = loopProject(useSandbox());
  const inPlace = await startLoop(project, ["-p", "Add login"]);
  const second = await startLoop(project, ["-p", "Add a cache"]);
  second.finishTurn("echo x > cache.txt; ralph emit LOOP_COMPLETE");
  const { id } = await until(async () => (await project.json(["loops"])).find(({ status }) => status === "queued"));

  await project.ralph(["loops", "discard", id, "--yes"]);
  inPlace.finishTurn(FINISH);

  expect((await inPlace.finished).code).toBe(0);
  expect(project.exists("cache.txt")).toBe(false);
  expect(await project.json(["loops", "--all"])).toMatchObject([{ id, status: "discarded" }]);
});
