import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { init, numbered, result, says, saysEach } from "@ralph/testkit/log-lines";
import { until, useSandbox } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import { useVm } from "@ralph/testkit/sshd-vm";
import { expect, test } from "vitest";
import { useMonitor } from "./harness.ts";

const commandsNaming = (text: string) =>
  execFileSync("/bin/ps", ["-axww", "-o", "args="], { encoding: "utf8", env: {}, maxBuffer: 2 ** 28 })
    .split("\n")
    .filter((line) => line.includes(text));

test.for(["GNU", "BusyBox"])("a lost connection to a %s VM shows as such, and loses nothing", async (kind, context) => {
  const sandbox = useSandbox();
  const vm = await useVm(context, sandbox, { busybox: kind === "BusyBox" });
  const log = join(vm.watchDir, "20260101-090000-build.jsonl");
  const monitor = await useMonitor(sandbox, [vm.entry]);
  const browser = await monitor.browser();

  const split = Buffer.from(says("日本語"));
  const inside = split.indexOf("本") + 1;
  fs.writeFileSync(log, Buffer.concat([Buffer.from(init() + says("first")), split.subarray(0, inside)]));
  await browser.hears("first");
  fs.appendFileSync(log, split.subarray(inside));
  fs.appendFileSync(log, `{"not json\n${says("after the bad line")}`);
  await browser.hears("after the bad line");

  vm.relay.block();
  expect(await monitor.loop((loop) => loop.status === "disconnected")).toMatchObject({
    health: "disconnected",
    finishedAt: null,
  });
  expect((await monitor.status()).vms).toMatchObject([
    { connection: "disconnected", error: expect.stringContaining("was lost"), nextRetryAt: expect.any(Number) },
  ]);
  fs.appendFileSync(log, saysEach(["one", "two", "three"]));
  fs.writeFileSync(join(vm.watchDir, "20260101-100000-plan.jsonl"), says("in the new file"));
  vm.relay.restore();

  await browser.hears("in the new file");
  expect(browser.texts()).toEqual(["first", "日本語", "after the bad line", "one", "two", "three", "in the new file"]);
  expect(browser.events.filter((event) => event.type === "raw")).toMatchObject([{ line: '{"not json' }]);
  const healths = browser.messages.flatMap((message) => (message.type === "loop_status" ? [message.state.health] : []));
  expect(new Set(healths)).toEqual(new Set(["running", "disconnected"]));
});

test("every line arrives once and in order through cuts in mid-read and a restart of sshd", async (context) => {
  const sandbox = useSandbox();
  const vm = await useVm(context, sandbox);
  const browser = await (await useMonitor(sandbox, [vm.entry])).browser();
  const names = ["a", "b", "c"];
  const expected = (name: string) => numbered(0, 6000, name);
  const contents = names.map((name) => Buffer.from(saysEach(expected(name))));

  const rounds = 6;
  for (let round = 0; round < rounds; round++) {
    // A line near the start of this round's piece, so that the cut comes while the rest is being read.
    const early = `"a${round * 1000 + 100}"`;
    const heard = new Promise((resolve) => {
      browser.socket.on("message", (data) => String(data).includes(early) && resolve(null));
    });
    // The pieces end in the middle of a line.
    for (const [index, bytes] of contents.entries()) {
      const edge = (part: number) => Math.floor((bytes.length * part) / rounds);
      fs.appendFileSync(join(vm.watchDir, `${names[index]}.jsonl`), bytes.subarray(edge(round), edge(round + 1)));
    }
    await heard;
    if (round !== 3) vm.relay.cut();
    else await vm.sshd.stop().then(vm.sshd.start);
  }

  for (const name of names) await browser.hears(`${name}5999`);
  for (const name of names) expect(browser.texts(`vm:${name}.jsonl`)).toEqual(expected(name));
  expect(vm.relay.connections()).toBeGreaterThanOrEqual(rounds);
});

test("a log that is rotated twice while the VM is out of reach is read through", async (context) => {
  const sandbox = useSandbox();
  const vm = await useVm(context, sandbox);
  const log = join(vm.watchDir, "a.jsonl");
  const monitor = await useMonitor(sandbox, [vm.entry]);
  const browser = await monitor.browser();
  fs.writeFileSync(log, saysEach(numbered(0, 5)));
  await browser.hears("n4");

  vm.relay.block();
  await monitor.vm(({ connection }) => connection === "disconnected");
  fs.appendFileSync(log, saysEach(numbered(5, 10)));
  fs.renameSync(log, `${log}.2`);
  fs.writeFileSync(`${log}.1`, saysEach(numbered(10, 20)));
  fs.writeFileSync(log, saysEach(numbered(20, 40)));
  vm.relay.restore();

  await browser.hears("n39");
  expect(browser.texts()).toEqual(numbered(0, 40));
});

