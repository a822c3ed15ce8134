import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "vitest";
import { requireProgram } from "./requirements.ts";
import type { Sandbox } from "./sandbox.ts";
import { type Sshd, type SshdOptions, SYSTEM_ENV, startSshd } from "./sshd.ts";
import { type Relay, startRelay } from "./sshd-relay.ts";

export interface VmOptions extends SshdOptions {
  name?: string;
  /** Default: a new, empty folder. */
  watchDir?: string;
  /** Sessions find BusyBox's programs, and no others. */
  busybox?: boolean;
  /** False leaves its host key out of the sandbox's known_hosts. */
  known?: boolean;
}

/** A pretend VM: a real sshd behind a relay. */
export interface Vm {
  sshd: Sshd;
  relay: Relay;
  watchDir: string;
  /** Its item in the `vms` of ralph-monitor.yaml. */
  entry: { name: string; host: string; port: number; user: string; key: string; watchDir: string };
}

/** Starts a VM that ends with the test. */
export async function useVm(context: TestContext, sandbox: Sandbox, options: VmOptions = {}): Promise<Vm> {
  requireProgram(context, "sshd");
  const { name = "vm", known = true } = options;
  const dir = join(sandbox.dir, `sshd-${name}`);
  const { watchDir = join(dir, "logs") } = options;
  for (const folder of [join(dir, "bin"), watchDir, join(sandbox.home, ".ssh")]) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }
  const path = options.busybox ? join(dir, "bin") : options.path;
  if (options.busybox) {
    execFileSync(requireProgram(context, "busybox"), ["--install", "-s", join(dir, "bin")], { env: SYSTEM_ENV });
  }
  const sshd = await startSshd(dir, { ...options, path });
  const relay = await startRelay(() => sshd.port);
  context.onTestFinished(async () => {
    await relay.close();
    await sshd.stop();
  });
  if (known) appendFileSync(join(sandbox.home, ".ssh/known_hosts"), `[127.0.0.1]:${relay.port} ${sshd.hostKeys[0]}\n`);
  const entry = { name, host: "127.0.0.1", port: relay.port, user: sshd.user, key: sshd.keyFile, watchDir };
  return { sshd, relay, watchDir, entry };
}
