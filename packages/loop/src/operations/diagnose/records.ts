// Checks of the task list, and of Ralph's state against the list and git.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { heldFiles } from "@ralph/core/state/held-settings";
import { isOwned, lanes, runNotes } from "@ralph/core/state/journal";
import { IN_PLACE, workOf } from "@ralph/core/state/lane";
import { type Ledger, loadState } from "@ralph/core/state/ledger";
import { matchTasks } from "@ralph/core/state/match-tasks";
import { readStateFile, stateFileOf } from "@ralph/core/state/state-file";
import { crashedPlans, undoCrashedPlans } from "@ralph/core/state/undo-plan";
import { tryGit } from "@ralph/core/system/git";
import { isAlive } from "@ralph/core/system/process-identity";
import { count, listSome, oneLine, shellQuote } from "@ralph/core/system/text";
import { noTasksError } from "@ralph/core/task-list/no-tasks";
import { progressOf } from "@ralph/core/task-list/select";
import { type Suggest, suggestFor } from "@ralph/core/task-list/suggest";
import { commitOf } from "../../git/refs.ts";
import type { Project } from "../../project.ts";
import { quoteTitles } from "../../tasks/edits-in-words.ts";
import { error, type Finding, fixable, ok, warning } from "./finding.ts";

const MOST_BLOCKED = 5;

export function* checkList({ workspace, config }: Project, ledger: Ledger): Iterable<Finding> {
  if (crashedPlans(workspace).length > 0)
    return yield fixable("A plan was cut off, and its draft is still in the list.", () => undoCrashedPlans(workspace));
  const { list, entries } = ledger.read();
  if (!list) return yield ok("no list; the last run worked on a prompt");
  const suggest = suggestFor(ledger, config);
  if (list.tasks.length === 0) {
    const hint = `Add one with ${suggest("task add")}, or have ${suggest('plan "<goal>"')} write them.`;
    return yield warning(noTasksError(list).message, hint);
  }
  const { done, total } = progressOf(list.tasks);
  yield ok(`${list.file}: ${done} of ${count(total, "task")} done`);
  const { prd } = config.files;
  if (prd && !existsSync(resolve(workspace.root, prd)))
    yield warning(`files.prd names ${prd}, which does not exist.`, `Correct it, or take it out to use ${list.file}.`);
  for (const { task, record } of entries.filter(({ task }) => task.status === "blocked").slice(0, MOST_BLOCKED)) {
    const reason = oneLine(record.blocked?.reason ?? task.blockedReason ?? "it is marked so in the list");
    const id = shellQuote(task.id);
    const remedy = record.failure?.isQuestion ? `answer ${id} "…"` : `unblock ${id}`;
    const hint = `See ${suggest(`status ${id}`)}, then: ${suggest(remedy)}`;
    yield warning(`Task ${task.id} is blocked: ${reason}`, hint);
  }
}

/** `ledger` is null where there is no list that can be read. */
export async function* checkState({ workspace, config }: Project, ledger: Ledger | null): AsyncIterable<Finding> {
  const visible = readStateFile(stateFileOf(workspace.root));
  const rewrite = (): unknown => ledger?.update(() => {});
  if (visible === "corrupt") {
    const corrupt = error(".ralph/state.json is corrupt.", "The next run sets it aside and rebuilds it.");
    const hint = "Run: ralph diagnose --fix, which sets it aside and rebuilds it.";
    yield ledger ? { ...corrupt, hint, fix: rewrite } : corrupt;
  }

  const crashed = listSome(runNotes.all(workspace).flatMap(({ id, owner }) => (isAlive(owner) ? [] : id)));
  const lane = lanes.get(workspace, IN_PLACE);
  const work = lane && !isOwned(lane) && workOf(lane);
  if (crashed) yield warning(`${crashed} did not end cleanly.`, "ralph run carries on from there, and loses nothing.");
  else if (work) yield ok(`the tree holds unfinished work on ${quoteTitles([work])}, which ralph run continues`);
  const state = loadState(workspace);
  const edited = listSome(heldFiles(workspace));
  if (edited)
    yield warning(
      `${edited} changed during a run, so runs pass over that edit.`,
      "See it with ralph config --held, and use it with: ralph config --accept",
    );
  if (!ledger) return;

  const { list } = ledger.read();
  if (list && typeof visible !== "string" && (state.source ?? list.file) === list.file) {
    const records = Object.values(state.tasks);
    const pairs = matchTasks(records, list.tasks, list.format);
    const stale = records.filter((record) =>
      record.completed ? pairs.get(record)?.status !== "done" : record.iterations > 0 && !pairs.has(record),
    );
    const ids = listSome(stale.map(({ id }) => id));
    if (ids) yield fixable(`state.json is behind the list, in which task ${ids} was removed or reopened.`, rewrite);
  }
  if (workspace.gitDir) yield* checkAgainstGit(ledger, suggestFor(ledger, config));
}

export function describeState({ workspace }: Project): string {
  const exists = existsSync(stateFileOf(workspace.root));
  return exists ? "state.json agrees with the list and with git" : "none yet; the first run makes it";
}

async function* checkAgainstGit(ledger: Ledger, suggest: Suggest): AsyncIterable<Finding> {
  const { root } = ledger.workspace;
  const { entries } = ledger.read();
  const committed = entries.filter(({ task, record }) => task.status === "done" && record.commit);
  const history = new Set(committed.length > 0 ? (await tryGit(root, ["rev-list", "HEAD"])).stdout.split("\n") : []);
  const lost = committed.filter(({ record }) => !history.has(record.commit ?? ""));
  const names = listSome(lost.map(({ task, record }) => `task ${task.id} (${record.commit?.slice(0, 7)})`));
  const hint = "After a rebase or a squash, that is fine. If the work is gone, git cherry-pick it, or untick the task.";
  if (names) yield warning(`Done, but with a commit that is not on this branch: ${names}.`, hint);
  for (const { task, record } of entries) {
    const branch = record.blocked?.branch;
    if (!branch || (await commitOf(root, `refs/heads/${branch}`))) continue;
    const afresh = `Start it afresh: ${suggest(`unblock ${shellQuote(task.id)}`)}`;
    yield warning(`${branch}, which held the work on task ${task.id}, is gone.`, afresh);
  }
}
