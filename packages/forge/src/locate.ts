import type { Config } from "@ralph/core/config/schema";
import { RalphError } from "@ralph/core/errors";

export interface Address {
  kind: "github" | "gitea";
  /** With no slash at its end. */
  apiUrl: string;
  /** Where its pages and repositories are, with the port. */
  host: string;
  /** "owner/name". */
  repo: string;
}

type Settings = Pick<Config["forge"], "kind" | "api_url" | "repo">;

/** The site and the repository in a URL that git takes. Null for a local path. */
function readRemote(remote: string): { site: URL; repo: string } | null {
  const asUrl = remote.includes("://") ? remote : remote.replace(/^([^/:]+):\/?/, "ssh://$1/");
  const url = URL.canParse(asUrl) ? new URL(asUrl) : null;
  const [, folder, repo] = /^(.*)\/([^/]+\/[^/]+?)(?:\.git)?\/*$/.exec(url?.pathname ?? "") ?? [];
  if (!url?.hostname || !repo) return null;
  const site = url.protocol.startsWith("http") ? `${url.origin}${folder}` : `https://${url.hostname}`;
  return { site: new URL(site.replace("//ssh.github.com", "//github.com")), repo };
}

/** A token for one kind of forge is never sent to a host that may be of the other kind. */
function guessKind(url: URL, env: NodeJS.ProcessEnv): Address["kind"] | undefined {
  if (/^(?:api\.)?github\.com$|\.ghe\.com$/.test(url.hostname) || /\/api\/v3\/?$/.test(url.pathname)) return "github";
  if (/\/api\/v1\/?$/.test(url.pathname) || /gitea|forgejo|^codeberg\.org$/.test(url.hostname)) return "gitea";
  if (env.GITEA_TOKEN || env.FORGEJO_TOKEN) return "gitea";
  return env.GH_ENTERPRISE_TOKEN || env.GITHUB_ENTERPRISE_TOKEN || env.GH_HOST === url.host ? "github" : undefined;
}

function apiOf(kind: Address["kind"], site: URL): string {
  if (kind === "github" && /^github\.com$|\.ghe\.com$/.test(site.host)) return `https://api.${site.host}`;
  return `${site.href.replace(/\/$/, "")}/api/${kind === "github" ? "v3" : "v1"}`;
}

/** The config's words, and for the rest what the URL of `origin` suggests. */
export function locateForge(settings: Settings, remote: string | null, env: NodeJS.ProcessEnv): Address {
  const origin = remote ? readRemote(remote) : null;
  const known = settings.api_url ? new URL(settings.api_url) : origin?.site;
  const repo = settings.repo ?? origin?.repo;
  if (!known || !repo) {
    throw new RalphError(remote ? "The remote origin is not a repository on a forge." : "There is no remote origin.", {
      hint: "Run git remote add origin <url>, or set kind, api_url and repo under [forge] in .ralph/ralph.toml.",
    });
  }
  const kind = settings.kind ?? guessKind(known, env);
  if (!kind) {
    throw new RalphError(`Ralph cannot tell which kind of forge ${known.host} is.`, {
      hint: 'For Gitea or Forgejo, set GITEA_TOKEN. For GitHub Enterprise, set kind = "github" under [forge] in .ralph/ralph.toml.',
    });
  }
  const apiUrl = settings.api_url ? `${known.origin}${known.pathname.replace(/\/+$/, "")}` : apiOf(kind, known);
  return { kind, apiUrl, host: known.host.replace(/^api\.(?=github\.com$|.*\.ghe\.com$)/, ""), repo };
}
