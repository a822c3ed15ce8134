import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "./forge/relay.ts";
import { RALPH_BIN, REPO_ROOT } from "./paths.ts";
import { createSandbox, type Project, type Running } from "./sandbox.ts";

const PROGRAM = join(REPO_ROOT, ".ci/temporal/bin/temporal");
export const hasTemporal = existsSync(PROGRAM);
export const NO_TEMPORAL = "Temporal is not in .ci/temporal, where .ci/run installs it.";

export interface Temporal {
  address: string;
  port: number;
  /** Runs Temporal's own command against it. */
  ask(...args: string[]): Promise<string>;
  /** Kills it and starts it again: with all that it knew, or with nothing. */
  restart(options: { forgets: boolean }): Promise<void>;
  stop(): Promise<void>;
}

/** A real Temporal server on loopback. Its queues have four partitions, as a cluster's do. */
export async function startTemporal(namespaces: string[] = []): Promise<Temporal> {
  const sandbox = createSandbox();
  const folder = sandbox.project({}, { git: false });
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  const flags = [
    ...["--headless", "--ip", "127.0.0.1", "--port", String(port), "--log-level", "error"],
    ...namespaces.flatMap((name) => ["--namespace", name]),
    ...["Read", "Write"].flatMap((way) => ["--dynamic-config-value", `matching.numTaskqueue${way}Partitions=4`]),
  ];
  const ask = async (...args: string[]): Promise<string> =>
    (await folder.spawn([PROGRAM, ...args, "--address", address]).finished).stdout;
  let databases = 1;

  async function start(): Promise<Running> {
    const started = folder.spawn([PROGRAM, "server", "start-dev", ...flags, "--db-filename", `${databases}.db`]);
    while (
      !started.output().includes(`:${port}`) ||
      !(await ask("operator", "cluster", "health")).includes("SERVING")
    ) {
      if (started.child.exitCode !== null) throw new Error(`Temporal did not start:\n${started.output()}`);
      await sleep(100);
    }
    return started;
  }

  let server = await start();
  const kill = (): Promise<unknown> => {
    server.child.kill("SIGKILL");
    return server.finished;
  };
  return {
    address,
    port,
    ask,
    async restart({ forgets }) {
      await kill();
      if (forgets) databases++;
      server = await start();
    },
    stop: () => kill().then(sandbox.dispose),
  };
}

/** Pushes the project to a new bare repository, which becomes its origin. Gives that one's path. */
export function addOrigin(project: Project): string {
  const origin = join(project.sandbox.dir, `${basename(project.root)}.git`);
  project.git("init", "-q", "--bare", origin);
  project.git("remote", "add", "origin", origin);
  project.git("push", "-q", "origin", "main");
  return origin;
}

export interface WorkerOptions {
  args?: string[];
  env?: NodeJS.ProcessEnv;
  /** Words that go before the command. */
  prefix?: string[];
}

/** A worker with an empty home of its own. Its agent knows the worker's name as $MACHINE. */
export function startWorker({ sandbox }: Project, address: string, name: string, options: WorkerOptions = {}): Running {
  const { args = [], env, prefix = [] } = options;
  const home = sandbox.project({}, { name: `home-${name}`, git: false });
  const command = [process.execPath, RALPH_BIN, "worker", "--fleet", address, "--name", name, ...args];
  const own = { HOME: home.root, RALPH_STREAM_DIR: home.path("streams"), MACHINE: name };
  return home.spawn([...prefix, ...command], { env: { ...own, ...env } });
}
