import { chmodSync, lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { lanes, runNotes } from "@ralph/core/state/journal";
import { IN_PLACE } from "@ralph/core/state/lane";
import { storePath } from "@ralph/core/state/store";
import { messageOf, unlessMissing } from "@ralph/core/system/errno";
import { formatStamp } from "@ralph/core/system/format";
import { git } from "@ralph/core/system/git";
import { editTree, joinNul } from "@ralph/core/system/git-snapshot";
import { withLock } from "@ralph/core/system/lock";
import type { Workspace } from "@ralph/core/workspace";
import { removeFile } from "../../git/checkout.ts";
import { isFileAt } from "../../git/obstacles.ts";
import { restoreBackups } from "../../journal/backups.ts";
import { Lane } from "../../journal/lane.ts";
import { withNotesLock } from "../../journal/locks.ts";
import { clearUpAfterCrashes } from "../../workplace/after-crash.ts";
import { noteMovedFiles } from "../../workplace/follow-tree.ts";
import { withIdleCheckout } from "../idle-checkout.ts";
import { IN_PLACE_FILE, type Moment } from "./moment.ts";
import { planRollback, type RollbackPlan } from "./plan-rollback.ts";
import { type RawGit, withRawGit } from "./raw-git.ts";
import { restoreStaging } from "./staging.ts";
import { findSnapshot, listSnapshots, readMoment, type Snapshot, saveSnapshot } from "./store.ts";

export interface Rollback {
  plan: RollbackPlan;
  /** The snapshot that undoes it. Null where nothing was changed. */
  undo: string | null;
}

const MADE_BY_INIT = [".ralph", ".ralph/specs", ".ralph/templates"];

/** "asked" means that time has passed, so the checkout is looked at again. */
type Approve = (plan: RollbackPlan, snapshot: Snapshot) => Promise<"yes" | "asked" | "no">;

/** Makes the checkout what it was in a snapshot, after taking one of the present. */
export function rollBack(workspace: Workspace, name: string, approve: Approve): Promise<Rollback> {
  const { root } = workspace;
  return withIdleCheckout(workspace, async () => {
    const snapshot = await findSnapshot(workspace, name);
    const target = await readMoment(workspace, snapshot);
    await requireFreeBranches(root, target);
    const crashed = await clearUpAfterCrashes(workspace, true, () => {});
    restoreBackups(workspace);

    return withRawGit(root, async (rawGit) => {
      let plan = await planRollback(workspace, rawGit, target);
      const answer = plan.idle ? "no" : await approve(plan, snapshot);
      if (answer === "no") return { plan, undo: null };
      if (answer === "asked") plan = await planRollback(workspace, rawGit, target);

      const undo = await freeName(workspace);
      await saveSnapshot(workspace, undo, `Before the rollback to ${name}`, plan.present);
      try {
        // With a crashed run on record, its copies would count for more than the files put back here.
        for (const id of crashed) await withNotesLock(workspace, () => runNotes.remove(workspace, id));
        await restoreFiles(root, rawGit, plan);
        await restoreHead(root, target, `ralph: roll back to ${name}`);
        const rewritten = plan.files.map(({ path }) => path);
        await restoreStaging(root, target, rewritten);
        noteMovedFiles(workspace, IN_PLACE, rewritten);
        await withLock(storePath(workspace, "state.json"), () => restoreStore(workspace, rawGit, target));
      } catch (cause) {
        throw new RalphError(`The rollback stopped part of the way: ${messageOf(cause)}`, {
          hint: `Fix that and run it again, or return to where you were: ralph rollback ${undo}`,
          cause,
        });
      }
      return { plan, undo };
    });
  });
}

async function freeName(workspace: Workspace): Promise<string> {
  const taken = new Set((await listSnapshots(workspace)).map(({ name }) => name));
  const wanted = `before-rollback-${formatStamp(Date.now())}`;
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}-${number}`;
  return name;
}

/** Moving a branch would leave another worktree's files behind it. */
async function requireFreeBranches(root: string, { tips }: Moment): Promise<void> {
  for (const [name] of tips) {
    const format = "--format=%(if)%(HEAD)%(then)%(else)%(worktreepath)%(end)";
    const where = await git(root, ["for-each-ref", format, `refs/heads/${name}`]);
    if (where.trim() === "") continue;
    throw new RalphError(`The snapshot's branch ${name} is checked out in ${where}.`, {
      hint: "Roll back there, or switch that worktree to another branch.",
    });
  }
}

async function restoreFiles(root: string, rawGit: RawGit, { target, files }: RollbackPlan): Promise<void> {
  for (const { path, action } of files) if (action === "delete") removeFile(root, path, MADE_BY_INIT);
  const modes = new Map(target.modes);
  const paths = files.filter(({ action }) => action !== "delete").map(({ path }) => path);
  const checkOut = ["checkout-index", "--force", "-z", "--stdin"];
  const committed = joinNul(paths.filter((path) => !modes.has(path)));
  if (committed) await editTree(root, target.head, (call) => call(checkOut, { stdin: committed }));
  const raw = rawGit(root);
  await raw(["read-tree", target.files]);
  await raw(checkOut, { stdin: joinNul(paths.filter((path) => modes.has(path))) });
  for (const [path, mode] of modes) {
    const stats = isFileAt(root, path) ? lstatSync(join(root, path)) : null;
    if (stats?.isFile() && stats.mode !== mode) chmodSync(join(root, path), mode & 0o777);
  }
}

async function restoreHead(root: string, { head, branch, tips }: Moment, why: string): Promise<void> {
  const moves = tips.map(([name, tip]) => (tip ? `update refs/heads/${name} ${tip}\n` : `delete refs/heads/${name}\n`));
  await git(root, ["update-ref", "-m", why, "--stdin"], { stdin: moves.join("") });
  if (branch) await git(root, ["symbolic-ref", "-m", why, "HEAD", `refs/heads/${branch}`]);
  else await git(root, ["update-ref", "-m", why, "--no-deref", "HEAD", head]);
}

async function restoreStore(workspace: Workspace, rawGit: RawGit, { vault: tree, baseline }: Moment): Promise<void> {
  for (const name of ["state.json", IN_PLACE_FILE, "lists"])
    rmSync(storePath(workspace, name), { recursive: true, force: true });
  const raw = rawGit(storePath(workspace));
  await raw(["read-tree", tree]);
  await raw(["checkout-index", "--all", "--force"]);
  unlessMissing(() => chmodSync(storePath(workspace, "copies"), 0o700));
  const record = lanes.get(workspace, IN_PLACE);
  const lane = record && new Lane(workspace, record);
  // An iteration that was under way is closed like one that crashed, and the files written just now are its own.
  if (lane?.attempt) lane.markCutOff(Date.now());
  if (lane?.record.owner) lane.release();
  // The unfinished work must outlive the snapshot.
  if (baseline && baseline !== lane?.work?.baseline.head) {
    await git(workspace.root, ["update-ref", `refs/ralph/baselines/${IN_PLACE}`, baseline]);
  }
}
