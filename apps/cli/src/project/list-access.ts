import { relative, resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { refuseBesideForeignLoop } from "@ralph/core/loops/registry";
import { ensureRalphGitignore } from "@ralph/core/scaffold/gitignore";
import type { Entry } from "@ralph/core/state/entries";
import { isOwned, type Lane, lanes, sourceKey } from "@ralph/core/state/journal";
import { Ledger, type LedgerDraft } from "@ralph/core/state/ledger";
import { DEFAULT_TASK_LIST, findTaskList } from "@ralph/core/task-list/locate";
import { undoCrashedPlans } from "@ralph/loop/plan/undo";
import type { Context } from "../context.ts";
import { projectConfig } from "./config.ts";
import { type ListArgs, projectLedger } from "./ledger.ts";

/** The ledger of the project's task list, never of a prompt. The list need not exist yet. */
export function listLedger(context: Context, args: ListArgs): Ledger {
  const workspace = context.workspace();
  for (const text of undoCrashedPlans(workspace)) context.output.warn(text);
  const configured = projectConfig(context, args).config.files.prd;
  try {
    const ledger = projectLedger(context, args);
    if (ledger.source.kind === "list") return ledger;
  } catch (error) {
    // Having no list is no error here, and a broken one says so again when it is read.
    if (!(error instanceof RalphError)) throw error;
  }
  const { root } = workspace;
  const file = findTaskList(root, configured) ?? relative(root, resolve(root, configured ?? DEFAULT_TASK_LIST));
  return new Ledger(workspace, { kind: "list", file });
}

/** Changes the list in one step, also beside a running loop. */
export async function changeList<T>(ledger: Ledger, change: (draft: LedgerDraft) => T): Promise<T> {
  refuseBesideForeignLoop(ledger.workspace.projectRoot);
  const result = await ledger.update(change);
  ensureRalphGitignore(ledger.workspace.root);
  return result;
}

/** Refuses a task that a loop has in hand. Gives a warning where the task leaves work behind. */
export function requireAtRest({ workspace, source }: Ledger, { task, record }: Entry): string | null {
  const hasPassed = (lane: Lane): boolean => lane.worktree?.passed.some(({ key }) => key === record.key) ?? false;
  const lane = lanes
    .all(workspace)
    .find((each) => sourceKey(each.source) === sourceKey(source) && (each.holds === record.key || hasPassed(each)));
  if (!lane) return null;
  if (isOwned(lane) && !hasPassed(lane)) {
    throw new RalphError(`A loop is working on task ${task.id} right now.`, {
      hint: "Wait for the iteration to end, or stop the loop first: ralph loops stop",
    });
  }
  if (lane.worktree) return `Its work is still in ${lane.id}. To drop that: ralph loops discard ${lane.id}`;
  return lane.work?.lastChanges.length
    ? "Its unfinished work is still in the tree. Commit or undo it, or it passes to the next task."
    : null;
}
