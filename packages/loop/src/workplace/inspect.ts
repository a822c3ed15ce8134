import { join } from "node:path";
import type { Attempt, Baseline, FileNote, Work } from "@ralph/core/state/lane";
import { keepCopy } from "@ralph/core/state/saved-copy";
import { listSome } from "@ralph/core/system/text";
import { warn } from "../events.ts";
import type { Survey } from "../git/checkout.ts";
import { stageCaseRenames } from "../git/letter-case.ts";
import { listOverlooked, stopOverlooking } from "../git/overlooked.ts";
import { repairGit } from "../git/repair.ts";
import { clearStaleLocks, hasIndexLock } from "../git/stale-locks.ts";
import { readStatus } from "../git/status.ts";
import { findUnfitFiles } from "../git/unfit-files.ts";
import { remark } from "../tasks/remarks.ts";
import { noteMovedFiles } from "./follow-tree.ts";
import { enforcePermissions } from "./permissions.ts";
import { rescueUncommittedEdits } from "./uncommitted-edits.ts";
import type { UsersFiles } from "./users-files.ts";
import type { Guards, Inspection, OpenLane } from "./workplace.ts";

/** Puts back those of Ralph's files that have vanished. */
export async function restoreOwnFiles(place: Pick<OpenLane, "emit">, guards: Guards): Promise<void> {
  const restored = guards.backups.sync();
  if (restored.length > 0) warn(place.emit, `Restored ${listSome(restored)}, which had been deleted or cut short.`);
  await guards.presence.restore();
}

async function newlyOverlooked({ config, checkout }: OpenLane, baseline: Baseline): Promise<string[]> {
  const { overlooked } = baseline;
  if (!config.proof.hidden_files || !overlooked) return [];
  const before = new Set(overlooked);
  return (await listOverlooked(checkout.dir)).filter((path) => !before.has(path));
}

/** They stay on disk, and count from here on like untracked files of the user's. */
async function leaveOutUnfitFiles(place: OpenLane, baseline: Baseline, survey: Survey): Promise<Survey> {
  const { dir, copies } = place.checkout;
  const files = (await findUnfitFiles(dir, baseline.content, survey.changes)).filter(
    ({ isNeverMeant }) => isNeverMeant,
  );
  for (const { path, what } of files) {
    const before = Object.hasOwn(baseline.untracked, path) && copies.read(baseline.untracked[path] as FileNote);
    const kept = before ? ` Its earlier version is kept as ${keepCopy(place.workspace, path, before)}.` : "";
    baseline.untracked[path] = copies.keep(join(dir, path));
    await remark(place, `The agent wrote ${path}, which is ${what}. Ralph does not commit it.${kept}`);
  }
  return { ...survey, changes: survey.changes.filter((path) => !files.some((file) => file.path === path)) };
}

/** Undoes what an agent may not do to a checkout, then sees what it has changed. */
export async function inspectCheckout(
  place: OpenLane & { guards: Guards; usersFiles?: UsersFiles },
  { baseline }: Work,
  { hidden }: Attempt,
): Promise<Inspection> {
  const { checkout, guards, usersFiles, emit } = place;
  if (hasIndexLock(checkout.dir)) await clearStaleLocks(checkout.dir, checkout.dir, { ownOnly: true });
  await stageCaseRenames(checkout.dir, baseline.takenMs);
  const [repair, uncovered] = await Promise.all([repairGit(checkout, baseline), newlyOverlooked(place, baseline)]);
  const { notes, undone, rewound } = repair;
  if (uncovered.length > 0) {
    await stopOverlooking(checkout.dir, uncovered);
    notes.push(`The agent told git to overlook ${listSome(uncovered)}. Ralph took that back, and checks the change.`);
  }
  const status = uncovered.length > 0 ? await readStatus(checkout.dir) : repair.status;
  for (const note of [...notes, undone]) if (note) warn(emit, note);
  await rescueUncommittedEdits(place, guards.backups, baseline);
  await restoreOwnFiles(place, guards);
  const found = await (usersFiles?.restoreAndSurvey(baseline, status) ?? checkout.survey(baseline, status));
  const survey = await leaveOutUnfitFiles(place, baseline, found);
  const denied = await enforcePermissions(place, baseline, survey, hidden);
  if (denied) noteMovedFiles(place.workspace, place.lane.id, survey.changes);
  return { survey: denied ? await checkout.survey(baseline) : survey, undone: denied ?? undone, rewound };
}
