import { RalphError } from "@ralph/core/errors";
import { reopenTask } from "@ralph/core/operations/answer";
import type { Entry } from "@ralph/core/state/entries";
import { lanes } from "@ralph/core/state/journal";
import { IN_PLACE, workOf } from "@ralph/core/state/lane";
import type { Ledger } from "@ralph/core/state/ledger";
import { findSavedBranch } from "@ralph/core/state/saved-branch";
import { listSome, shellQuote } from "@ralph/core/system/text";
import { waitingOn } from "@ralph/core/task-list/select";
import { suggestFor } from "@ralph/core/task-list/suggest";
import { Checkout } from "../git/checkout.ts";
import { FileCopies } from "../git/file-copies.ts";
import { obstaclesTo } from "../git/obstacles.ts";
import { ownFilesOf } from "../git/own-files.ts";
import { requireCommittable } from "../git/preflight.ts";
import { readStatus, type Status, uncommittedIn } from "../git/status.ts";
import { Lane } from "../journal/lane.ts";
import type { Environment } from "../project.ts";
import { readSettings } from "../settings.ts";
import { quoteTitles } from "../tasks/edits-in-words.ts";
import { filesOf, mergeSavedWork, putBack } from "../workplace/saved-work.ts";
import { newWork } from "../workplace/work.ts";
import { withIdleCheckout } from "./idle-checkout.ts";

interface UnblockRequest extends Environment {
  ledger: Ledger;
  entry: Entry;
  restore: boolean;
  /** For the task's prompts. */
  reason?: string;
}

interface Unblocked {
  /** Holds the task's saved work, if there is any. */
  branch: string | null;
  restored: string[];
}

/** Gives a blocked task all of its attempts again, and with `restore` its saved work too. */
export async function unblock(request: UnblockRequest): Promise<Unblocked> {
  const { workspace, entry, restore } = request;
  const { id, status } = entry.task;
  const suggest = suggestFor(request.ledger, request.config);
  const branch = workspace.gitDir && status !== "done" ? await findSavedBranch(workspace.root, entry) : null;
  if (status !== "blocked" && !(restore && branch)) {
    throw new RalphError(`Task ${id} is not blocked: it is ${status}.`, {
      hint: branch
        ? `To take back its work from ${branch}: ${suggest(`unblock ${shellQuote(id)} --restore`)}`
        : `To list the blocked tasks: ${suggest("task list --status blocked")}`,
    });
  }
  const reopen = async (restored: string[]): Promise<Unblocked> => {
    await reopenTask(request);
    return { branch, restored };
  };
  if (!restore) return reopen([]);
  if (!branch) {
    throw new RalphError(`Task ${id} has no saved work to restore.`, {
      hint: `Reopen it as it is: ${suggest(`unblock ${shellQuote(id)}`)}`,
    });
  }
  const resume = async (): Promise<Unblocked> => reopen(await restoreWork(request, branch));
  return withIdleCheckout(workspace, resume, "Without --restore, unblock works beside it.");
}

/** Puts the branch's changes in the tree as the task's unfinished work, and gives the files. All or nothing. */
async function restoreWork(request: UnblockRequest, branch: string): Promise<string[]> {
  const { workspace, config, ledger, entry } = request;
  const { root } = workspace;
  const own = ownFilesOf(root, config, ledger.source, readSettings(request).files.settings);
  const checkout = new Checkout(root, own, new FileCopies(workspace));
  const status = await readStatus(root);
  await requireCommittable(root, status);
  requireRoom(request, checkout, status);

  const baseline = await checkout.takeBaseline(IN_PLACE, status);
  const { tree, conflicts, leftOut } = await mergeSavedWork(checkout, branch, baseline.content);
  if (conflicts.length > 0) {
    throw new RalphError(`The work on ${branch} conflicts with later changes to ${listSome(conflicts, 20)}.`, {
      hint: `Nothing was changed. Leave out --restore to start the task afresh, have the agent settle it with ralph answer, or merge by hand: git merge ${shellQuote(branch)}`,
    });
  }
  const { paths, obstructed } = await filesOf(root, baseline.content, tree);
  if (paths.length === 0) return [];
  if (obstructed.length > 0) {
    const inTheWay = listSome(
      obstructed.flatMap((path) => obstaclesTo(root, path)),
      20,
    );
    throw new RalphError(`The work on ${branch} would overwrite ${inTheWay}, which git does not hold.`, {
      hint: "Nothing was changed. Move those files away, then try again.",
    });
  }

  const lane = Lane.inPlace(workspace, ledger.source);
  const work = { ...newWork(entry, baseline, paths), misfits: { branch, conflicts, leftOut } };
  try {
    await putBack({ workspace, lane, ledger, emit: () => {} }, work, tree);
  } catch (error) {
    await checkout.restoreFiles(baseline, paths);
    lane.finishTask();
    throw error;
  }
  return paths;
}

/** The tree holds one task's work at a time, and the next iteration there must be this task's. */
function requireRoom({ workspace, config, ledger, entry }: UnblockRequest, { own }: Checkout, status: Status): void {
  const all = lanes.all(workspace);
  const lane = all.find((each) => (each.id === IN_PLACE ? workOf(each) : each.holds === entry.record.key));
  if (lane) {
    throw new RalphError(`${lane.dir} holds unfinished work on ${quoteTitles([workOf(lane) ?? entry.task])}.`, {
      hint: "Let ralph run finish that first.",
    });
  }
  const tasks = ledger.read().entries.map(({ task }) => task);
  const awaited = waitingOn(entry.task, tasks).map((task) => task.id);
  if (awaited.length > 0) {
    throw new RalphError(`Task ${entry.task.id} depends on ${listSome(awaited)}, not done yet.`, {
      hint: "Restore its work once they are.",
    });
  }
  const dirty = uncommittedIn(status, own);
  if (dirty.length > 0 && config.git.auto_commit) {
    throw new RalphError(`There are uncommitted changes in ${listSome(dirty)}.`, {
      hint: "Commit or stash them first, so that they are not taken for the task's.",
    });
  }
}