test("a link that goes silent is noticed, and delays no other VM", async (context) => {
  const sandbox = useSandbox();
  const [frozen, sound] = [await useVm(context, sandbox, { name: "frozen" }), await useVm(context, sandbox)];
  fs.writeFileSync(join(frozen.watchDir, "a.jsonl"), init() + result(0.1));
  const monitor = await useMonitor(sandbox, [frozen.entry, sound.entry], { keepaliveMs: 500 });
  const browser = await monitor.browser();
  await monitor.loop((loop) => loop.health === "completed");

  frozen.relay.stall();
  await monitor.vm((vm) => vm.name === "frozen" && vm.connection === "disconnected");
  // Another iteration may have begun since, so an agent's result is no longer enough.
  expect((await monitor.status()).loops["frozen:a.jsonl"]?.health).toBe("disconnected");
  fs.appendFileSync(join(frozen.watchDir, "a.jsonl"), says("written in the dark"));
  fs.writeFileSync(join(sound.watchDir, "a.jsonl"), says("not held up"));
  await browser.hears("not held up");

  frozen.relay.restore();
  await browser.hears("written in the dark");
  expect(browser.texts()).toEqual(["not held up", "written in the dark"]);
});

test("a slow link that is busy with a long log is not taken for a dead one", async (context) => {
  const sandbox = useSandbox();
  const vm = await useVm(context, sandbox);
  vm.relay.throttle(300_000);
  fs.writeFileSync(join(vm.watchDir, "a.jsonl"), says("x".repeat(1000)).repeat(2200) + result(0.1));
  const monitor = await useMonitor(sandbox, [vm.entry], { keepaliveMs: 500 });

  await monitor.loop((loop) => loop.health === "completed");
  expect(vm.relay.connections()).toBe(1);
});

/** Passes requests on to the real server, with each read cut to 64 KB as older OpenSSH does. */
const SHORT_READS = `
const server = require("node:child_process").spawn(process.argv[2], { stdio: ["pipe", 1, 2] });
let rest = Buffer.alloc(0);
process.stdin.on("end", () => server.stdin.end()).on("data", (chunk) => {
  rest = Buffer.concat([rest, chunk]);
  for (let end; rest.length >= 4 && rest.length >= (end = 4 + rest.readUInt32BE(0)); rest = rest.subarray(end)) {
    if (rest[4] === 5) rest.writeUInt32BE(Math.min(rest.readUInt32BE(end - 4), 65536), end - 4);
    server.stdin.write(rest.subarray(0, end));
  }
});`;

test("a server that cuts its reads short loses no line of a rotated log", async (context) => {
  const sandbox = useSandbox();
  const script = join(sandbox.dir, "short-reads.cjs");
  fs.writeFileSync(script, SHORT_READS);
  const subsystem = `Subsystem sftp ${process.execPath} ${script} ${requireProgram(context, "sftp-server")}`;
  const vm = await useVm(context, sandbox, { config: [subsystem] });
  const log = join(vm.watchDir, "a.jsonl");
  const monitor = await useMonitor(sandbox, [vm.entry]);
  const browser = await monitor.browser();
  fs.writeFileSync(log, says("n0"));
  await browser.hears("n0");

  vm.relay.block();
  await monitor.vm(({ connection }) => connection === "disconnected");
  fs.appendFileSync(log, saysEach(numbered(1, 3000)));
  fs.renameSync(log, `${log}.1`);
  fs.writeFileSync(log, says("n3000"));
  vm.relay.restore();

  await browser.hears("n3000");
  expect(browser.texts()).toEqual(numbered(0, 3001));
});

test("no process stays on the VM after a cut, or after the monitor has closed", async (context) => {
  const sandbox = useSandbox();
  const vm = await useVm(context, sandbox);
  const log = join(vm.watchDir, "it's $(a) log.jsonl");
  fs.writeFileSync(log, says("hello"));
  const monitor = await useMonitor(sandbox, [vm.entry]);

  expect(await until(() => commandsNaming(log)[0])).toMatch(/^tail /);
  vm.relay.block();
  await until(() => commandsNaming(log).length === 0);

  vm.relay.restore();
  await until(() => commandsNaming(log).length === 1);
  await monitor.close();
  await until(() => commandsNaming(log).length === 0);
  expect(fs.readdirSync(vm.sshd.home)).toEqual([]);
});

test.for([
  ["has a read-only SFTP key", "", 'restrict,command="internal-sftp -R" '],
  ["may open only one channel", "MaxSessions 1", ""],
])("an account that %s is followed by polling", async ([, setting = "", keyOptions], context) => {
  const sandbox = useSandbox();
  const vm = await useVm(context, sandbox, { config: [setting] });
  const authorized = `${vm.sshd.keyFile}.pub`;
  fs.writeFileSync(authorized, keyOptions + fs.readFileSync(authorized, "utf8"));
  const browser = await (await useMonitor(sandbox, [vm.entry])).browser();

  for (const text of numbered(0, 3)) {
    fs.appendFileSync(join(vm.watchDir, "a.jsonl"), says(text));
    await browser.hears(text);
  }

  expect(browser.texts()).toEqual(numbered(0, 3));
});

test("watchDir may start at the home folder on the VM", async (context) => {
  const sandbox = useSandbox();
  const vm = await useVm(context, sandbox);
  fs.mkdirSync(join(vm.sshd.home, "logs"));
  fs.writeFileSync(join(vm.sshd.home, "logs/a.jsonl"), says("at home"));
  const browser = await (await useMonitor(sandbox, [{ ...vm.entry, watchDir: "~/logs/" }])).browser();

  await browser.hears("at home");
  expect(browser.events[0]?.loopId).toBe("vm:a.jsonl");
});
