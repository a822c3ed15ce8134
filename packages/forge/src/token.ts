import { RalphError } from "@ralph/core/errors";
import { runProcess } from "@ralph/core/system/run-process";
import type { Address } from "./locate.ts";

export interface Token {
  value: string;
  /** Where it was found, for messages. */
  origin: string;
}

const PUBLIC = ["GH_TOKEN", "GITHUB_TOKEN"];
const ENTERPRISE = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
const GITEA = ["GITEA_TOKEN", "FORGEJO_TOKEN"];

export const TOKEN_VARIABLES: readonly string[] = [...PUBLIC, ...ENTERPRISE, ...GITEA];

/** No real token is shorter, and hiding a common word would spoil the text around it. */
const SHORTEST_SECRET = 8;

export const withoutToken = (text: string, { value }: Pick<Token, "value">): string =>
  value.length < SHORTEST_SECRET ? text : text.replaceAll(value, "***");

export async function findToken({ kind, host }: Address, env: NodeJS.ProcessEnv): Promise<Token> {
  const names = kind === "gitea" ? GITEA : /^github\.com$|\.ghe\.com$/.test(host) ? PUBLIC : [...ENTERPRISE, ...PUBLIC];
  const name = names.find((each) => env[each]?.trim());
  const value = name ? env[name]?.trim() : kind === "github" && (await loginOfGh(host, env));
  if (value && /^[!-~]+$/.test(value)) return { value, origin: name ?? "gh's login" };
  throw new RalphError(value ? `${name} does not hold a token.` : `There is no token for ${host}.`, {
    hint:
      kind === "gitea"
        ? "Set GITEA_TOKEN to one with the scopes write:repository and write:issue."
        : "Set GH_TOKEN, or run: gh auth login",
  });
}

async function loginOfGh(host: string, env: NodeJS.ProcessEnv): Promise<string> {
  const chunks: Buffer[] = [];
  const argv = ["gh", "auth", "token", "--hostname", host];
  const { code } = await runProcess({
    argv,
    cwd: "/",
    env,
    timeoutMs: 30_000,
    onStdout: (chunk) => chunks.push(chunk),
  });
  return code === 0 ? Buffer.concat(chunks).toString().trim() : "";
}
