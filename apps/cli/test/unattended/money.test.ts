import { killTree } from "@ralph/testkit/processes";
import { createLoop, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { codexTurn, HANG, outage, recorded } from "./agents.ts";

const FIVE = ["A", "B", "C", "D", "E"];

test("no call starts once the cap is reached, in this run or the next, until --fresh", async () => {
  const project = createLoop({
    tasks: FIVE,
    format: "claude",
    agent: 'echo "$*" >> "$RECORDS/args"; finish; result Done 0.4',
  });

  const run = await project.ralph(["run", "--max-cost", "1"]);

  expect(run.code).toBe(2);
  expect(run.stdout).toContain("Reached the cost cap of $1.00 ($1.20 spent)");
  expect(run.stdout.match(/^ +done .*\$0\.40/gm)).toHaveLength(3);
  expect(recorded(project, "args")).toEqual(["1", "0.6", "0.2"].map((left) => `--max-budget-usd ${left}`));

  expect((await project.ralph(["run", "--max-cost", "1"])).code).toBe(2);
  expect(project.built()).toEqual(["A", "B", "C"]);
  expect((await project.ralph(["run", "--max-cost", "0.8", "--fresh"])).code).toBe(0);
  expect(await project.json(["status"])).toMatchObject({ progress: { done: 5 }, cost_usd: 2 });
});

test("a finished list starts the count again", async () => {
  const project = createLoop({ format: "claude", loop: { max_cost_usd: 1 }, agent: "finish; result Done 1" });
  expect((await project.ralph(["run"])).code).toBe(0);

  project.write({ ".ralph/PRD.md": `${project.read(".ralph/PRD.md")}- [ ] B\n` });

  expect((await project.ralph(["run"])).code).toBe(0);
});

test("failed calls count", async () => {
  const project = createLoop({ format: "claude", loop: { max_cost_usd: 1, backoff_seconds: 0 }, agent: outage(0.5) });

  expect((await project.ralph(["run"])).code).toBe(2);
  expect(project.calls()).toHaveLength(2);
});

test("what a call had cost when Ralph was killed counts", async () => {
  const project = createLoop({
    format: "claude",
    loop: { max_cost_usd: 1, exit_grace_seconds: 3600 },
    agent: `result Done 1.5; ${HANG}`,
  });
  const run = project.start(["run"]);
  const journal = ".git/ralph/lanes/in-place.json";
  await until(() => project.exists(journal) && /"costUsd": ?1.5/.test(project.read(journal)));

  killTree(run.pid);
  await run.finished;

  expect((await project.ralph(["run"])).stdout).toContain("($1.50 spent)");
  expect(project.calls()).toHaveLength(1);
});

test("an agent that reports no cost gets one warning, and its cost is unknown, not zero", async () => {
  const project = createLoop({ tasks: ["A", "B"] });

  const run = await project.ralph(["run", "--max-cost", "1"]);

  expect(run.code).toBe(0);
  expect(run.all.match(/cost cap cannot be enforced/g)).toHaveLength(1);
  const shown = run.all + (await project.ralph(["status"])).stdout;
  expect(shown).toContain("cost unknown");
  expect(shown).not.toContain("$0.00");
  expect(await project.json(["status"])).toMatchObject({ cost_usd: null, tasks: [{ cost_usd: null }, {}] });
});

test("a token cap holds such an agent, across restarts", async () => {
  const project = createLoop({ tasks: FIVE, format: "codex", agent: `finish; ${codexTurn(400)}` });
  await project.ralph(["step"]);

  const run = await project.ralph(["run", "--max-tokens", "1000"]);

  expect(run).toMatchObject({ code: 2, stdout: expect.stringContaining("1000 tokens (1200 used)") });
  expect(project.built()).toEqual(["A", "B", "C"]);
});

test("the time limit ends an agent that is at work, and uses no attempt", async () => {
  const project = createLoop({ agent: HANG });

  const run = await project.ralph(["run", "--max-runtime", "1.5"]);

  expect(run).toMatchObject({ code: 2, stdout: expect.stringContaining("Reached the time limit") });
  expect((await project.json(["status"])).tasks).toMatchObject([{ status: "open", attempts: 0 }]);
});

test("a prompt in between has a count of its own, and leaves the list's as it was", async () => {
  const project = createLoop({
    tasks: ["A", "B", "C"],
    format: "claude",
    loop: { max_cost_usd: 1 },
    agent: "finish; result LOOP_COMPLETE 0.5",
  });
  expect((await project.ralph(["run"])).code).toBe(2);

  expect((await project.ralph(["run", "-p", "Typo"])).code).toBe(0);
  expect((await project.ralph(["run"])).code).toBe(2);

  expect(project.built()).toEqual(["A", "B", "Typo"]);
});
