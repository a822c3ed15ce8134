import { Api } from "./api.ts";
import type { Forge } from "./forge.ts";
import { gitea } from "./gitea.ts";
import { github } from "./github.ts";
import { Http } from "./http.ts";
import type { Address } from "./locate.ts";
import type { Token } from "./token.ts";

const GITHUB_WRITE_GAP_MS = 1000;

/** It makes no call yet. */
export function connectForge(address: Address, token: Token, signal?: AbortSignal): Forge {
  const isGithub = address.kind === "github";
  const writeGapMs = isGithub && address.apiUrl.startsWith("https:") ? GITHUB_WRITE_GAP_MS : 0;
  return (isGithub ? github : gitea)(new Api(new Http({ token, signal, writeGapMs }), address));
}
