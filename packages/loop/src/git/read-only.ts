import { git } from "@ralph/core/system/git";
import { listSome } from "@ralph/core/system/text";
import { type Emit, warn } from "../events.ts";
import type { Checkout } from "./checkout.ts";
import { saveWork } from "./refs.ts";
import { repairGit } from "./repair.ts";
import { readStatus, untrackedIn } from "./status.ts";

interface Onlooker {
  /** One word, for refs. */
  name: string;
  /** The subject of a sentence. */
  who: string;
  /** For commands, which leave reports about: of the untracked files, only these are held to what they were. */
  ownFiles?: readonly string[];
}

/** Runs something that is only to look, then saves and undoes whatever it changed in the project. */
export async function withTreeUnchanged<T>(
  { checkout, lane, emit }: { checkout: Checkout; lane: { id: string }; emit: Emit },
  { name, who, ownFiles }: Onlooker,
  action: () => Promise<T>,
): Promise<T> {
  const baseline = await checkout.takeBaseline(`${lane.id}-${name}`, await readStatus(checkout.dir));
  const result = await action();
  const { status } = await repairGit(checkout, baseline);
  const { head, changes: all } = await checkout.survey(baseline, status);
  const isHeld = (path: string): boolean => ownFiles?.includes(path) ?? true;
  const litter = new Set(untrackedIn(status).filter((path) => !isHeld(path)));
  const changes = all.filter((path) => !litter.has(path) && !checkout.rewrittenByChecks.has(path));
  const restored = checkout.restoreVanished(baseline, isHeld);
  if (changes.length === 0 && head === baseline.head && restored.length === 0) return result;

  const ref = await saveWork(checkout.dir, changes, name);
  if (head !== baseline.head || status.entries.some((entry) => entry.staged && changes.includes(entry.path))) {
    await git(checkout.dir, ["reset", "--quiet", "--mixed", baseline.head]);
  }
  await checkout.restoreFiles(baseline, changes);
  const what = listSome([...changes, ...restored]) || "the history";
  warn(emit, `${who} changed ${what}, which it may not. Undone; a copy is in ${ref}.`);
  return result;
}
