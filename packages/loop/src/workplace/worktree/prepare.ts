import { existsSync, realpathSync, renameSync } from "node:fs";
import { cp } from "node:fs/promises";
import { isAbsolute, join } from "node:path";
import { gateCommands } from "@ralph/core/config/gates";
import { RalphError } from "@ralph/core/errors";
import { fileStamp, statsOf } from "@ralph/core/system/files";
import { tryGit } from "@ralph/core/system/git";
import { insideRoot } from "@ralph/core/system/paths";
import { oneLine } from "@ralph/core/system/text";
import { warn } from "../../events.ts";
import { gistOf } from "../../exec/excerpt.ts";
import { type CommandResult, runShellCommand } from "../../exec/shell-command.ts";
import { commitOf } from "../../git/refs.ts";
import { clearStaleLocks, hasIndexLock } from "../../git/stale-locks.ts";
import { readStatus } from "../../git/status.ts";
import { addWorktree, branchRef, relinkWorktree } from "../../git/worktree.ts";
import { freeIndex, type WorktreeLane } from "../../journal/worktree-lane.ts";
import { neverPassedGates } from "../../tasks/entries.ts";
import { moveSubmodules } from "../follow-tree.ts";
import { relinkWorkspaces } from "../own-code.ts";
import { withLog } from "../workplace.ts";
import type { OpenWorktree, Worktree } from "../worktree.ts";
import { goodTip } from "./good-tip.ts";
import { reuseWorktree } from "./reuse.ts";
import { recordSetUp } from "./set-up-record.ts";
import { forgetHandOuts } from "./shared-files.ts";

/** Whether the worktree is there, so that git commands in its folder are about it. */
export function isCheckedOut({ workspace, lane }: OpenWorktree): boolean {
  return lane.worktree.stage !== "absent" && relinkWorktree(workspace.root, lane.dir);
}

/** Makes the worktree and sets it up, as far as that has not been done. False where a stop cut it short. */
export async function prepareWorktree(place: Worktree): Promise<boolean> {
  const { config, lane, spares } = place;
  const isSpare = spares?.wasLentTo(lane) ?? false;
  if (!isCheckedOut(place)) await checkOut(place, isSpare);
  else if (hasIndexLock(lane.dir)) await clearStaleLocks(lane.dir, lane.dir, { ownOnly: true });
  if (lane.worktree.stage === "ready") return true;

  await moveSubmodules(place);
  const setup = await setUp(place);
  if (setup?.cutShort) return false;
  if (setup && !setup.passed && isSpare) {
    // The command may not expect to find what it left the last time.
    lane.note({ stage: "absent" });
    return prepareWorktree(place);
  }
  if (setup && !setup.passed) {
    const gist = oneLine(gistOf(setup.output));
    throw new RalphError(`The set-up command \`${setup.command}\` failed in a new worktree: ${gist}`, {
      hint: "Fix setup_command under [parallel] in .ralph/ralph.toml, or list the ignored files that it needs under copy_files.",
    });
  }
  const links = relinkWorkspaces(place.workspace.root, lane.dir).map((path) => [path, fileStamp(join(lane.dir, path))]);
  lane.note({ stage: "ready", setupFiles: { ...lane.worktree.setupFiles, ...Object.fromEntries(links) } });
  if (spares?.covers(lane)) {
    const commit = config.parallel.setup_command && !lane.work ? await commitOf(lane.dir, "HEAD") : null;
    spares.setUps.set(lane.dir, await recordSetUp(lane.dir, Object.keys(lane.worktree.setupFiles), commit));
  }
  return true;
}

async function checkOut(place: OpenWorktree, isSpare: boolean): Promise<void> {
  const { workspace, config, lane, ledger, emit } = place;
  const { worktree } = lane;
  if (worktree.stage !== "absent" && existsSync(lane.dir)) {
    const aside = `${lane.dir}.left-${Date.now()}`;
    renameSync(lane.dir, aside);
    warn(emit, `Git no longer knows the worktree ${lane.dir}. Its files were moved to ${aside}.`);
  }
  forgetHandOuts(place);
  lane.changeFolder(lane.dir, worktree.index ?? freeIndex(workspace));

  const [ownTip, targetTip] = await Promise.all([
    commitOf(workspace.root, branchRef(lane)),
    goodTip(workspace, worktree.target),
  ]);
  const redGates = ownTip ? worktree.redGates : neverPassedGates(ledger, gateCommands(config));
  const start = ownTip ? null : (targetTip ?? `refs/heads/${worktree.target}`);
  if (isSpare) {
    lane.note({ redGates });
    return (await reuseWorktree(place, start)) ? undefined : checkOut(place, false);
  }
  place.spares?.setUps.delete(lane.dir);
  await addWorktree(workspace.root, lane, start);
  lane.note({ stage: "checked_out", redGates });
}

