import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { says } from "@ralph/testkit/log-lines";
import { RALPH_BIN, REPO_ROOT } from "@ralph/testkit/paths";
import { createProject, until } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import type { Running } from "@ralph/testkit/sandbox";
import { useVm } from "@ralph/testkit/sshd-vm";
import { expect, test } from "vitest";
import { askAt } from "./harness.ts";

async function serving(running: Running) {
  const url = await until(() => {
    if (running.child.exitCode !== null) throw new Error(running.output());
    return running.output().match(/http:\/\/127\.0\.0\.1:\d+/)?.[0];
  });
  return askAt(url);
}

test("with no config, the packed command serves its page and follows this machine", async () => {
  const project = createProject({ "../streams/a.jsonl": says("hello") });
  for (const folder of ["bin", "dist"]) {
    fs.cpSync(join(REPO_ROOT, "apps/cli", folder), project.path(`../installed/${folder}`), { recursive: true });
  }
  const running = project.spawn([process.execPath, "../installed/bin/ralph.cjs", "monitor", "--port", "0"]);
  const monitor = await serving(running);

  await (await monitor.browser()).hears("hello");
  const page = await (await fetch(`${monitor.url}/anywhere`)).text();
  const script = page.match(/\/_app\/[\w./-]+\.js/)?.[0];
  expect((await fetch(monitor.url + script)).headers.get("content-type")).toContain("javascript");
  expect(await (await fetch(`${monitor.url}/metrics`)).text()).toContain('ralph_vm_up{vm="local"} 1');

  const second = await project.ralph(["monitor", "--port", new URL(monitor.url).port]);
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining("is in use") });
  running.child.kill("SIGINT");
  expect(await running.finished).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Config: none"),
    stderr: "",
  });
});

test("the package's start script uses the config at the repository's root", async (context) => {
  const project = createProject();
  const vm = await useVm(context, project.sandbox);
  fs.writeFileSync(join(vm.watchDir, "a.jsonl"), says("from the VM"));
  const committed = fs.readFileSync(join(REPO_ROOT, "ralph-monitor.yaml"), "utf8");
  project.write({
    "ralph-monitor.yaml": `${committed}  - ${JSON.stringify(vm.entry)}\n`,
    "apps/monitor/ralph-monitor.yaml": "not: this one",
    // The command is built already, and other tests are running it.
    "../tools/pnpm": "#!/bin/sh\n",
  });
  fs.symlinkSync(join(REPO_ROOT, "apps/cli"), project.path("apps/cli"));
  const { scripts } = JSON.parse(fs.readFileSync(join(REPO_ROOT, "apps/monitor/package.json"), "utf8"));

  const env = { PATH: `${join(dirname(project.root), "tools")}:${project.sandbox.bin}` };
  const running = project.spawn(["sh", "-c", `${scripts.start} --port 0`], { cwd: "apps/monitor", env });
  const monitor = await serving(running);

  await (await monitor.browser()).hears("from the VM");
  expect(running.output()).toContain(`Config: ${project.path("ralph-monitor.yaml")}\n`);
  expect((await monitor.status()).vms.map(({ name }) => name)).toEqual(["local", "vm"]);
  running.child.kill("SIGTERM");
  expect((await running.finished).code).toBe(0);
});

test("--host warns that anyone on the network can read the page", async (context) => {
  const project = createProject();
  // In a network of its own, so that nothing is really opened.
  const apart = [requireProgram(context, "unshare"), "--map-root-user", "--net"];
  const running = project.spawn([...apart, process.execPath, RALPH_BIN, "monitor", "--host", "0.0.0.0"]);

  await until(() => running.output().includes("warning: The monitor is open to the network, with no login"));
});

test("--check names what is wrong with each VM, and how to fix it", async (context) => {
  const project = createProject();
  const good = await useVm(context, project.sandbox, { name: "good" });
  const unknown = await useVm(context, project.sandbox, { name: "unknown", known: false });
  const down = await useVm(context, project.sandbox, { name: "down" });
  down.relay.block();
  fs.writeFileSync(join(good.watchDir, "a.jsonl"), "");
  project.write({
    "ralph-monitor.yaml": JSON.stringify({ vms: [good.entry, unknown.entry, down.entry] }),
    "src/x": "",
  });

  const { code, stdout } = await project.ralph(["monitor", "--check"], { cwd: "src" });
  expect(code).toBe(1);
  expect(stdout).toMatch(/^ok +good: Logged in .* holds 1 log\.$/m);
  expect(stdout).toMatch(/^FAILED +unknown: .* SHA256:.*\n +.*--accept-new/m);
  expect(stdout).toMatch(/^FAILED +down: .*\n +.*"port:"/m);

  down.relay.restore();
  expect(await project.json(["monitor", "--check", "--accept-new"])).toMatchObject({
    ok: true,
    vms: [{ name: "good" }, { name: "unknown", notes: [expect.stringContaining("Recorded")] }, { name: "down" }],
  });
});

test("Ctrl-C ends it at once while a VM hangs", async (context) => {
  const project = createProject();
  const vm = await useVm(context, project.sandbox);
  project.write({ "ralph-monitor.yaml": JSON.stringify({ vms: [vm.entry] }) });
  const running = project.start(["monitor", "--port", "0"]);
  await (await serving(running)).vm(({ connection }) => connection === "connected");

  vm.relay.stall();
  running.child.kill("SIGINT");
  expect((await running.finished).code).toBe(0);
});

test("a bad config or flag stops it with the place and the remedy", async () => {
  const project = createProject({ "ralph-monitor.yaml": "vms:\n  - name: a\n    hots: b\n" });
  const refusal = async (...args: string[]) => {
    const { code, stderr } = await project.ralph(["monitor", ...args]);
    expect(code).toBe(1);
    return stderr;
  };

  expect(await refusal()).toMatch(/ralph-monitor\.yaml, line 3: "hots" is not a setting here\.\n +Did you mean "host"/);
  expect(await refusal("--config", "absent.yaml")).toContain("absent.yaml does not exist");
  expect(await refusal("--config", ".")).toContain("is a folder");
  expect(await refusal("--port", "70000")).toContain("needs a port number");
});
