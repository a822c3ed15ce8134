// A formatter or a code generator among the gates rewrites tracked files. Those changes are neither the
// agent's work nor the user's, so they prove no claim and refuse no run. The next commit takes them in.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { gateWrites } from "@ralph/core/state/journal";
import type { Site } from "../run/run.ts";
import { fingerprintOf } from "./file-copies.ts";
import { readStatus, type Status } from "./status.ts";

const dirtyIn = ({ entries }: Status): string[] =>
  entries.filter(({ kind }) => kind === "tracked").map(({ path }) => path);

/** The tracked files whose change is the gates' alone. */
export function writtenByGates({ run, lane }: Site, status: Status): Set<string> {
  const { files = {}, round } = gateWrites.get(run.workspace, lane.id) ?? {};
  const fellInRound = (path: string): boolean => {
    const changedMs = round && lstatSync(join(lane.dir, path), { throwIfNoEntry: false })?.ctimeMs;
    return Boolean(changedMs && changedMs >= round.startedMs && Math.floor(changedMs) <= (round.cutOffMs ?? 0));
  };
  const isAsLeft = (path: string): boolean =>
    Object.hasOwn(files, path) && files[path] === fingerprintOf(join(lane.dir, path));
  return new Set(dirtyIn(status).filter((path) => isAsLeft(path) || fellInRound(path)));
}

/** Call before gates run on the checkout as `before` has it. Call the result after, unless a commit follows. */
export function watchGateWrites(site: Site, before: Status, { crashProof = false } = {}): () => Promise<void> {
  const { run, lane } = site;
  const earlier = writtenByGates(site, before);
  const others = new Set(dirtyIn(before).filter((path) => !earlier.has(path)));
  const fingerprints = (paths: Iterable<string>): Record<string, string> =>
    Object.fromEntries([...paths].map((path) => [path, fingerprintOf(join(lane.dir, path))]));
  // File times come from a coarser clock, and may lag a little.
  if (crashProof)
    gateWrites.put(run.workspace, { id: lane.id, files: fingerprints(earlier), round: { startedMs: Date.now() - 20 } });
  return async () => {
    const written = dirtyIn(await readStatus(lane.dir)).filter((path) => !others.has(path));
    if (written.length > 0) gateWrites.put(run.workspace, { id: lane.id, files: fingerprints(written) });
    else gateWrites.remove(run.workspace, lane.id);
  };
}
