import type { Config } from "../config/schema.ts";
import { RalphError } from "../errors.ts";
import { type Entry, requireEntry } from "../state/entries.ts";
import type { Ledger } from "../state/ledger.ts";
import { markAnswered } from "../state/outcomes.ts";
import { appendProgress } from "../state/progress-log.ts";
import { findSavedBranch } from "../state/saved-branch.ts";
import { isFields } from "../system/fields.ts";
import { shellQuote } from "../system/text.ts";
import { type Suggest, suggestFor } from "../task-list/suggest.ts";
import { requirePerson } from "./caller.ts";
import { type ListRequest, openList } from "./open-list.ts";

interface Answered {
  id: string;
  title: string;
  /** Holds the task's saved work, if there is any. */
  branch: string | null;
  suggest: Suggest;
}

/** Reopens a blocked task with a person's words. The loop that takes it up restores its saved work, wherever that loop works. */
export async function answer(request: ListRequest, taskId: string, text: string): Promise<Answered> {
  const { workspace, config } = request;
  requirePerson(request, "answer");
  const reason = text.trim();
  if (!reason)
    throw new RalphError("There is no answer.", { hint: `Give one: ralph answer ${shellQuote(taskId)} "…"` });
  const ledger = openList(request);
  const entry = requireEntry(ledger.read().entries, taskId);
  const { id, title, status, checkpoint } = entry.task;
  const suggest = suggestFor(ledger, config);
  if (status !== "blocked") {
    throw new RalphError(`Task ${id} waits for no answer: it is ${status}.`, {
      hint: checkpoint
        ? `To pass the checkpoint: ${suggest(`task done ${shellQuote(id)} --note "…"`)}`
        : `To list the blocked tasks: ${suggest("task list --status blocked")}`,
    });
  }
  const branch = workspace.gitDir ? await findSavedBranch(workspace.root, entry) : null;
  await reopenTask({ ledger, config, entry, reason, isSecret: true, resumeFrom: branch ?? undefined });
  return { id, title, branch, suggest };
}

interface Reopening {
  ledger: Ledger;
  config: Config;
  entry: Entry;
  /** For the task's prompts. */
  reason?: string;
  /** Keeps the reason out of the progress log, which is committed. */
  isSecret?: boolean;
  /** The branch whose work the next iteration starts from. */
  resumeFrom?: string;
}

export async function reopenTask({ ledger, config, entry, reason, isSecret, resumeFrom }: Reopening): Promise<void> {
  await ledger.update((draft) => {
    markAnswered(draft, entry.record.key, reason, resumeFrom);
    // ralph-gold would go on skipping the task.
    for (const table of [draft.state.blocked_tasks, draft.state.task_attempts]) {
      if (isFields(table)) delete table[entry.task.id];
    }
  });
  appendProgress({ workspace: ledger.workspace, config }, entry.task, "reopened by the user", isSecret ? "" : reason);
}
