import { RalphError } from "@ralph/core/errors";
import { type GitResult, tryGit } from "@ralph/core/system/git";
import { count, oneLine, shellQuote } from "@ralph/core/system/text";
import { Unavailable } from "@ralph/forge/errors";

const TIMEOUT_MS = 10 * 60_000;

const LASTING_TROUBLE =
  /Authentication failed|could not read Username|Permission denied \(|couldn't find remote ref|Host key verification|does not appear to be a git repository|[Rr]epository .*not found/;

const ACCESS_HINT = "Check that git can fetch from origin and push to it without asking a question.";

export interface RemoteSetup {
  root: string;
  /** Read once, before any agent can have changed them. */
  urls: { fetch: string; push: string };
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** A forge's token: the git settings that log in with it at a URL, and a way to take it out of a message. */
  login?: { settingsFor(url: string): string[][]; hide(text: string): string };
}

export async function urlsOfOrigin(root: string): Promise<RemoteSetup["urls"]> {
  const ask = (...flags: string[]): Promise<GitResult> => tryGit(root, ["remote", "get-url", ...flags, "origin"]);
  const [fetch, push] = await Promise.all([ask(), ask("--push")]);
  if (fetch.ok && push.ok) return { fetch: fetch.stdout.trim(), push: push.stdout.trim() };
  throw new RalphError("There is no remote origin to push to.", { hint: "Run: git remote add origin <url>" });
}

export function unpublished(branch: string, commits: number): RalphError {
  const message = `${branch} has ${count(commits, "commit")} that origin lacks, and Ralph does not publish your commits.`;
  return new RalphError(message, { hint: `Push first: git push origin ${shellQuote(branch)}` });
}

/** Git's calls to one remote. Trouble that may pass is thrown as `Unavailable`. */
export class GitRemote {
  readonly setup: RemoteSetup;

  constructor(setup: RemoteSetup) {
    this.setup = setup;
  }

  /** The full names of its refs that match. */
  async list(pattern: string): Promise<string[]> {
    const result = await this.#git(this.setup.urls.fetch, ["ls-remote"], [pattern]);
    if (!result.ok) throw new RalphError(`git cannot read origin: ${this.#why(result)}`, { hint: ACCESS_HINT });
    return result.stdout.match(/(?<=\t).+/g) ?? [];
  }

  async requireBranch(branch: string): Promise<void> {
    if ((await this.list(`refs/heads/${branch}`)).length > 0) return;
    throw new RalphError(`origin has no branch ${branch} for the work to start from.`, {
      hint: `Switch to a branch that it has, or run: git push origin ${shellQuote(branch)}`,
    });
  }

  /** Refuses a remote that would take no push. It pushes nothing. */
  async requireWritable(refspec: string): Promise<void> {
    const trial = await this.#git(this.setup.urls.push, ["push", "--dry-run"], [refspec]);
    if (!trial.ok) throw new RalphError(`git cannot push to origin: ${this.#why(trial)}`, { hint: ACCESS_HINT });
  }

  async fetch(refspecs: readonly string[], { tags = false } = {}): Promise<void> {
    const flags = ["--quiet", "--prune", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules"];
    const result = await this.#git(
      this.setup.urls.fetch,
      ["fetch", ...flags, ...(tags ? [] : ["--no-tags"])],
      refspecs,
    );
    if (result.ok) return;
    const message = `git cannot fetch from origin: ${this.#why(result)}`;
    if (!LASTING_TROUBLE.test(result.stderr)) throw new Unavailable(message);
    throw new RalphError(message, { hint: "Check the token or the SSH key, and that the branch is still there." });
  }

  /** False where a ref has a commit that the new one lacks. */
  async push(refspecs: readonly string[]): Promise<boolean> {
    const flags = ["--porcelain", "--no-follow-tags", "--recurse-submodules=no"];
    const result = await this.#git(this.setup.urls.push, ["push", ...flags], refspecs);
    if (result.ok || result.stdout.includes("[rejected]")) return result.ok;
    const refused = /:(\S+)\t\[remote rejected\]/.exec(result.stdout)?.[1]?.replace("refs/heads/", "");
    if (!refused) throw new Unavailable(`git cannot push to origin: ${this.#why(result)}`);
    throw new RalphError(`origin refused the push of ${refused}: ${this.#why(result)}`, {
      hint: "Check the branch rules and the token's scopes.",
    });
  }

  /** A token is in no argument and no file. A hook would see it, so none runs. */
  #git(url: string, command: readonly string[], refspecs: readonly string[]): Promise<GitResult> {
    const { root, env, signal, login } = this.setup;
    const settings = [["core.hooksPath", "/dev/null"], ["core.fsmonitor", "false"], ...(login?.settingsFor(url) ?? [])];
    const first = Number(env.GIT_CONFIG_COUNT) || 0;
    const variables = settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${first + index}`, key],
      [`GIT_CONFIG_VALUE_${first + index}`, value],
    ]);
    const added = { ...Object.fromEntries(variables), LC_ALL: "C", GIT_CONFIG_COUNT: String(first + settings.length) };
    const options = { env: added, needsKeys: true, signal, timeoutMs: TIMEOUT_MS };
    return tryGit(root, [...command, "--end-of-options", url, ...refspecs], options);
  }

  #why({ stdout, stderr }: GitResult): string {
    const said = `${/\[remote rejected\].*/.exec(stdout)?.[0] ?? ""} ${stderr}`.replace(/(?<=:\/\/)[^/@\s]+@/g, "");
    return oneLine(this.setup.login?.hide(said) ?? said, 300) || "it did not finish";
  }
}
