import { RalphError } from "@ralph/core/errors";
import type { Work } from "@ralph/core/state/journal";
import { listSome } from "@ralph/core/system/text";
import { type Emit, warn } from "../events.ts";
import type { Survey } from "../git/checkout.ts";
import { repairGit } from "../git/repair.ts";
import { clearStaleLocks, hasIndexLock } from "../git/stale-locks.ts";
import { relinkWorktree } from "../git/worktree.ts";
import type { Run, Site } from "../run/run.ts";
import { enforcePermissions } from "../workplace/permissions.ts";
import { rescueUncommittedEdits } from "../workplace/uncommitted-edits.ts";
import { disownMovedFiles, restoreUsersFiles } from "../workplace/users-files.ts";

export interface Inspection {
  survey: Survey;
  /** Why some of the agent's changes were undone. */
  undone: string | null;
  /** The agent had gone back in git's history. */
  rewound: boolean;
}

/** Puts back those of Ralph's files that have vanished. */
export async function tendOwnFiles(run: Run, emit: Emit): Promise<void> {
  const restored = run.backups.tend();
  if (restored.length > 0) warn(emit, `Restored ${listSome(restored)}, which had been deleted or cut short.`);
  await run.presence.restore();
  // Noted at once, so that the next run names them even if this one crashes.
  const edited = run.backups.editedSettings();
  if (edited.some((file) => !run.ledger.read().state.edited_settings.includes(file))) {
    await run.ledger.update(({ state }) => {
      state.edited_settings = edited;
    });
  }
}

/** Fixes what an agent may not do to the checkout, then sees what it has changed. */
export async function inspect(site: Site, { baseline, attempt }: Work): Promise<Inspection> {
  const { run, checkout, emit } = site;
  if (site.lane.worktree && !relinkWorktree(run.workspace.root, checkout.dir)) {
    throw new RalphError(`The worktree ${checkout.dir} was removed during the iteration.`, {
      hint: "Run again: it is made anew from its branch.",
    });
  }
  if (hasIndexLock(checkout.dir)) await clearStaleLocks(checkout.dir, checkout.dir, { ownOnly: true });
  const repair = await repairGit(checkout, baseline);
  for (const note of [...repair.notes, repair.undone]) if (note) warn(emit, note);
  if (!site.lane.worktree) await rescueUncommittedEdits(site, baseline);
  await tendOwnFiles(run, emit);
  const restored = restoreUsersFiles(site, baseline);

  const survey = disownMovedFiles(site, baseline, restored, await checkout.survey(baseline, repair.status));
  const denied = await enforcePermissions(site, baseline, survey, attempt?.hidden);
  return {
    survey: denied ? await checkout.survey(baseline) : survey,
    undone: denied ?? repair.undone,
    rewound: repair.rewound,
  };
}
