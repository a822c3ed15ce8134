import type { Attempt, Baseline } from "@ralph/core/state/lane";
import { listSome } from "@ralph/core/system/text";
import { warn } from "../events.ts";
import type { Survey } from "../git/checkout.ts";
import { type Repair, repairGit } from "../git/repair.ts";
import { clearStaleLocks, hasIndexLock } from "../git/stale-locks.ts";
import { enforcePermissions } from "./permissions.ts";
import type { Guards, Inspection, OpenLane } from "./workplace.ts";

/** Puts back those of Ralph's files that have vanished. */
export async function restoreOwnFiles(
  { ledger, emit }: Pick<OpenLane, "ledger" | "emit">,
  { backups, presence }: Guards,
): Promise<void> {
  const restored = backups.sync();
  if (restored.length > 0) warn(emit, `Restored ${listSome(restored)}, which had been deleted or cut short.`);
  await presence.restore();
  // Noted at once, so that the next run names them even if this one crashes.
  const edited = backups.editedSettings();
  if (edited.some((file) => !ledger.read().state.edited_settings.includes(file)))
    await ledger.update(({ state }) => Object.assign(state, { edited_settings: edited }));
}

/** The first step of an inspection. */
export async function repairCheckout({ checkout, emit }: OpenLane, baseline: Baseline): Promise<Repair> {
  if (hasIndexLock(checkout.dir)) await clearStaleLocks(checkout.dir, checkout.dir, { ownOnly: true });
  const repair = await repairGit(checkout, baseline);
  for (const note of [...repair.notes, repair.undone]) if (note) warn(emit, note);
  return repair;
}

/** The last step. */
export async function holdToPermissions(
  place: OpenLane,
  guards: Guards,
  { baseline, attempt, survey, repair }: { baseline: Baseline; attempt: Attempt; survey: Survey; repair: Repair },
): Promise<Inspection> {
  const denied = await enforcePermissions(place, guards, baseline, survey, attempt.hidden);
  return {
    survey: denied ? await place.checkout.survey(baseline) : survey,
    undone: denied ?? repair.undone,
    rewound: repair.rewound,
  };
}
