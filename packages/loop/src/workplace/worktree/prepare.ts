import { existsSync, realpathSync, renameSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { fileStamp } from "@ralph/core/system/files";
import { oneLine } from "@ralph/core/system/text";
import { warn } from "../../events.ts";
import { gistOf } from "../../exec/excerpt.ts";
import { type CheckResult, runCheck } from "../../exec/shell-command.ts";
import { insideRoot } from "../../git/own-files.ts";
import { commitOf } from "../../git/refs.ts";
import { clearStaleLocks, hasIndexLock } from "../../git/stale-locks.ts";
import { readStatus } from "../../git/status.ts";
import { addWorktree, branchRef, relinkWorktree } from "../../git/worktree.ts";
import type { Run } from "../../run/run.ts";
import { onErrand } from "../../run/site.ts";
import { forgetHandOuts } from "./file-copies.ts";
import { goodTip } from "./good-tip.ts";
import { saveKeepingOwner, type WorktreeSite } from "./lane.ts";

/** A change to one of these may need the set-up command again. */
const MANIFEST =
  /(?:^|\/)(?:package\.json|[^/]*\.lock|[^/]*-lock\.(?:json|yaml)|requirements[^/]*\.txt|pyproject\.toml|go\.(?:mod|sum)|Cargo\.toml|Gemfile)$/;

export const isManifest = (path: string): boolean => MANIFEST.test(path);

/** Whether the worktree is there, so that git commands in its folder are about it. */
export function isCheckedOut({ run, lane }: WorktreeSite): boolean {
  return lane.worktree.stage !== "absent" && relinkWorktree(run.workspace.root, lane.dir);
}

/** Makes the worktree and sets it up, as far as that has not been done. False where a stop cut it short. */
export async function prepareWorktree(site: WorktreeSite): Promise<boolean> {
  const { run, lane } = site;
  if (!isCheckedOut(site)) await checkOut(site);
  else if (hasIndexLock(lane.dir)) await clearStaleLocks(lane.dir, lane.dir, { ownOnly: true });
  if (lane.worktree.stage === "ready") return true;

  const setup = await setUp(site);
  if (setup?.cutShort) return false;
  if (setup && !setup.passed) {
    const gist = oneLine(gistOf(setup.output));
    throw new RalphError(`The set-up command \`${setup.command}\` failed in a new worktree: ${gist}`, {
      hint: "Fix setup_command under [parallel] in .ralph/ralph.toml, or list the ignored files that it needs under copy_files.",
    });
  }
  lane.worktree.stage = "ready";
  saveKeepingOwner(run.workspace, lane);
  return true;
}

export function neverPassedGates({ config, ledger }: Run): string[] {
  const passed = ledger.read().state.gates_passed_once;
  return config.gates.commands.filter((command) => !passed.includes(command));
}

async function checkOut(site: WorktreeSite): Promise<void> {
  const { run, lane, emit } = site;
  const { workspace } = run;
  const { worktree } = lane;
  if (worktree.stage !== "absent" && existsSync(lane.dir)) {
    const aside = `${lane.dir}.left-${Date.now()}`;
    renameSync(lane.dir, aside);
    warn(emit, `Git no longer knows the worktree ${lane.dir}. Its files were moved to ${aside}.`);
  }
  forgetHandOuts(site);
  Object.assign(worktree, { stage: "absent", setupFiles: {}, litter: [] });
  saveKeepingOwner(workspace, lane);

  const [ownTip, start] = await Promise.all([
    commitOf(workspace.root, branchRef(lane)),
    goodTip(workspace, worktree.target),
  ]);
  if (!ownTip) worktree.redGates = neverPassedGates(run);
  await addWorktree(workspace.root, lane, ownTip ? null : (start ?? `refs/heads/${worktree.target}`));
  worktree.stage = "checked_out";
  saveKeepingOwner(workspace, lane);
}

/** Copies the listed files and runs the set-up command. Null where there is no command. */
export async function setUp(site: WorktreeSite): Promise<CheckResult | null> {
  const { run, lane } = site;
  const { copy_files: files, setup_command } = run.config.parallel;
  const command = setup_command?.trim();
  if (!command && files.length === 0) return null;

  const changedPaths = (): Promise<string[]> =>
    readStatus(lane.dir).then(({ entries, ignored }) => [...entries.map(({ path }) => path), ...ignored]);
  const before = new Set((await changedPaths()).filter((path) => !isSetupFile(site, path)));
  for (const file of files) await copyIn(site, file);
  const result = command
    ? await onErrand(site, `setup-${lane.id}`, (bench) => runCheck(bench, "setup", command))
    : null;
  for (const path of await changedPaths()) {
    if (!before.has(path)) lane.worktree.setupFiles[path] = fileStamp(join(lane.dir, path));
  }
  saveKeepingOwner(run.workspace, lane);
  return result;
}

/** True for a file that is still as the set-up left it. */
export function isSetupFile({ lane }: WorktreeSite, path: string): boolean {
  const { setupFiles } = lane.worktree;
  return Object.hasOwn(setupFiles, path) && setupFiles[path] === fileStamp(join(lane.dir, path));
}

async function copyIn({ run, lane, emit }: WorktreeSite, file: string): Promise<void> {
  const { root } = run.workspace;
  const path = insideRoot(root, file);
  if (!path || insideRoot(join(root, path), lane.dir) !== null) {
    throw new RalphError(
      `copy_files names "${file}", which ${path === null ? "is outside the project" : "holds the worktrees"}.`,
      {
        hint: "List files or folders by their path from the project's root, such as .env.",
      },
    );
  }
  const source = join(root, path);
  if (!existsSync(source)) {
    warn(emit, `copy_files names ${file}, which does not exist.`);
    return;
  }
  // A relative link would lead nowhere from the worktree, so what it points at is copied.
  await cp(realpathSync(source), join(lane.dir, path), { recursive: true, force: false, verbatimSymlinks: true });
}