/** Where agents find their instructions, tools and settings. Projects often keep these out of git. */
export const AGENT_FILES = [
  ...[".mcp.json", "CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md"],
  ...["CLAUDE.md", "settings.json", "settings.local.json", "agents", "commands", "hooks", "rules", "skills"].map(
    (name) => `.claude/${name}`,
  ),
  ...[".agents", ".codex", ".gemini", ".opencode", "opencode.json", "opencode.jsonc"],
  ...[".qwen", "QWEN.md", ".cursor", ".kiro", ".kimi-code", ".augment", ".factory", ".goosehints"],
];

/** What agents and commit hooks depend on, and a new worktree lacks. Husky keeps its hooks in an ignored folder. */
async function missingLocalFiles({ workspace: { root }, lane }: OpenWorktree): Promise<string[]> {
  const hooks = (await tryGit(root, ["config", "core.hooksPath"])).stdout.trim();
  const hookFolders = hooks && !isAbsolute(hooks) && insideRoot(root, hooks) ? [hooks, join(hooks, "_")] : [];
  return [...AGENT_FILES, ...hookFolders].filter(
    (path) => existsSync(join(root, path)) && !statsOf(join(lane.dir, path)),
  );
}

/** Copies the listed files and runs the set-up command. Null where there is no command. */
export async function setUp(place: Worktree): Promise<CommandResult | null> {
  const { config, lane } = place;
  const { copy_files, setup_command } = config.parallel;
  const files = [...copy_files, ...(lane.worktree.stage === "ready" ? [] : await missingLocalFiles(place))];
  const command = setup_command?.trim();
  if (!command && files.length === 0) return null;

  return asSetUp(lane, async () => {
    for (const file of files) await copyIn(place, file);
    return command
      ? withLog(place, `setup-${lane.id}`, (context) => runShellCommand(context, { kind: "setup", command }, config))
      : null;
  });
}

/** Notes the files that `action` makes. They are nobody's work, and go with the worktree unsaved. */
export async function asSetUp<T>(lane: WorktreeLane, action: () => Promise<T>): Promise<T> {
  const changedPaths = (): Promise<string[]> =>
    readStatus(lane.dir).then(({ entries, ignored }) => [...entries.map(({ path }) => path), ...ignored]);
  const before = new Set((await changedPaths()).filter((path) => !isSetupFile(lane, path)));
  const result = await action();
  const made = (await changedPaths()).filter((path) => !before.has(path));
  const stamps = Object.fromEntries(made.map((path) => [path, fileStamp(join(lane.dir, path))]));
  lane.note({ setupFiles: { ...lane.worktree.setupFiles, ...stamps } });
  return result;
}

/** True for a file that is still as the set-up left it. */
export function isSetupFile(lane: WorktreeLane, path: string): boolean {
  const { setupFiles } = lane.worktree;
  return Object.hasOwn(setupFiles, path) && setupFiles[path] === fileStamp(join(lane.dir, path));
}

export async function copyIn(
  { workspace, lane, emit }: Pick<OpenWorktree, "workspace" | "emit"> & { lane: { dir: string } },
  file: string,
): Promise<void> {
  const { root } = workspace;
  const path = insideRoot(root, file);
  if (!path || insideRoot(join(root, path), lane.dir) !== null) {
    const trouble = path === null ? "is outside the project" : "holds the worktrees";
    throw new RalphError(`copy_files names "${file}", which ${trouble}.`, {
      hint: "List files or folders by their path from the project's root, such as .env.",
    });
  }
  const source = join(root, path);
  if (!existsSync(source)) {
    warn(emit, `copy_files names ${file}, which does not exist.`);
    return;
  }
  // A relative link would lead nowhere from the worktree, so what it points at is copied.
  await cp(realpathSync(source), join(lane.dir, path), { recursive: true, force: false, verbatimSymlinks: true });
}
