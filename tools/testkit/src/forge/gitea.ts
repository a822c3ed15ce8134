import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { REPO_ROOT } from "../paths.ts";
import { createSandbox } from "../sandbox.ts";
import type { LoopProject } from "../scripted-loop.ts";
import { type Client, clientFor } from "./client.ts";
import { freePort, type Relay, startRelay } from "./relay.ts";

const PROGRAM = join(REPO_ROOT, ".ci/gitea/bin/gitea");
export const hasGitea = existsSync(PROGRAM);
export const NO_GITEA = "Gitea is not in .ci/gitea, where .ci/run installs it.";

/** `owner` owns each repository, `bot` may write to it, and `outsider` may only read. */
const PEOPLE = ["owner", "bot", "outsider"] as const;
type Person = (typeof PEOPLE)[number];

/** A project's repository, with a client for each person. */
export interface Hosted extends Record<Person, Client> {
  relay: Relay;
  /** Ralph's variables: it works as `bot`. */
  env: { GITEA_TOKEN: string };
  /** Takes the owner's pushes. */
  pushUrl: string;
  /** The id of the label `ralph`. */
  label: number;
}

export interface Gitea {
  url: string;
  tokens: Record<Person, string>;
  /** A new token of `bot`'s. */
  tokenWith(scopes: string): Promise<string>;
  /** Pushes the project to a new repository, which becomes its origin by way of a relay. */
  host(project: LoopProject): Promise<Hosted>;
  stop(): Promise<void>;
}

const settings = (dir: string, port: number): string => `
WORK_PATH = ${dir}
; CI often runs as root.
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[log]
LEVEL = fatal
`;

/** A real Gitea on loopback, with a home and a database of its own. */
export async function startGitea(): Promise<Gitea> {
  const sandbox = createSandbox();
  const { dir, env } = sandbox;
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = ["--config", join(dir, "app.ini")];
  writeFileSync(join(dir, "app.ini"), settings(dir, port));
  const admin = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)(PROGRAM, [...config, ...args], { env })).stdout.trim().split("\n").at(-1) ?? "";
  let made = 0;
  const tokenOf = (name: string, scopes: string): Promise<string> =>
    admin("admin", "user", "generate-access-token", "-u", name, "-t", `token-${made++}`, "--scopes", scopes, "--raw");

  await admin("migrate");
  const tokens = {} as Gitea["tokens"];
  for (const name of PEOPLE) {
    const flags = ["--random-password", "--must-change-password=false"];
    await admin("admin", "user", "create", "--username", name, "--email", `${name}@example.com`, ...flags);
    tokens[name] = await tokenOf(name, name === "bot" ? "write:repository,write:issue" : "all");
  }
  const server = spawn(PROGRAM, [...config, "web"], { env, stdio: "ignore" });
  const ended = once(server, "exit");
  while (!(await fetch(`${url}/api/v1/version`).catch(() => null))?.ok) {
    if (server.exitCode !== null) throw new Error(`Gitea ended with status ${server.exitCode}.`);
    await sleep(100);
  }

  const relays: Relay[] = [];
  return {
    url,
    tokens,
    tokenWith: (scopes) => tokenOf("bot", scopes),
    async host(project) {
      const name = `app-${made++}`;
      await clientFor(`${url}/api/v1`, tokens.owner)("POST /user/repos", {
        name,
        private: true,
        default_branch: "main",
      });
      const as = (person: Person): Client => clientFor(`${url}/api/v1/repos/owner/${name}`, tokens[person]);
      const [owner, bot, outsider] = [as("owner"), as("bot"), as("outsider")];
      await owner("PUT /collaborators/bot", { permission: "write" });
      await owner("PUT /collaborators/outsider", { permission: "read" });
      const { id: label } = await owner("POST /labels", { name: "ralph", color: "#00aabb" });
      const relay = await startRelay(url);
      relays.push(relay);
      const pushUrl = `${url.replace("//", `//owner:${tokens.owner}@`)}/owner/${name}.git`;
      project.git("push", "-q", pushUrl, "main");
      project.git("remote", "add", "origin", `${relay.url}/owner/${name}.git`);
      while ((await owner("GET")).empty) await sleep(100);
      return { owner, bot, outsider, relay, pushUrl, label, env: { GITEA_TOKEN: tokens.bot } };
    },
    async stop() {
      await Promise.all(relays.map((relay) => relay.close()));
      server.kill("SIGKILL");
      await ended;
      await sandbox.dispose();
    },
  };
}
