import * as fs from "node:fs";
import { join } from "node:path";
import { WITH_INSTALL, withMockModel } from "@ralph/testkit/agent-clis";
import { init, ralph, result } from "@ralph/testkit/log-lines";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { createProject, until } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import { freePort } from "@ralph/testkit/sshd-relay";
import { describe, expect, test } from "vitest";
import { useLocalFolder, useMonitor } from "./harness.ts";

const shipped = (path: string) => join(REPO_ROOT, "apps/monitor", path);
const LOOP_SH = shipped("examples/loop.sh");

describe("the example loop.sh", () => {
  test("shows the real Claude Code's iterations", WITH_INSTALL, async (context) => {
    const project = createProject({ "PROMPT.md": "Do the next thing.\n" });
    const steps = [{ tools: [{ shell: "git commit --allow-empty -m Step" }] }, { text: "That is one." }];
    const model = await withMockModel(context, project, [...steps, ...steps], { agents: ["claude"] });
    const monitor = await useMonitor(project.sandbox, []);

    expect((await model.spawn([LOOP_SH, "build", "2"]).finished).code).toBe(0);

    const loop = await monitor.loop(({ ended }) => ended);
    expect(loop).toMatchObject({
      health: "completed",
      ended: { message: "Reached max iterations: 2" },
      project: "app",
      branch: "main",
      mode: "build",
      currentIteration: 2,
      counts: { toolCalls: 2, commits: 2, errors: 0 },
    });
    expect(loop.costUsd).toBeGreaterThan(0);
    expect(fs.statSync(loop.sessionFile).mode & 0o077).toBe(0);
  });

  test("gives up on an agent that keeps failing, and says when it is interrupted", async () => {
    const project = createProject({
      "PROMPT.md": "Go.\n",
      "failing/claude": "#!/bin/sh\nexit 1\n",
      "slow/claude": "#!/bin/sh\necho begun\nexec sleep 600\n",
    });
    const monitor = await useMonitor(project.sandbox, []);
    const withAgent = (name: string) => ({ env: { PATH: `${project.path(name)}:${project.sandbox.bin}` } });

    expect((await project.spawn([LOOP_SH], withAgent("failing")).finished).code).toBe(1);
    expect(await monitor.loop(({ ended }) => ended)).toMatchObject({ health: "errored", currentIteration: 3 });

    const running = project.spawn(["setsid", LOOP_SH, "plan"], withAgent("slow"));
    await until(() => running.output().includes("begun"));
    process.kill(-running.pid, "SIGINT");
    await running.finished;
    expect((await monitor.loop(({ mode, ended }) => mode === "plan" && ended)).ended?.message).toBe(
      "Loop stopped: interrupted",
    );
  });
});

describe("Prometheus", () => {
  test("scrapes two monitors, adds them up, and raises the shipped alerts", async (context) => {
    const [one, two] = [useLocalFolder(), useLocalFolder()];
    const progress = { done: 1, total: 3, blocked: 1 };
    fs.writeFileSync(one.log, init() + result(1.5));
    fs.writeFileSync(
      join(two.watchDir, 'odd "name"\n.jsonl'),
      ralph({ type: "run_started", project: "pay", progress }) +
        ralph({ type: "iteration_finished", outcome: "done", costUsd: 2 }) +
        ralph({
          type: "run_ended",
          reason: "blocked",
          exitCode: 1,
          message: "Blocked.",
          progress,
          durationMs: 1,
          costUsd: 2,
        }),
    );
    const monitors = [await one.start(), await two.start()];
    const targets = JSON.stringify(monitors.map(({ url }) => new URL(url).host));
    const project = one.sandbox.project({
      "prometheus.yml": fs
        .readFileSync(shipped("deploy/prometheus.yml"), "utf8")
        .replace('["127.0.0.1:4020"]', targets)
        .replace("scrape_interval: 15s", "scrape_interval: 1s\n  evaluation_interval: 1s"),
      "alerts.yml": fs.readFileSync(shipped("deploy/alerts.yml"), "utf8"),
    });

    let address = "";
    await until(async () => {
      // Another process can take the port before Prometheus does.
      address = `127.0.0.1:${await freePort()}`;
      const flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", `--web.listen-address=${address}`];
      const { output, child } = project.spawn([requireProgram(context, "prometheus"), ...flags]);
      await until(() => output().includes("ready to receive") || child.exitCode !== null);
      return child.exitCode === null;
    });
    const query = async (text: string) =>
      (await (await fetch(`http://${address}/api/v1/query?query=${encodeURIComponent(text)}`)).json()).data.result;

    await until(async () => (await query("sum(ralph_loop_cost_usd)"))[0]?.value[1] === "3.5");
    const alert = await until(async () => (await query('ALERTS{alertstate="firing"}'))[0]);
    expect(alert.metric).toMatchObject({
      alertname: "RalphLoopErrored",
      project: "pay",
      loop: 'vm:odd "name"\n.jsonl',
    });
    const left = await until(async () => (await query("ralph_loop_tasks - ralph_loop_tasks_done"))[0]);
    expect(left.value[1]).toBe("2");

    const metrics = await (await fetch(`${monitors[1]?.url}/metrics`)).text();
    const lint = await project.spawn([requireProgram(context, "promtool"), "check", "metrics"], { stdin: metrics })
      .finished;
    expect(lint).toMatchObject({ code: 0, all: "" });
    const used = project.read("alerts.yml").match(/\bralph_\w+/g) ?? [];
    expect(used.filter((name) => !metrics.includes(`\n${name}{`))).toEqual([]);
  });

  test("each alert rule fires when it should, and not before", async (context) => {
    const argv = [requireProgram(context, "promtool"), "test", "rules", shipped("test/server/alerts.promtest.yml")];
    const { code, all } = await createProject().spawn(argv).finished;
    expect(code, all).toBe(0);
  });
});

test.runIf(fs.existsSync("/usr/bin/systemd-analyze"))("systemd accepts the units", async () => {
  const project = createProject();
  const units = ["ralph-monitor.service", "ralph-loop@.service"].map((name) => shipped(`deploy/${name}`));
  const argv = ["/usr/bin/systemd-analyze", "verify", "--man=no", ...units];
  const { code, all } = await project.spawn(argv).finished;
  expect([code, all.match(/.*ralph-.*/g)]).toEqual([0, null]);
});
