// Checks of the task list, and of Ralph's state against the list and git.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isOwned, lanes, runNotes } from "@ralph/core/state/journal";
import { IN_PLACE, sourceKey, workOf } from "@ralph/core/state/lane";
import { type Ledger, loadState } from "@ralph/core/state/ledger";
import { matchTasks } from "@ralph/core/state/match-tasks";
import { readStateFile, stateFileOf } from "@ralph/core/state/state-file";
import { tryGit } from "@ralph/core/system/git";
import { isAlive } from "@ralph/core/system/process-identity";
import { count, listSome, oneLine, shellQuote } from "@ralph/core/system/text";
import { noTasksError } from "@ralph/core/task-list/parse";
import { progressOf } from "@ralph/core/task-list/select";
import { type Suggest, suggestFor } from "@ralph/core/task-list/suggest";
import { commitOf } from "../../git/refs.ts";
import type { Project } from "../../project.ts";
import { quoteTitles } from "../../tasks/edits-in-words.ts";
import { crashedPlans, undoCrashedPlans } from "../../tasks/undo-plan.ts";
import { error, type Finding, fixable, ok, warning } from "./finding.ts";

const MOST_BLOCKED = 5;

export function checkList({ workspace, config }: Project, ledger: Ledger): Finding[] {
  if (crashedPlans(workspace).length > 0) {
    return [fixable("A plan was cut off, and its draft is still in the list.", () => undoCrashedPlans(workspace))];
  }
  const { list, entries } = ledger.read();
  if (!list) return [ok("no list; the last run worked on a prompt")];
  const suggest = suggestFor(ledger, config);
  if (list.tasks.length === 0) {
    const hint = `Add one with ${suggest("task add")}, or have ${suggest('plan "<goal>"')} write them.`;
    return [warning(noTasksError(list).message, hint)];
  }
  const { done, total } = progressOf(list.tasks);
  const blocked = entries.filter(({ task }) => task.status === "blocked").slice(0, MOST_BLOCKED);
  const configured = config.files.prd;
  return [
    ok(`${list.file}: ${done} of ${count(total, "task")} done`),
    ...(configured && !existsSync(resolve(workspace.root, configured))
      ? [
          warning(
            `files.prd names ${configured}, which does not exist.`,
            `Correct it, or take it out to use ${list.file}.`,
          ),
        ]
      : []),
    ...blocked.map(({ task, record }) =>
      warning(
        `Task ${task.id} is blocked: ${oneLine(record.blocked?.reason ?? task.blockedReason ?? "it is marked so in the list")}`,
        `See ${suggest(`status ${shellQuote(task.id)}`)}, then: ${suggest(`unblock ${shellQuote(task.id)}`)}`,
      ),
    ),
  ];
}

/** `ledger` is null where there is no list that can be read. */
export async function checkState({ workspace, config }: Project, ledger: Ledger | null): Promise<Finding[]> {
  const visible = readStateFile(stateFileOf(workspace.root));
  const rewrite = (): unknown => ledger?.update(() => {});
  const findings: Finding[] = [];
  if (visible === "corrupt") {
    const message = ".ralph/state.json is corrupt.";
    const hint = "Run: ralph diagnose --fix, which sets it aside and rebuilds it.";
    findings.push(
      ledger
        ? { level: "error", message, hint, fix: rewrite }
        : error(message, "The next run sets it aside and rebuilds it."),
    );
  }

  const crashed = runNotes.all(workspace).filter((note) => !isAlive(note.owner));
  const lane = lanes.get(workspace, IN_PLACE);
  const work = lane && !isOwned(lane) && workOf(lane);
  if (crashed.length > 0) {
    findings.push(
      warning(
        `${listSome(crashed.map(({ id }) => id))} did not end cleanly.`,
        "ralph run carries on from there, and loses nothing.",
      ),
    );
  } else if (work) {
    findings.push(ok(`the tree holds unfinished work on ${quoteTitles([work])}, which ralph run continues`));
  }
  const state = loadState(workspace);
  if (state.edited_settings.length > 0) {
    findings.push(
      warning(
        `${listSome(state.edited_settings)} changed during the last run.`,
        "Check that it was not the agent: git diff",
      ),
    );
  }

  if (
    ledger &&
    typeof visible !== "string" &&
    (state.source ?? sourceKey(ledger.source)) === sourceKey(ledger.source)
  ) {
    const { list } = ledger.read();
    const records = Object.values(state.tasks);
    const pairs = list ? matchTasks(records, list.tasks, list.format) : null;
    const stale = records.filter(
      (record) => pairs && (!pairs.has(record) || (record.completed && pairs.get(record)?.status !== "done")),
    );
    if (stale.length > 0) {
      const ids = listSome(stale.map(({ id }) => id));
      findings.push(fixable(`state.json is behind the list, in which task ${ids} was removed or reopened.`, rewrite));
    }
  }
  if (ledger && workspace.gitDir) findings.push(...(await checkAgainstGit(ledger, suggestFor(ledger, config))));
  if (findings.length > 0) return findings;
  return [
    ok(visible === "missing" ? "none yet; the first run makes it" : "state.json agrees with the list and with git"),
  ];
}

async function checkAgainstGit(ledger: Ledger, suggest: Suggest): Promise<Finding[]> {
  const { root } = ledger.workspace;
  const { entries } = ledger.read();
  const findings: Finding[] = [];
  const committed = entries.filter(({ task, record }) => task.status === "done" && record.commit);
  const history = new Set(committed.length > 0 ? (await tryGit(root, ["rev-list", "HEAD"])).stdout.split("\n") : []);
  const lost = committed.filter(({ record }) => !history.has(record.commit ?? ""));
  if (lost.length > 0) {
    const names = listSome(lost.map(({ task, record }) => `task ${task.id} (${record.commit?.slice(0, 7)})`));
    const hint =
      "After a rebase or a squash, that is fine. If the work is gone, git cherry-pick it, or untick the task.";
    findings.push(warning(`Done, but with a commit that is not on this branch: ${names}.`, hint));
  }
  for (const { task, record } of entries) {
    const branch = record.blocked?.branch;
    if (!branch || (await commitOf(root, `refs/heads/${branch}`))) continue;
    findings.push(
      warning(
        `${branch}, which held the work on task ${task.id}, is gone.`,
        `Start it afresh: ${suggest(`unblock ${shellQuote(task.id)}`)}`,
      ),
    );
  }
  return findings;
}
