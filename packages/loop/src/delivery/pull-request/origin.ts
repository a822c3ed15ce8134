import { RalphError } from "@ralph/core/errors";
import { type GitResult, git, tryGit } from "@ralph/core/system/git";
import { count, oneLine, shellQuote } from "@ralph/core/system/text";
import { Unavailable } from "@ralph/forge/errors";
import type { Address } from "@ralph/forge/locate";
import { type Token, withoutToken } from "@ralph/forge/token";
import { copyOfBase, REQUEST_BRANCHES } from "./branches.ts";

const TIMEOUT_MS = 10 * 60_000;
/** Where the forge's copies of the requests' branches are fetched to. */
const FETCHED = "refs/ralph/origin/";

const LASTING_TROUBLE = /Authentication failed|could not read Username|Permission denied \(|couldn't find remote ref/;

/** The remote's branches, as of one fetch. */
export type Tips = ReadonlyMap<string, string>;

interface Setup {
  root: string;
  address: Address;
  token: Token;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  /** Read once, before any agent can have changed them. */
  urls: { fetch: string; push: string };
}

/** The remote `origin`. Only the branches of Ralph's pull requests are pushed, and never by force. */
export class Origin {
  readonly #setup: Setup;
  /** Two fetches at once would trip over each other's locks. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(setup: Setup) {
    this.#setup = setup;
  }

  /** Refuses a base that the forge lacks, commits that are only here, and a remote that takes no push. */
  async requireReady(base: string): Promise<void> {
    const { root, urls } = this.#setup;
    const push = `git push origin ${shellQuote(base)}`;
    const hint = "Check that git can fetch from origin and push to it without asking a question.";
    const listed = await this.#git(urls.fetch, ["ls-remote", "--exit-code", urls.fetch, `refs/heads/${base}`]);
    if (listed.code === 2)
      throw new RalphError(`origin has no branch ${base} for pull requests to go into.`, {
        hint: `Switch to a branch that it has, or run: ${push}`,
      });
    if (!listed.ok) throw new RalphError(`git cannot read origin: ${this.#why(listed)}`, { hint });
    const tip = (await this.fetch([base])).get(base);
    const ahead = Number(await git(root, ["rev-list", "--count", `${tip}..refs/heads/${base}`]));
    if (ahead > 0)
      throw new RalphError(
        `${base} has ${count(ahead, "commit")} that origin lacks, and Ralph does not publish your commits.`,
        {
          hint: `Push first: ${push}`,
        },
      );
    const trial = await this.#git(urls.push, [
      "push",
      "--dry-run",
      urls.push,
      `${tip}:refs/heads/${REQUEST_BRANCHES}trial`,
    ]);
    if (!trial.ok) throw new RalphError(`git cannot push to origin: ${this.#why(trial)}`, { hint });
  }

  /** Gets these bases and every request's branch, and moves the bases' copies. */
  fetch(bases: readonly string[]): Promise<Tips> {
    const tips = this.#turn.then(() => this.#fetch([...new Set(bases)]));
    this.#turn = tips.catch(() => {});
    return tips;
  }

  /** False where the branch has a commit that this one lacks. */
  async push(commit: string, branch: string): Promise<boolean> {
    const url = this.#setup.urls.push;
    const flags = ["--porcelain", "--no-follow-tags", "--recurse-submodules=no"];
    const result = await this.#git(url, ["push", ...flags, url, `${commit}:refs/heads/${branch}`]);
    if (result.ok || result.stdout.includes("[rejected]")) return result.ok;
    if (!result.stdout.includes("[remote rejected]"))
      throw new Unavailable(`git cannot push to origin: ${this.#why(result)}`);
    throw new RalphError(`origin refused the push of ${branch}: ${this.#why(result)}`, {
      hint: "Check the branch rules and the token's scopes.",
    });
  }

  async #fetch(bases: readonly string[]): Promise<Tips> {
    const { root, urls } = this.#setup;
    const specs = [
      `+refs/heads/${REQUEST_BRANCHES}*:${FETCHED}${REQUEST_BRANCHES}*`,
      ...bases.flatMap((base) => [
        `+refs/heads/${base}:refs/heads/${copyOfBase(base)}`,
        `+refs/heads/${base}:refs/remotes/origin/${base}`,
      ]),
    ];
    const flags = [
      "--quiet",
      "--prune",
      "--no-tags",
      "--no-write-fetch-head",
      "--no-auto-gc",
      "--no-recurse-submodules",
    ];
    const result = await this.#git(urls.fetch, ["fetch", ...flags, urls.fetch, ...specs]);
    if (!result.ok) {
      const message = `git cannot fetch from origin: ${this.#why(result)}`;
      if (!LASTING_TROUBLE.test(result.stderr)) throw new Unavailable(message);
      throw new RalphError(message, {
        hint: "Check the token or the SSH key, and that the base branch is still there.",
      });
    }
    const copies = `refs/heads/${copyOfBase("")}`;
    const rows = await git(root, ["for-each-ref", "--format=%(refname) %(objectname)", FETCHED, copies]);
    return new Map(
      rows.split("\n").map((row) => row.replace(FETCHED, "").replace(copies, "").split(" ") as [string, string]),
    );
  }

  /** The token is only for the forge's own host, and is in no argument and no file. A hook would see it, so none runs. */
  #git(url: string, args: readonly string[]): Promise<GitResult> {
    const { root, address, token, env, signal } = this.#setup;
    const settings = [
      ["core.hooksPath", "/dev/null"],
      ["core.fsmonitor", "false"],
    ];
    const site = /^https?:/.test(url) && URL.canParse(url) ? new URL(url) : null;
    if (site?.host === address.host && !site.password && address.apiUrl.startsWith(site.protocol)) {
      const header = `http.${site.origin}/.extraHeader`;
      const login = Buffer.from(`x-access-token:${token.value}`).toString("base64");
      settings.push(["credential.helper", ""], [header, ""], [header, `Authorization: Basic ${login}`]);
    }
    const first = Number(env.GIT_CONFIG_COUNT) || 0;
    const variables = settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${first + index}`, key],
      [`GIT_CONFIG_VALUE_${first + index}`, value],
    ]);
    const added = { ...Object.fromEntries(variables), LC_ALL: "C", GIT_CONFIG_COUNT: String(first + settings.length) };
    return tryGit(root, args, { env: added, needsKeys: true, signal, timeoutMs: TIMEOUT_MS });
  }

  #why({ stdout, stderr }: GitResult): string {
    const said = `${/\[remote rejected\].*/.exec(stdout)?.[0] ?? ""} ${stderr}`.replace(/(?<=:\/\/)[^/@\s]+@/g, "");
    return oneLine(withoutToken(said, this.#setup.token), 300) || "it did not finish";
  }
}
