import { git } from "@ralph/core/system/git";
import type { Address } from "@ralph/forge/locate";
import { type Token, withoutToken } from "@ralph/forge/token";
import type { RemoteSetup } from "../../git/remote.ts";
import { GitRemote, unpublished } from "../../git/remote.ts";
import { copyOfBase, REQUEST_BRANCHES } from "./branches.ts";

/** Where the forge's copies of the requests' branches are fetched to. */
const FETCHED = "refs/ralph/origin/";

/** The remote's branches, as of one fetch. */
export type Tips = ReadonlyMap<string, string>;

/** The token is only for the forge's own host. */
export function loginWith(token: Token, address: Address): RemoteSetup["login"] {
  function settingsFor(url: string): string[][] {
    const site = /^https?:/.test(url) && URL.canParse(url) ? new URL(url) : null;
    if (site?.host !== address.host || site.password || !address.apiUrl.startsWith(site.protocol)) return [];
    const header = `http.${site.origin}/.extraHeader`;
    const login = Buffer.from(`x-access-token:${token.value}`).toString("base64");
    return [
      ["credential.helper", ""],
      [header, ""],
      [header, `Authorization: Basic ${login}`],
    ];
  }
  return { settingsFor, hide: (text) => withoutToken(text, token) };
}

/** The remote `origin`. Only the branches of Ralph's pull requests are pushed, and never by force. */
export class Origin {
  readonly remote: GitRemote;
  /** Two fetches at once would trip over each other's locks. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(setup: RemoteSetup) {
    this.remote = new GitRemote(setup);
  }

  /** Refuses a base that the forge lacks, commits that are only here, and a remote that takes no push. */
  async requireReady(base: string): Promise<void> {
    await this.remote.requireBranch(base);
    const tip = (await this.fetch([base])).get(base);
    const ahead = Number(await git(this.remote.setup.root, ["rev-list", "--count", `${tip}..refs/heads/${base}`]));
    if (ahead > 0) throw unpublished(base, ahead);
    await this.remote.requireWritable(`${tip}:refs/heads/${REQUEST_BRANCHES}trial`);
  }

  /** Gets these bases and every request's branch, and moves the bases' copies. */
  fetch(bases: readonly string[]): Promise<Tips> {
    const tips = this.#turn.then(() => this.#fetch([...new Set(bases)]));
    this.#turn = tips.catch(() => {});
    return tips;
  }

  /** False where the branch has a commit that this one lacks. */
  push(commit: string, branch: string): Promise<boolean> {
    return this.remote.push([`${commit}:refs/heads/${branch}`]);
  }

  async #fetch(bases: readonly string[]): Promise<Tips> {
    await this.remote.fetch([
      `+refs/heads/${REQUEST_BRANCHES}*:${FETCHED}${REQUEST_BRANCHES}*`,
      ...bases.flatMap((base) => [
        `+refs/heads/${base}:refs/heads/${copyOfBase(base)}`,
        `+refs/heads/${base}:refs/remotes/origin/${base}`,
      ]),
    ]);
    const copies = `refs/heads/${copyOfBase("")}`;
    const rows = await git(this.remote.setup.root, [
      "for-each-ref",
      "--format=%(refname) %(objectname)",
      FETCHED,
      copies,
    ]);
    return new Map(
      rows.split("\n").map((row) => row.replace(FETCHED, "").replace(copies, "").split(" ") as [string, string]),
    );
  }
}
