import { dirname } from "node:path";
import { git } from "@ralph/core/system/git";
import type { GitRemote } from "../../git/remote.ts";
import { unpublished } from "../../git/remote.ts";
import { FLEET_LANES } from "../take.ts";
import { briefRef, dropParcels, packParcel } from "./parcels.ts";
import type { Brief } from "./protocol.ts";
import { FLEET_REFS } from "./protocol.ts";

/** The run's refs on the remote. It moves no branch there, and lets no commit of the user's get there. */
export class Outbox {
  readonly remote: GitRemote;
  readonly #folder: string;
  /** Each commit that is known to have only published commits and the fleet's own below it, by branch. */
  readonly #cleared = new Map<string, string>();
  /** Deleted with the next push. Until then they tell git what the remote has already. */
  #usedRefs: string[] = [];

  constructor(remote: GitRemote, checkoutId: string) {
    this.remote = remote;
    this.#folder = `${FLEET_REFS}${checkoutId}`;
  }

  refsOf(jobId: string): string {
    return `${this.#folder}/${jobId}`;
  }

  async requireReady(branch: string): Promise<void> {
    await this.remote.requireBranch(branch);
    const tip = await git(this.remote.setup.root, ["rev-parse", `refs/heads/${branch}`]);
    await this.requirePublished(branch, tip);
    await this.remote.requireWritable(`${tip}:${this.refsOf("trial")}`);
  }

  /** Refuses commits that the remote lacks, but for the merges of the fleet's own tasks. */
  async requirePublished(branch: string, tip: string): Promise<void> {
    const cleared = this.#cleared.get(branch);
    if (cleared === tip) return;
    if (!cleared || (await this.#countUsersCommits(tip, cleared)) > 0) {
      const published = `refs/remotes/origin/${branch}`;
      await this.remote.fetch([`+refs/heads/${branch}:${published}`]);
      const commits = await this.#countUsersCommits(tip, published);
      if (commits > 0) throw unpublished(branch, commits);
    }
    this.#cleared.set(branch, tip);
  }

  async send(jobId: string, brief: Brief): Promise<void> {
    const parcel = await packParcel(this.remote.setup.root, briefRef(this.refsOf(jobId)), brief);
    await this.remote.push([parcel, ...this.#usedRefs.splice(0).map((ref) => `:${ref}`)]);
  }

  /** For a job whose result is safe in this repository. */
  async close(jobId: string, reportRefs: Iterable<string>): Promise<void> {
    this.#usedRefs.push(briefRef(this.refsOf(jobId)), ...reportRefs);
    await dropParcels(this.remote.setup.root, this.refsOf(jobId));
  }

  /** Deletes all but the open jobs' refs, among them what a worker has pushed too late. */
  async sweep(openJobs: () => string[]): Promise<void> {
    const found = await this.remote.list(`${this.#folder}/*`);
    const open = new Set(openJobs().map((id) => this.refsOf(id)));
    const unused = found.filter((ref) => !open.has(dirname(ref)));
    this.#usedRefs = [];
    if (unused.length > 0) await this.remote.push(unused.map((ref) => `:${ref}`));
  }

  async #countUsersCommits(tip: string, since: string): Promise<number> {
    const notMerges = ["--first-parent", "--invert-grep", `--grep=^Ralph-Merge: ${FLEET_LANES}`];
    return Number(await git(this.remote.setup.root, ["rev-list", "--count", ...notMerges, `${since}..${tip}`]));
  }
}
