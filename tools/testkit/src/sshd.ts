import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { freePort } from "./sshd-relay.ts";

export const SYSTEM_ENV = { PATH: "/usr/bin:/bin" };

export interface SshdOptions {
  /** Lines of sshd_config. They come first, so they win. */
  config?: string[];
  /** The PATH of a session. */
  path?: string;
  /** A command that sets the scene and then runs its arguments. */
  wrapper?: string[];
  /** Default: an Ed25519 key alone. */
  hostKeyTypes?: string[];
}

/** A real OpenSSH server on loopback, with keys and a home folder of its own. */
export interface Sshd {
  /** It changes with each `start`. */
  port: number;
  user: string;
  /** `$HOME` in a session. */
  home: string;
  /** A private key that it accepts. */
  keyFile: string;
  /** "<type> <base64>", in the order of `hostKeyTypes`. */
  hostKeys: string[];
  start(): Promise<void>;
  /** Ends the listener and its connections. What sessions have started is left to notice by itself. */
  stop(): Promise<void>;
}

/** Makes a key pair, and gives the public half as "<type> <base64>". */
export function generateKey(file: string, type = "ed25519", passphrase = ""): string {
  const args = ["-q", "-t", type, "-a", "1", "-N", passphrase, "-C", "", "-f", file];
  execFileSync("ssh-keygen", type === "rsa" ? [...args, "-b", "2048"] : args, { env: SYSTEM_ENV });
  return readFileSync(`${file}.pub`, "utf8").trim();
}

export async function startSshd(dir: string, options: SshdOptions = {}): Promise<Sshd> {
  const home = join(dir, "home");
  mkdirSync(home, { recursive: true });
  // As root, sshd will not start without its empty chroot.
  if (process.getuid?.() === 0) mkdirSync("/run/sshd", { recursive: true });
  const types = options.hostKeyTypes ?? ["ed25519"];
  const keyFile = join(dir, "client");
  generateKey(keyFile);
  const hostKeys = types.map((type) => generateKey(join(dir, `host-${type}`), type));
  const config = options.config ?? [];
  const configFile = join(dir, "sshd_config");
  const lines = [
    ...config,
    ...types.map((type) => `HostKey ${dir}/host-${type}`),
    "ListenAddress 127.0.0.1",
    `AuthorizedKeysFile ${keyFile}.pub`,
    `SetEnv HOME=${home} PATH=${options.path ?? SYSTEM_ENV.PATH}`,
    "PermitUserRC no",
    "StrictModes no",
    "UsePAM no",
    "PasswordAuthentication no",
    "KbdInteractiveAuthentication no",
    "MaxStartups 200",
    "PidFile none",
    ...(config.some((line) => line.startsWith("Subsystem")) ? [] : [`Subsystem sftp internal-sftp -d ${home}`]),
  ];
  writeFileSync(configFile, `${lines.join("\n")}\n`);

  let listener: ChildProcess | undefined;
  const sshd: Sshd = {
    port: 0,
    user: userInfo().username,
    home,
    keyFile,
    hostKeys,
    async start() {
      // Another process can take the port between the look and the bind.
      for (let attempt = 1; !listener; attempt++) {
        sshd.port = await freePort();
        const argv = [...(options.wrapper ?? []), "/usr/sbin/sshd", "-D", "-e", "-f", configFile, "-p", `${sshd.port}`];
        listener = await listen(argv).catch((error) => (attempt < 5 ? undefined : Promise.reject(error)));
      }
    },
    async stop() {
      const stopping = listener;
      listener = undefined;
      if (!stopping?.pid || stopping.exitCode !== null) return;
      const exited = once(stopping, "exit");
      // Frozen, it accepts no connection that the survey would miss.
      stopping.kill("SIGSTOP");
      for (const pid of serverProcesses(stopping.pid)) killIfAlive(pid);
      await exited;
      stopping.stderr?.destroy();
    },
  };
  await sshd.start();
  return sshd;
}

function listen([command = "", ...args]: string[]): Promise<ChildProcess> {
  const child = spawn(command, args, { env: SYSTEM_ENV, stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  return new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      log = `${log}${chunk}`.slice(-2000);
      if (log.includes("Server listening")) resolve(child);
    });
    child.on("error", reject).on("close", () => reject(new Error(`sshd did not start:\n${log}`)));
  });
}

/** `root`, and the sshd processes that descend from it. */
function serverProcesses(root: number): Set<number> {
  const rows = execFileSync("ps", ["-axo", "pid=,ppid=,comm="], { env: SYSTEM_ENV, encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/));
  const found = new Set([root]);
  for (const member of found) {
    for (const [pid, parent, name] of rows) {
      if (Number(parent) === member && name?.includes("sshd")) found.add(Number(pid));
    }
  }
  return found;
}

function killIfAlive(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}
