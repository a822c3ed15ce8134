import { join } from "node:path";
import { createEmulator } from "emulate";
import type { LoopProject } from "../scripted-loop.ts";
import { type Client, clientFor } from "./client.ts";
import { freePort, type Relay, startRelay } from "./relay.ts";

export const GITHUB_TOKEN = "token-of-the-owner";

export interface EmulatedGithub {
  relay: Relay;
  owner: Client;
  outsider: Client;
  stop(): Promise<void>;
}

/** An emulator of GitHub's REST API on loopback, with the repository owner/app and the label `ralph`. */
export async function startGithub(): Promise<EmulatedGithub> {
  const port = await freePort();
  const tokens = { [GITHUB_TOKEN]: { login: "owner" }, "token-of-an-outsider": { login: "outsider" } };
  const github = {
    users: [{ login: "owner" }, { login: "outsider" }],
    repos: [{ owner: "owner", name: "app", auto_init: true }],
  };
  const emulator = await createEmulator({ service: "github", port, seed: { tokens, github } });
  const url = `http://127.0.0.1:${port}`;
  const relay = await startRelay(url);
  const [owner, outsider] = Object.keys(tokens).map((token) => clientFor(`${url}/repos/owner/app`, token)) as [
    Client,
    Client,
  ];
  await owner("POST /labels", { name: "ralph", color: "00aabb" });
  return { relay, owner, outsider, stop: () => relay.close().then(() => emulator.close()) };
}

/** The emulator takes no push, so a bare repository is the origin. Gives the arguments that point Ralph at the API. */
export function hostBeside({ relay }: EmulatedGithub, project: LoopProject): string[] {
  const bare = join(project.sandbox.dir, "origin.git");
  project.git("clone", "-q", "--bare", ".", bare);
  project.git("remote", "add", "origin", bare);
  return ["kind=github", `api_url=${relay.url}`, "repo=owner/app"].flatMap((setting) => ["-c", `forge.${setting}`]);
}
