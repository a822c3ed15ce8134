import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Server } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished, type TestContext } from "vitest";
import { requireProgram, skipOrFailInCi } from "../requirements.ts";
import type { Sandbox } from "../sandbox.ts";

export interface Namespace {
  /** Put before a command, this runs it in the namespace, with the same process id. */
  enter: string[];
  /** Listens on the namespace's loopback, and accepts in this process. */
  listener: Server;
}

const NOBODY = 65534;

/** Runs inside: hands a listening socket out, then keeps the namespace alive until its parent goes. */
const HOLDER = `
  const server = require("node:net").createServer().listen(0, "127.0.0.1", () =>
    process.send("listening", server, () => server.close(() => process.send("ready"))));
  process.on("disconnect", () => process.exit());
`;

/**
 * A network with only loopback, until the test ends. The user id inside is only a new name for the
 * caller's own: root appears as nobody, since Claude Code refuses root, and still reads its own files.
 */
export async function openNamespace(context: TestContext, sandbox: Sandbox, asRoot: boolean): Promise<Namespace> {
  if (process.platform !== "linux") skipOrFailInCi(context, "network namespaces need Linux.");
  const unshare = requireProgram(context, "unshare");
  const nsenter = requireProgram(context, "nsenter");
  const ip = requireProgram(context, "ip");
  const inside = (own: number | undefined): number => (asRoot ? 0 : own || NOBODY);
  const ids = [`--map-user=${inside(process.getuid?.())}`, `--map-group=${inside(process.getgid?.())}`];
  const script = '"$0" link set lo up && exec "$1" -e "$2"';
  const holder = spawn(unshare, ["--net", ...ids, "--keep-caps", "sh", "-c", script, ip, process.execPath, HOLDER], {
    cwd: sandbox.dir,
    env: sandbox.env,
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  const exited = once(holder, "exit");
  onTestFinished(async () => {
    holder.kill("SIGKILL");
    await exited;
  });

  const errors = holder.stderr ? text(holder.stderr) : "";
  const ready = new Promise<Server | undefined>((resolve) => {
    let handed: Server | undefined;
    holder.on("message", (message, handle) => {
      if (message === "ready") resolve(handed);
      else handed = handle as Server;
    });
  });
  const listener = await Promise.race([ready, exited.then(() => undefined)]);
  if (!listener) return skipOrFailInCi(context, `a network namespace cannot be made here: ${(await errors).trim()}`);
  onTestFinished(() => void listener.close());
  return { enter: [nsenter, `--target=${holder.pid}`, "--user", "--net", "--preserve-credentials", "--"], listener };
}
