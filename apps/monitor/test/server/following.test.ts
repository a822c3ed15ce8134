import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { numbered, says, saysEach } from "@ralph/testkit/log-lines";
import { until, useSandbox } from "@ralph/testkit/project";
import { useVm } from "@ralph/testkit/sshd-vm";
import { describe, expect, type TestContext, test } from "vitest";
import { backdate, useLocalFolder, useMonitor } from "./harness.ts";

const DAY_MS = 86_400_000;

describe.for(["GNU", "BusyBox", "local"])("on a %s machine", (kind) => {
  async function useMachine(context: TestContext) {
    if (kind === "local") return useLocalFolder();
    const sandbox = useSandbox();
    const { watchDir, entry } = await useVm(context, sandbox, { busybox: kind === "BusyBox" });
    return { sandbox, watchDir, log: join(watchDir, "a.jsonl"), start: () => useMonitor(sandbox, [entry]) };
  }

  test("no line is lost or repeated through rotation and truncation", async (context) => {
    const { log, start } = await useMachine(context);
    const browser = await (await start()).browser();
    const write = (from: number, to: number, path = log) => fs.appendFileSync(path, saysEach(numbered(from, to)));

    write(0, 10);
    await browser.hears("n9");

    write(10, 20);
    fs.renameSync(log, `${log}.1`);
    write(20, 30);
    await browser.hears("n29");

    // As logrotate's copytruncate does.
    write(30, 40);
    fs.renameSync(`${log}.1`, `${log}.2`);
    fs.copyFileSync(log, `${log}.1`);
    fs.truncateSync(log);
    write(40, 50);
    await browser.hears("n49");

    // Emptied and refilled to the very same size.
    fs.writeFileSync(log, saysEach(numbered(50, 60)));
    await browser.hears("n59");

    // The old file's new name is a log's name too.
    write(60, 70);
    fs.renameSync(log, log.replace(".jsonl", ".old.jsonl"));
    write(70, 80);
    await browser.hears("n79");

    // The writer stays with the renamed file, as tee does, and the new one is empty.
    fs.renameSync(log, `${log}.kept`);
    fs.writeFileSync(log, "");
    write(80, 90, `${log}.kept`);
    await browser.hears("n89");
    write(90, 100);
    await browser.hears("n99");

    expect(browser.texts()).toEqual(numbered(0, 100));
    expect(new Set(browser.events.map((event) => event.id)).size).toBe(browser.events.length);
    expect(browser.events.filter((event) => event.type === "notice").map((event) => event.summary)).toEqual([
      "The log was emptied or replaced, and is read from its start",
    ]);
  });

  test("hundreds of files are followed, whatever their names", async (context) => {
    const { sandbox, watchDir, start } = await useMachine(context);
    const odd = [
      "with space",
      "it's",
      "$(touch oops)",
      "`touch oops`",
      "-n",
      "new\nline",
      "==> x <==",
      "日本語",
      "*",
      "a\\b",
      "deep/er/same",
      "deep/same",
    ];
    const names = [...odd, ...numbered(0, 300, "log")].map((name) => `${name}.jsonl`);
    fs.mkdirSync(join(watchDir, "deep/er"), { recursive: true });
    const browser = await (await start()).browser();

    for (const round of [1, 2]) {
      for (const name of names.toReversed()) fs.appendFileSync(join(watchDir, name), says(`round ${round}`));
      await until(() => browser.texts().length >= names.length * round);
    }

    for (const name of names) expect(browser.texts(`vm:${name}`)).toEqual(["round 1", "round 2"]);
    expect(fs.readdirSync(sandbox.dir, { recursive: true }).filter((path) => `${path}`.endsWith("/oops"))).toEqual([]);
  });

  test("links, pipes, other files and old logs are passed over", async (context) => {
    const { sandbox, watchDir, log, start } = await useMachine(context);
    const old = join(watchDir, "old.jsonl");
    fs.writeFileSync(join(sandbox.dir, "elsewhere"), says("linked"));
    fs.symlinkSync(join(sandbox.dir, "elsewhere"), join(watchDir, "link.jsonl"));
    execFileSync("/usr/bin/mkfifo", [join(watchDir, "pipe.jsonl")], { env: sandbox.env });
    fs.writeFileSync(join(watchDir, "notes.txt"), says("not a log"));
    fs.writeFileSync(old, says("old"));
    backdate(old, 2 * DAY_MS);
    fs.writeFileSync(log, says("fresh"));
    const monitor = await start();
    const browser = await monitor.browser();

    await browser.hears("fresh");
    expect(Object.keys((await monitor.status()).loops)).toEqual(["vm:a.jsonl"]);

    // It is alive again, though its machine's clock is days behind.
    fs.appendFileSync(old, says("woken"));
    backdate(old, 2 * DAY_MS);
    await browser.hears("woken");
    fs.rmSync(log);
    await until(() => browser.messages.some((m) => m.type === "loop_removed" && m.loopId === "vm:a.jsonl"));
    expect(Object.keys((await monitor.status()).loops)).toEqual(["vm:old.jsonl"]);
  });

  test("a burst and very long lines arrive whole, in a folder that is made later", async (context) => {
    const { watchDir, log, start } = await useMachine(context);
    fs.rmdirSync(watchDir);
    const monitor = await start();
    const browser = await monitor.browser();
    expect(await monitor.vm((vm) => vm.connection === "connected")).toMatchObject({ error: null });

    fs.mkdirSync(watchDir);
    fs.writeFileSync(log, saysEach(numbered(0, 10_000)));
    fs.appendFileSync(log, says(`${"é".repeat(2_500_000)}the end`));
    fs.appendFileSync(log, says("x".repeat(17 * 2 ** 20)));
    fs.appendFileSync(log, says("last"));
    await browser.hears("last");

    expect(browser.texts().slice(0, -2)).toEqual(numbered(0, 10_000));
    expect(browser.events.slice(-3, -1)).toMatchObject([
      { fullText: expect.stringMatching(/^é+\n\[2496007 characters left out\]\né+the end$/) },
      { summary: "A line of over 16 MB was skipped", tone: "warning" },
    ]);
  });
});

test("a loop that stays silent past maxAgeMs is dropped", async () => {
  const { sandbox, entry, log } = useLocalFolder();
  fs.writeFileSync(log, says("soon forgotten"));
  // A time ahead, so that it is not already too old when a slow machine first lists it.
  backdate(log, -DAY_MS);
  const seen = await useMonitor(sandbox, [{ ...entry, maxAgeMs: 300 }]);
  const browser = await seen.browser();
  fs.appendFileSync(log, says("again"));
  backdate(log, -DAY_MS);

  await until(() => browser.messages.some((message) => message.type === "loop_removed"));
  await until(async () => Object.keys((await seen.status()).loops).length === 0);
});
