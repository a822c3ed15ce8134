import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createSandbox, type Project } from "@ralph/testkit/sandbox";
import { SYSTEM_ENV, startSshd } from "@ralph/testkit/sshd";
import { type Relay, startRelay } from "@ralph/testkit/sshd-relay";
import { WebSocket } from "ws";

const LONGEST_WAIT_MS = 120_000;

interface RunningMonitor {
  url: string;
  pid: number;
  stop(): Promise<unknown>;
}

/** A real sshd on loopback, with the built `ralph monitor` and the system's `ssh` to use it. */
export interface Rig {
  /** With the option `relayed`, it stands before the sshd. */
  relay: Relay;
  /** A new, empty folder of logs. */
  folder(name: string): string;
  /** Follows each folder as a VM of its own, over a connection of its own. */
  monitor(folders: string[]): Promise<RunningMonitor>;
  ssh(command: string): ChildProcessWithoutNullStreams;
  browser(url: string, onMessage: (data: Buffer) => void): Promise<WebSocket>;
  dispose(): Promise<void>;
}

export async function waitFor(condition: () => unknown, everyMs = 2): Promise<void> {
  const startedAt = performance.now();
  while (!(await condition())) {
    if (performance.now() - startedAt > LONGEST_WAIT_MS) throw new Error(`Gave up waiting for ${condition}`);
    await sleep(everyMs);
  }
}

/** The built `ralph monitor`, once it listens. */
export async function startMonitor(project: Project, vms: object[]): Promise<RunningMonitor> {
  project.write({ "ralph-monitor.yaml": JSON.stringify({ vms }) });
  const { child, pid, output, finished } = project.start(["monitor", "--port", "0"]);
  const url = (): string | undefined => output().match(/http:\/\/[\d.:]+/)?.[0];
  await waitFor(() => url() ?? child.exitCode !== null);
  if (!url()) throw new Error(output());
  return { url: url() ?? "", pid, stop: () => Promise.all([child.kill(), finished]) };
}

async function createRig({ busybox = false, relayed = false } = {}): Promise<Rig> {
  const sandbox = createSandbox();
  const project = sandbox.project({}, { git: false });
  const folder = (name: string): string => {
    mkdirSync(project.path(name));
    return project.path(name);
  };
  const path = busybox ? folder("busybox") : undefined;
  if (path) execFileSync("/bin/busybox", ["--install", "-s", path], { env: SYSTEM_ENV });
  const sshd = await startSshd(join(sandbox.dir, "sshd"), { path });
  const { user, keyFile, hostKeys, stop } = sshd;
  const relay = await startRelay(() => sshd.port);
  const { port } = relayed ? relay : sshd;
  const knownHosts = join(sandbox.home, ".ssh/known_hosts");
  mkdirSync(join(sandbox.home, ".ssh"));
  writeFileSync(knownHosts, `[127.0.0.1]:${port} ${hostKeys[0]}\n`);
  const closers: (() => unknown)[] = [];

  return {
    relay,
    folder,
    monitor(folders) {
      const vms = folders.map((watchDir, n) => ({
        name: `vm${n}`,
        host: "127.0.0.1",
        port,
        user,
        key: keyFile,
        watchDir,
      }));
      return startMonitor(project, vms);
    },
    ssh(command) {
      // The same key exchange and cipher as the monitor's: ssh's own defaults are slower.
      const options = [
        `UserKnownHostsFile=${knownHosts}`,
        "KexAlgorithms=curve25519-sha256",
        "Ciphers=aes128-gcm@openssh.com",
      ];
      const args = ["-F", "none", ...options.flatMap((option) => ["-o", option]), "-i", keyFile, "-p", `${port}`];
      const child = spawn("ssh", [...args, `${user}@127.0.0.1`, command], {
        env: { ...SYSTEM_ENV, HOME: sandbox.home },
      });
      closers.push(() => child.kill());
      return child;
    },
    async browser(url, onMessage) {
      const socket = new WebSocket(`${url.replace("http", "ws")}/ws`, { skipUTF8Validation: true });
      socket.on("message", onMessage).on("error", () => {});
      closers.push(() => socket.terminate());
      await once(socket, "message");
      return socket;
    },
    async dispose() {
      for (const close of closers) close();
      await relay.close();
      await stop();
      await sandbox.dispose();
    },
  };
}

export async function* withRig<Item>(measure: (rig: Rig) => AsyncIterable<Item>, options = {}): AsyncIterable<Item> {
  const rig = await createRig(options);
  try {
    yield* measure(rig);
  } finally {
    await rig.dispose();
  }
}

/** Whether so many loops have each read the first `lines` of `sessionLines`, in which three of seven are calls. */
export async function haveCaughtUp(url: string, loops: number, lines: number): Promise<boolean> {
  const status = await (await fetch(`${url}/api/status`)).text();
  return status.split(`"counts":{"toolCalls":${(lines * 3) / 7},`).length > loops;
}

const EVENT_START = Buffer.from('{"type":"event"');

export const isEvent = (message: Buffer): boolean => EVENT_START.compare(message, 0, EVENT_START.length) === 0;

/** `tail -f` that ends with its connection, which BusyBox's would not. */
export const tailCommand = (file: string): string => `tail -n +1 -f ${file} & read -r _; kill $!`;
