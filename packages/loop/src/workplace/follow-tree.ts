// Git moves neither submodules nor installed packages along with a tree, and the checks need both to match it.

import { dueInstalls } from "@ralph/core/state/journal";
import { followSubmodules, saveSubmodules } from "@ralph/core/system/submodules";
import { listSome, oneLine } from "@ralph/core/system/text";
import type { Workspace } from "@ralph/core/workspace";
import type { Emit } from "../events.ts";
import { warn } from "../events.ts";
import type { CommandResult } from "../exec/shell-command.ts";
import { isLockFile } from "../git/changed-files.ts";
import { remark } from "../tasks/remarks.ts";
import type { OpenLane } from "./workplace.ts";

const MANIFEST =
  /(?:^|\/)(?:package\.json|requirements[^/]*\.txt|pyproject\.toml|go\.mod|Cargo\.toml|Gemfile|composer\.json|pubspec\.yaml|mix\.exs|\.gitmodules)$/;

/** A change to one of these may need the set-up command again. */
export const isManifest = (path: string): boolean => MANIFEST.test(path) || isLockFile(path);

interface Tree {
  workspace: Workspace;
  lane: { id: string; dir: string };
  emit: Emit;
}

/** Call when Ralph changes these files in a lane. The set-up command then runs before its next gate, after a crash too. */
export function noteMovedFiles(workspace: Workspace, id: string, paths: readonly string[]): void {
  const files = paths.filter(isManifest);
  if (files.length === 0) return;
  dueInstalls.put(workspace, { id, files: [...new Set([...(dueInstalls.get(workspace, id)?.files ?? []), ...files])] });
}

/** Puts the lane's submodules on the commits that `tree`, or else its index, names. */
export async function moveSubmodules({ workspace, lane, emit }: Tree, tree?: string): Promise<void> {
  await saveSubmodules(lane.dir, workspace);
  const stuck = await followSubmodules(lane.dir, workspace, tree);
  if (stuck.length > 0)
    warn(
      emit,
      `The submodule ${listSome(stuck)} in ${lane.dir} could not be moved to its commit. Try: git submodule update`,
    );
}

/** Runs `setUp` if the lane's lock files have moved. It gives null where there is no set-up command. */
export async function installIfDue(place: OpenLane, setUp: () => Promise<CommandResult | null>): Promise<void> {
  const { workspace, lane, emit } = place;
  const due = dueInstalls.get(workspace, lane.id);
  if (!due) return;
  const result = await setUp();
  if (result?.cutShort) return;
  dueInstalls.remove(workspace, lane.id);
  place.checkout.remember(null);
  if (result?.passed) return;
  const why = result ? `\`${oneLine(result.command, 80)}\` failed` : "there is no setup_command under [parallel]";
  const text = `${listSome(due.files)} changed, and ${why}. The installed packages may not match: install them again.`;
  if (!lane.record.worktree) await remark(place, text);
  else if (result) warn(emit, text);
}
