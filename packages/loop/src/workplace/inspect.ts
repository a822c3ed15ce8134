import type { Attempt, Work } from "@ralph/core/state/lane";
import { listSome } from "@ralph/core/system/text";
import { warn } from "../events.ts";
import { repairGit } from "../git/repair.ts";
import { clearStaleLocks, hasIndexLock } from "../git/stale-locks.ts";
import { enforcePermissions } from "./permissions.ts";
import { rescueUncommittedEdits } from "./uncommitted-edits.ts";
import type { UsersFiles } from "./users-files.ts";
import type { Guards, Inspection, OpenLane } from "./workplace.ts";

/** Puts back those of Ralph's files that have vanished. */
export async function restoreOwnFiles(place: Pick<OpenLane, "ledger" | "emit">, guards: Guards): Promise<void> {
  const restored = guards.backups.sync();
  if (restored.length > 0) warn(place.emit, `Restored ${listSome(restored)}, which had been deleted or cut short.`);
  await guards.presence.restore();
  // Noted at once, so that the next run names them even if this one crashes.
  const edited = guards.backups.editedSettings();
  if (edited.some((file) => !place.ledger.read().state.edited_settings.includes(file)))
    await place.ledger.update(({ state }) => Object.assign(state, { edited_settings: edited }));
}

/** Undoes what an agent may not do to a checkout, then sees what it has changed. */
export async function inspectCheckout(
  place: OpenLane & { guards: Guards; usersFiles?: UsersFiles },
  { baseline }: Work,
  { hidden }: Attempt,
): Promise<Inspection> {
  const { checkout, guards, usersFiles, emit } = place;
  if (hasIndexLock(checkout.dir)) await clearStaleLocks(checkout.dir, checkout.dir, { ownOnly: true });
  const { status, notes, undone, rewound } = await repairGit(checkout, baseline);
  for (const note of [...notes, undone]) if (note) warn(emit, note);
  await rescueUncommittedEdits(place, guards.backups, baseline);
  await restoreOwnFiles(place, guards);
  const survey = await (usersFiles?.restoreAndSurvey(baseline, status) ?? checkout.survey(baseline, status));
  const denied = await enforcePermissions(place, baseline, survey, hidden);
  return { survey: denied ? await checkout.survey(baseline) : survey, undone: denied ?? undone, rewound };
}
