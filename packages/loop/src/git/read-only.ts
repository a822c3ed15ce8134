import { git } from "@ralph/core/system/git";
import { listSome } from "@ralph/core/system/text";
import { type Emit, warn } from "../events.ts";
import type { Checkout } from "./checkout.ts";
import { saveWork } from "./refs.ts";
import { repairGit } from "./repair.ts";
import { readStatus } from "./status.ts";

/** Runs an agent that is only to look, then saves and undoes whatever it changed in the project. */
export async function withTreeUnchanged<T>(
  { checkout, lane, emit }: { checkout: Checkout; lane: { id: string }; emit: Emit },
  role: string,
  action: () => Promise<T>,
): Promise<T> {
  const baseline = await checkout.takeBaseline(`${lane.id}-${role}`, await readStatus(checkout.dir));
  const result = await action();
  const { status } = await repairGit(checkout, baseline);
  const { head, changes } = await checkout.survey(baseline, status);
  const restored = checkout.restoreVanished(baseline);
  if (changes.length === 0 && head === baseline.head && restored.length === 0) return result;

  const ref = await saveWork(checkout.dir, changes, role);
  if (head !== baseline.head || status.entries.some((entry) => entry.staged && changes.includes(entry.path))) {
    await git(checkout.dir, ["reset", "--quiet", "--mixed", baseline.head]);
  }
  await checkout.restoreFiles(baseline, changes);
  const what = listSome([...changes, ...restored]) || "the history";
  warn(emit, `The ${role} agent changed ${what}, which it may not. Undone; a copy is in ${ref}.`);
  return result;
}
