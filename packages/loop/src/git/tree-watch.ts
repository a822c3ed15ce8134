import { join } from "node:path";
import { fileStamp } from "@ralph/core/system/files";
import type { Checkout, Survey } from "./checkout.ts";
import { fingerprintOf } from "./file-copies.ts";
import { gitDirOf } from "./repair.ts";
import { type Status, uncommittedIn } from "./status.ts";

/** It differs after a stash, a switch or a commit, even one that has been taken back since. */
export const reflogStamp = (dir: string): string | null => fileStamp(join(gitDirOf(dir), "logs", "HEAD"));

/** Remembers the files that a commit would take, so that a result can be bound to them. */
export class TreeWatch {
  readonly #checkout: Checkout;
  readonly #survey: Survey;
  readonly #fingerprints: Map<string, string>;
  readonly #stamps: Map<string, string | null>;
  readonly #reflog: string | null;

  constructor(checkout: Checkout, survey: Survey) {
    this.#checkout = checkout;
    this.#survey = survey;
    const paths = [...survey.changes, ...uncommittedIn(survey, checkout.own)];
    this.#fingerprints = new Map(paths.map((path) => [path, fingerprintOf(join(checkout.dir, path))]));
    this.#stamps = new Map(paths.map((path) => [path, fileStamp(join(checkout.dir, path))]));
    this.#reflog = reflogStamp(checkout.dir);
  }

  /** What is different now, or was taken away with git for a while. "HEAD" stands for another commit or branch. */
  async moved(): Promise<string[]> {
    const { dir } = this.#checkout;
    const status = await this.#checkout.status({ fresh: true });
    const usedGit = reflogStamp(dir) !== this.#reflog;
    const touched = [...this.#stamps].filter(([path, stamp]) => usedGit && fileStamp(join(dir, path)) !== stamp);
    const isElsewhere = status.head !== this.#survey.head || status.branch !== this.#survey.branch;
    return [
      ...new Set([...this.rewritten(status), ...touched.map(([path]) => path), ...(isElsewhere ? ["HEAD"] : [])]),
    ];
  }

  /** The files whose content is different now, among them those that `status` or `others` name anew. */
  rewritten(status: Status, others: readonly string[] = []): string[] {
    const { dir, own, rewrittenByChecks } = this.#checkout;
    const paths = new Set([...this.#fingerprints.keys(), ...uncommittedIn(status, own), ...others]);
    return [...paths].filter(
      (path) =>
        !own.has(path) &&
        !rewrittenByChecks.has(path) &&
        this.#fingerprints.get(path) !== fingerprintOf(join(dir, path)),
    );
  }
}
