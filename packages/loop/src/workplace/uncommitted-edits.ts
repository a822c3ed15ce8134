import type { Baseline } from "@ralph/core/state/lane";
import { keepCopy } from "@ralph/core/state/saved-copy";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { tryGit } from "@ralph/core/system/git";
import { insideRoot } from "@ralph/core/system/paths";
import { inform, warn } from "../events.ts";
import type { Backups } from "../journal/backups.ts";
import type { OpenLane } from "./workplace.ts";

/**
 * Ralph's files may hold edits that are not committed. An agent's `git checkout .` or `git stash` wipes
 * those without meaning to, so they are put back. Where it is unclear who meant what, a copy is kept.
 */
export async function rescueUncommittedEdits(place: OpenLane, backups: Backups, baseline: Baseline): Promise<void> {
  const { workspace, checkout, emit } = place;
  for (const { path, before, now } of backups.rewritten()) {
    const file = insideRoot(checkout.dir, path);
    if (!file) continue;
    const { ok, stdout } = await tryGit(checkout.dir, ["cat-file", "--filters", `${baseline.head}:${file}`]);
    const isCommitted = (content: Buffer): boolean => ok && stdout === content.toString();
    const isWiped = isCommitted(now);
    // The user too may take an edit back. Git writes a new file, and leaves the index in step with it.
    // The index alone proves nothing: any `git status` brings it in step, and it may compare whole seconds.
    const isAsIndexed = async (): Promise<boolean> =>
      (await tryGit(checkout.dir, ["diff-files", "--quiet", "--", file])).ok;
    if (isWiped && backups.heldAtStart(path, before) && backups.wasReplaced(path) && (await isAsIndexed())) {
      writeAtomic(path, before);
      warn(emit, `Restored your uncommitted edits in ${file}, which seem to have been undone with git.`);
    } else if (isWiped || (backups.settings.includes(path) && !isCommitted(before) && !now.includes(before))) {
      inform(
        emit,
        `${file} lost edits that were not committed. They are kept in ${keepCopy(workspace, file, before)}.`,
      );
    }
  }
}
