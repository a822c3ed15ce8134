import { RalphError } from "@ralph/core/errors";
import type { Entry } from "@ralph/core/state/entries";
import { lanes } from "@ralph/core/state/journal";
import { IN_PLACE, workOf } from "@ralph/core/state/lane";
import type { Ledger } from "@ralph/core/state/ledger";
import { markOpen } from "@ralph/core/state/outcomes";
import { isFields } from "@ralph/core/system/fields";
import { git } from "@ralph/core/system/git";
import { joinNul } from "@ralph/core/system/git-snapshot";
import { listSome, shellQuote } from "@ralph/core/system/text";
import { waitingOn } from "@ralph/core/task-list/select";
import { suggestFor } from "@ralph/core/task-list/suggest";
import { Checkout } from "../../git/checkout.ts";
import { FileCopies } from "../../git/file-copies.ts";
import { PATHS_ON_STDIN } from "../../git/history.ts";
import { obstaclesTo } from "../../git/obstacles.ts";
import { ownFilesOf } from "../../git/own-files.ts";
import { requireCommittable } from "../../git/preflight.ts";
import { differingPaths, pathsIn, readStatus, type Status } from "../../git/status.ts";
import { Lane } from "../../journal/lane.ts";
import type { Environment } from "../../project.ts";
import { readSettings } from "../../settings.ts";
import { quoteTitles } from "../../tasks/edits-in-words.ts";
import { appendProgress } from "../../tasks/progress.ts";
import { newWork } from "../../workplace/work.ts";
import { withIdleCheckout } from "../idle-checkout.ts";
import { findSavedBranch, mergeSavedWork } from "./saved-work.ts";

interface UnblockRequest extends Environment {
  ledger: Ledger;
  entry: Entry;
  restore: boolean;
  /** For the progress log, and so for the next prompt. */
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
  if (!restore) return reopen(request, { branch, restored: [] });
  if (!branch) {
    throw new RalphError(`Task ${id} has no saved work to restore.`, {
      hint: `Reopen it as it is: ${suggest(`unblock ${shellQuote(id)}`)}`,
    });
  }
  const resume = async (): Promise<Unblocked> =>
    reopen(request, { branch, restored: await restoreWork(request, branch) });
  return withIdleCheckout(workspace, resume, "Without --restore, unblock works beside it.");
}

async function reopen(request: UnblockRequest, result: Unblocked): Promise<Unblocked> {
  const { ledger, entry, reason } = request;
  const iteration = await ledger.update((draft) => {
    markOpen(draft, entry.record.key);
    // ralph-gold would go on skipping the task.
    for (const table of [draft.state.blocked_tasks, draft.state.task_attempts]) {
      if (isFields(table)) delete table[entry.task.id];
    }
    return draft.state.iteration;
  });
  const work = result.restored.length > 0 ? ", with its saved work" : "";
  appendProgress(request, iteration, entry.task, `unblocked${work}${reason ? `; the user says: ${reason}` : ""}`);
  return result;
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
  const tree = await mergeSavedWork(checkout, branch, baseline.content);
  const paths = await differingPaths(root, baseline.content, tree);
  if (paths.length === 0) return [];
  const tracked = await pathsIn(root, baseline.content);
  const inTheWay = paths.flatMap((path) => obstaclesTo(root, path)).filter((path) => !tracked.has(path));
  if (inTheWay.length > 0) {
    throw new RalphError(`The work on ${branch} would overwrite ${listSome(inTheWay, 20)}, which git does not hold.`, {
      hint: "Nothing was changed. Move those files away, then try again.",
    });
  }

  // On record first, so that the next run knows whose files these are even after a crash.
  const lane = Lane.inPlace(workspace, ledger.source);
  lane.restoreWork(ledger.source, newWork(entry, baseline, paths));
  try {
    await git(root, ["restore", `--source=${tree}`, "--worktree", ...PATHS_ON_STDIN], { stdin: joinNul(paths) });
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
  const dirty = status.entries.filter(({ path, kind }) => kind !== "untracked" && !own.has(path));
  if (dirty.length > 0 && config.git.auto_commit) {
    throw new RalphError(`There are uncommitted changes in ${listSome(dirty.map(({ path }) => path))}.`, {
      hint: "Commit or stash them first, so that they are not taken for the task's.",
    });
  }
}
