// Whether a claim has changes behind it, and whether a commit can hold them.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { shortHash } from "@ralph/core/state/entries";
import type { Work } from "@ralph/core/state/lane";
import { readBytes, statsOf } from "@ralph/core/system/files";
import { listSome } from "@ralph/core/system/text";
import type { Checkout, Survey } from "../git/checkout.ts";
import { markerLine } from "../git/conflicts.ts";
import { writtenByGates } from "../git/gate-writes.ts";
import { newlyNested } from "../git/nested.ts";
import { differingPaths } from "../git/status.ts";
import type { OpenLane } from "../workplace/workplace.ts";

/**
 * The task's own changes; null where they lie in earlier commits. What a gate wrote or another task left does
 * not count, nor a change that git would not store, such as other line ends.
 */
export async function ownChangesIn(place: OpenLane, work: Work, survey: Survey): Promise<string[] | null> {
  const { baseline, committedEarlier, inherited } = work;
  if (committedEarlier) return null;
  if (inherited && inherited === shortHash(place.checkout.fingerprint(survey))) return [];
  const { dir } = place.checkout;
  const byGates = writtenByGates(place, survey);
  const changes = survey.changes.filter((path) => !byGates.has(path));
  const entries = new Map(survey.entries.map((entry) => [entry.path, entry]));
  // Status goes by size where it can. Only these need the slower question.
  const isDoubtful = (path: string): boolean => {
    const entry = entries.get(path);
    return entry?.kind === "tracked" && (entry.staged || hasCarriageReturn(join(dir, path)));
  };
  if (changes.length === 0 || !changes.every(isDoubtful)) return changes;
  return (await differingPaths(dir, baseline.content)).filter((path) => changes.includes(path));
}

function hasCarriageReturn(path: string): boolean {
  return (statsOf(path)?.isFile() ?? false) && readBytes(path, 0, 4096).includes("\r");
}

/** Why the gates would pass on work that the commit then lacks; null where it can hold it all. */
export function whyUncommittable(checkout: Checkout, { baseline, misfits }: Work, survey: Survey): string | null {
  const unsettled = misfits?.conflicts.filter((path) => markerLine(join(checkout.dir, path)) !== null) ?? [];
  if (unsettled.length > 0) return `${listSome(unsettled)} still has conflict markers`;
  const [inner] = newlyNested(checkout, baseline, survey);
  if (inner?.holds === "repository")
    return `${inner.path} is a git repository of its own, which no commit can hold. Delete its .git, make it a submodule, or ignore it`;
  if (inner) return `the submodule ${inner.path} has ${inner.holds} that are not committed in it`;
  const misnamed = survey.changes.filter((path) => path.includes("\ufffd") && !existsSync(join(checkout.dir, path)));
  return misnamed.length > 0 ? `the name of ${listSome(misnamed)} is not UTF-8. Rename it` : null;
}
