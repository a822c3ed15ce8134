// A parcel is a commit with one JSON file. Its parents are the commits that it speaks of, so they travel with it.

import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { isFile } from "@ralph/core/system/files";
import { git, tryGit } from "@ralph/core/system/git";
import { RALPH_IDENTITY } from "@ralph/core/system/git-snapshot";
import { insideRoot } from "@ralph/core/system/paths";
import { oneLine } from "@ralph/core/system/text";
import type { GitRemote } from "../../git/remote.ts";
import type { Brief, Files, Report } from "./protocol.ts";

const FILE = "parcel.json";
const BRIEF = "brief";

export const briefRef = (refs: string): string => `${refs}/${BRIEF}`;

/** Gives the refspec that pushes it. */
export async function packParcel(dir: string, ref: string, content: Brief | Report): Promise<string> {
  const blob = await git(dir, ["hash-object", "-w", "--stdin"], { stdin: JSON.stringify(content) });
  const tree = await git(dir, ["mktree"], { stdin: `100644 blob ${blob}\t${FILE}\n` });
  const parents = [...new Set([content.base, content.work ?? content.base])].flatMap((parent) => ["-p", parent]);
  const commit = await git(dir, ["commit-tree", tree, ...parents, "-m", "For Ralph's fleet"], { env: RALPH_IDENTITY });
  return `+${commit}:${ref}`;
}

const unpack = async <Content>(dir: string, ref: string): Promise<Content> =>
  JSON.parse(await git(dir, ["cat-file", "blob", `${ref}:${FILE}`]));

export interface Parcels {
  /** Null once the run has closed the job. */
  readBrief: (() => Promise<Brief>) | null;
  /** By ref. Each try has its own, so that a worker which was only cut off overwrites nobody's. */
  reports: Map<string, Report>;
}

/** Fetches a job's parcels to the same refs here. */
export async function fetchParcels(remote: GitRemote, refs: string, options?: { tags: boolean }): Promise<Parcels> {
  const { root } = remote.setup;
  await remote.fetch([`+${refs}/*:${refs}/*`], options);
  const found = await refsUnder(root, refs);
  const reports = new Map<string, Report>();
  for (const ref of found) if (ref !== briefRef(refs)) reports.set(ref, await unpack(root, ref));
  return { reports, readBrief: found.includes(briefRef(refs)) ? () => unpack(root, briefRef(refs)) : null };
}

/** Removes the copies here. */
export async function dropParcels(dir: string, refs: string): Promise<void> {
  const stdin = (await refsUnder(dir, refs)).map((ref) => `delete ${ref}\n`).join("");
  if (stdin) await tryGit(dir, ["update-ref", "--stdin"], { stdin });
}

const refsUnder = async (dir: string, refs: string): Promise<string[]> =>
  (await git(dir, ["for-each-ref", "--format=%(refname)", refs])).split("\n").filter(Boolean);

export const isFinished = ({ result }: Report): boolean =>
  result !== undefined && result.verdict.outcome !== "cut_short";

/** The one that has come furthest, with its ref. */
export function bestReport({ reports }: Pick<Parcels, "reports">): [string, Report] | undefined {
  const rank = (report: Report): number => (isFinished(report) ? Number.MAX_SAFE_INTEGER : report.sequence);
  return [...reports].sort(([, a], [, b]) => rank(b) - rank(a))[0];
}

export function readFiles(dir: string, paths: readonly string[]): Files {
  const present = paths.filter((path) => isFile(join(dir, path)));
  return Object.fromEntries(present.map((path) => [path, readFileSync(join(dir, path), "base64")]));
}

export function writeFiles(dir: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const path = insideRoot(dir, name);
    if (!path || /(?:^|\/)\.git(?:\/|$)/i.test(path))
      throw new RalphError(`A parcel names the file ${oneLine(name)}, which is not the project's.`, {
        hint: "Check who can push to origin.",
      });
    const bytes = Buffer.from(content, "base64");
    writeAtomic(join(dir, path), bytes, { durable: false, followsLink: false });
    if (bytes.subarray(0, 2).toString() === "#!") chmodSync(join(dir, path), 0o755);
  }
}
