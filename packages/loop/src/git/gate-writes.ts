// A formatter or a code generator among the gates rewrites tracked files. Those changes are neither the
// agent's work nor the user's, so they prove no claim and refuse no run. The next commit takes them in.

import { join } from "node:path";
import { gateWrites } from "@ralph/core/state/journal";
import { statsOf } from "@ralph/core/system/files";
import type { Workspace } from "@ralph/core/workspace";
import type { Checkout } from "./checkout.ts";
import { fingerprintOf } from "./file-copies.ts";
import { pathsOfKind, type Status } from "./status.ts";

interface Where {
  workspace: Workspace;
  lane: { id: string; dir: string };
  checkout: Pick<Checkout, "status">;
}

/** The tracked files whose change is the gates' alone. */
export function writtenByGates({ workspace, lane }: Where, status: Status): Set<string> {
  const { files = {}, round } = gateWrites.get(workspace, lane.id) ?? {};
  const fellInRound = (path: string): boolean => {
    const changedMs = round && statsOf(join(lane.dir, path))?.ctimeMs;
    return Boolean(changedMs && changedMs >= round.startedMs && Math.floor(changedMs) <= (round.cutOffMs ?? 0));
  };
  const isAsLeft = (path: string): boolean =>
    Object.hasOwn(files, path) && files[path] === fingerprintOf(join(lane.dir, path));
  return new Set(pathsOfKind(status, "tracked").filter((path) => isAsLeft(path) || fellInRound(path)));
}

/** Call before gates run on the checkout as `before` has it. Call the result after, unless a commit follows. */
export function watchGateWrites(where: Where, before: Status, { crashProof = false } = {}): () => Promise<void> {
  const { workspace, lane } = where;
  const earlier = writtenByGates(where, before);
  const others = new Set(pathsOfKind(before, "tracked").filter((path) => !earlier.has(path)));
  const fingerprints = (paths: Iterable<string>): Record<string, string> =>
    Object.fromEntries([...paths].map((path) => [path, fingerprintOf(join(lane.dir, path))]));
  // File times come from a coarser clock, and may lag a little.
  if (crashProof)
    gateWrites.put(workspace, { id: lane.id, files: fingerprints(earlier), round: { startedMs: Date.now() - 20 } });
  return async () => {
    const written = pathsOfKind(await where.checkout.status({ fresh: true }), "tracked").filter(
      (path) => !others.has(path),
    );
    if (written.length > 0) gateWrites.put(workspace, { id: lane.id, files: fingerprints(written) });
    else gateWrites.remove(workspace, lane.id);
  };
}
