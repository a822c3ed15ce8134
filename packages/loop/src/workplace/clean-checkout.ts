import { join } from "node:path";
import { git } from "@ralph/core/system/git";
import { withScratchFolder } from "@ralph/core/system/scratch";
import { followSubmodules } from "@ralph/core/system/submodules";
import type { ExecContext } from "../exec/executor.ts";
import { runShellCommand } from "../exec/shell-command.ts";
import { commonDirOf } from "../git/repair.ts";
import { relinkWorkspaces } from "./own-code.ts";
import type { Workplace } from "./workplace.ts";
import { copyIn } from "./worktree/prepare.ts";

/** Gives `action` the way to run commands there, or why the set-up failed. */
export type InCleanCheckout<T> = (context: ExecContext, setUpFailure: string | null) => Promise<T>;

/**
 * Runs `action` in a clone at `commit`, set up as a worktree would be. It lies outside the project, where it
 * finds none of the checkout's ignored files, and the project's repository keeps no trace of it.
 */
export function withCleanCheckout<T>(
  { workspace, config, launcher, emit }: Workplace,
  { branch, commit }: { branch: string; commit: string },
  context: ExecContext,
  action: InCleanCheckout<T>,
): Promise<T> {
  return withScratchFolder(async (folder) => {
    const dir = join(folder, workspace.root.split("/").at(-1) || "project");
    const noHooks = ["-c", "core.hooksPath=/dev/null"];
    await git(folder, [...noHooks, "clone", "--quiet", "--shared", "--no-checkout", commonDirOf(workspace.root), dir]);
    await git(dir, [...noHooks, "checkout", "--quiet", "--force", "-B", branch, commit]);
    await followSubmodules(dir, workspace);
    const env = { ...context.env, ...launcher.envForCopy(dir), PWD: dir, RALPH_WORKSPACE_ROOT: dir };
    const inside = { ...context, cwd: dir, env };

    for (const file of config.parallel.copy_files) await copyIn({ workspace, lane: { dir }, emit }, file);
    const command = config.parallel.setup_command?.trim();
    const setup = command ? await runShellCommand(inside, { kind: "setup", command }, config) : null;
    relinkWorkspaces(workspace.root, dir);
    return action(inside, setup && !setup.passed ? setup.output : null);
  });
}
