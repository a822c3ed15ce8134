import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { calls, numbered, returns, says } from "@ralph/testkit/log-lines";
import { until, useSandbox } from "@ralph/testkit/project";
import { scriptedLoop } from "@ralph/testkit/scripted-loop";
import { useVm } from "@ralph/testkit/sshd-vm";
import { expect, type TestContext, test } from "vitest";
import { eventually, useDashboard } from "./dashboard.ts";

/** A project on a VM, run by the user as whom the monitor logs in. */
async function useFarProject(context: TestContext, options: object) {
  const sandbox = useSandbox();
  const project = scriptedLoop(sandbox, { format: "claude", ...options });
  const vm = await useVm(context, sandbox, { name: "far", watchDir: sandbox.env.RALPH_STREAM_DIR });
  fs.copyFileSync(join(sandbox.home, ".gitconfig"), join(vm.sshd.home, ".gitconfig"));
  const dashboard = await useDashboard(context, {}, { sandbox, vms: [vm.entry] });
  const start = (env = {}) => project.start(["run"], { env: { HOME: vm.sshd.home, ...env } });
  return { ...dashboard, project, vm, start, card: () => dashboard.page.getByRole("article").first().innerText() };
}

test("over a slow link, a log that grows quickly is read once", async (context) => {
  const sandbox = useSandbox();
  const vm = await useVm(context, sandbox, { name: "far" });
  vm.relay.delay(40);
  const log = join(vm.watchDir, "a.jsonl");
  fs.writeFileSync(log, says("start"));
  const { page, feed, rows } = await useDashboard(context, {}, { sandbox, vms: [vm.entry] });
  await feed("far").getByText("Start of the log").waitFor();
  await feed("far").getByText("start", { exact: true }).click();

  for (const name of numbered(0, 120)) {
    fs.appendFileSync(log, says(`${name} ${name.repeat(30_000)}`));
    await sleep(25);
  }

  await page.getByRole("button", { name: "Paused · 120 new" }).waitFor();
  expect((await rows("far")).map((row) => row.split(" ")[0])).toEqual(["start", ...numbered(0, 120)]);
});

test("after a reboot has emptied the log folder, the loop that died needs a person", async (context) => {
  const { page, panel, project, vm, start, restartMonitor } = await useFarProject(context, {
    agent: "await_release go; finish",
  });
  const run = start();
  await until(() => project.built().length > 0);
  await eventually(() => page.title()).toBe("1 running · Ralph");

  // Stopped, it writes no more, and no watchdog speaks for it.
  run.child.kill("SIGSTOP");
  context.onTestFinished(() => void run.child.kill("SIGCONT"));
  fs.rmSync(vm.watchDir, { recursive: true });
  await restartMonitor();

  await eventually(() => panel("far").innerText()).toMatch(
    /Stale.*reboot.*ssh -t -p \d+ \S+@127.0.0.1 'cd \S+app && ralph run'/s,
  );
  expect(await page.title()).toBe("(1) app: Stale · Ralph");
  run.child.kill("SIGCONT");
  project.release("go");
  await eventually(() => page.title()).not.toContain("Stale");
});

test("with a wrong clock in another zone, the loop's page is true, and leads from a refusal to its cause", async (context) => {
  const edit =
    calls("e", "Edit", { file_path: "cart.js", old_string: "a + b", new_string: "a - b" }) + returns("e", "ok");
  const { page, project, start, card, url } = await useFarProject(context, {
    tasks: ["Add up"],
    gates: ["test ! -e broken || { seq 500; echo 'expected 5, got -1'; false; }"],
    agent: `await_release go; if [ $call = 1 ]; then touch broken; printf '%s' '${edit}'; else rm broken; fi; finish; result ok 0.25`,
  });
  const preload = join(project.records, "clock.cjs");
  fs.writeFileSync(
    preload,
    `const Real = Date, now = () => Real.now() - 3 * 3600e3;
     globalThis.Date = class extends Real { static now = now; constructor(...given) { super(...(given.length ? given : [now()])); } };`,
  );
  const run = start({ TZ: "Asia/Tokyo", NODE_OPTIONS: `--require ${preload}` });
  await eventually(card).toContain("Running");
  project.release("go");
  await run.finished;

  await eventually(card).toMatch(/\$0\.50.*Completed.*(just now|\ds ago).*ran for \d+s.*1 commit/s);
  expect(await page.title()).toBe("All completed · Ralph");
  await page.getByRole("link", { name: "Open this loop's page" }).click();
  await page.waitForURL(`${url}?loop=*`);
  await page.reload();
  await eventually(() => page.getByRole("table").innerText()).toMatch(/Add up.*done, checked\s+2\s+[\d.]+s\s+\$0\.50/s);
  await page.getByRole("list", { name: "Failed attempts" }).getByRole("button").click();
  await eventually(() => page.getByRole("list", { name: "Failed attempts" }).innerText()).toMatch(
    /What failed.*\n1\n2\n.*expected 5, got -1.*last edit.*cart\.js.*\+a - b/s,
  );
  await page
    .getByRole("figure")
    .getByRole("link", { name: /failed/ })
    .click();
  await eventually(() => page.getByRole("log").locator("dd").last().innerText()).toContain("expected 5, got -1");
});
