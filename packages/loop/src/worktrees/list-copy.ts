// A worktree gets copies of the task list and the progress log. What the agent does to them is carried
// home by Ralph and never merged by git, which is why these files cannot conflict.
import { appendFileSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import type { LedgerDraft } from "@ralph/core/state/ledger";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { addTask, setTaskStatus } from "@ralph/core/task-list/edit";
import type { Task, TaskList } from "@ralph/core/task-list/task";
import { warn } from "../events.ts";
import { judgeListEdits, type ListVerdict, quoteTitles } from "../guard/list-edits.ts";
import { keepCopy, type Marks, readIfPresent, reportEdits } from "../guard/list-guard.ts";
import { insideRoot } from "../guard/own-files.ts";
import type { Site } from "../run/run.ts";

export interface Copies {
  list: TaskList | null;
  task: Task;
  progress: string;
}

function pathIn({ run, lane }: Site, file: string): string {
  if (!lane.worktree) return resolve(lane.dir, file);
  return join(lane.dir, insideRoot(run.workspace.root, file) ?? join(".ralph", basename(file)));
}

/** The list that an agent in this lane is to tick. */
export function listPathIn(site: Site): string | null {
  return site.lane.source.kind === "list" ? pathIn(site, site.lane.source.file) : null;
}

function put(path: string, text: string): void {
  // A committed link in its place would lead the write out of the worktree.
  rmSync(path, { force: true });
  writeAtomic(path, text, { durable: false });
}

export function handOutCopies(site: Site, list: TaskList | null, task: Task): Copies {
  const { workspace, config } = site.run;
  const progress = readIfPresent(resolve(workspace.root, config.files.progress)) ?? "";
  put(pathIn(site, config.files.progress), progress);
  if (list) put(pathIn(site, list.file), list.text);
  return { list, task, progress };
}

export function removeCopies(site: Site): void {
  for (const path of [listPathIn(site), pathIn(site, site.run.config.files.progress)])
    if (path) rmSync(path, { force: true });
}

/** Carries the agent's notes and list edits home, and gives its mark on its own task. */
export async function collectCopies(site: Site, { list, task, progress }: Copies): Promise<Marks> {
  const { run, ledger, emit } = site;
  const notes = readIfPresent(pathIn(site, run.config.files.progress)) ?? "";
  const added = notes.startsWith(progress) ? notes.slice(progress.length) : notes.replace(progress, "");
  if (added.trim() && !progress.includes(added))
    appendFileSync(resolve(run.workspace.root, run.config.files.progress), added.replace(/\n?$/, "\n"));
  if (!list) return { own: "open", others: [], copy: null };

  const text = readIfPresent(pathIn(site, list.file));
  const verdict = judgeListEdits(list, text, task);
  const copy = reportEdits(ledger, emit, verdict, text);
  if (verdict.ticked.length > 0) {
    warn(
      emit,
      `Unticked ${quoteTitles(verdict.ticked)}: a worktree may finish only its own task. The edited list is kept as ${copy}.`,
    );
  }
  const edited = verdict.kept.length > 0;
  if (
    edited &&
    !(await ledger.update((draft) => carryHome(draft, list, verdict, resolve(run.workspace.root, list.file))))
  ) {
    const kept = keepCopy(ledger, list.file, verdict.list.text);
    warn(
      emit,
      `${list.file} was also edited in the checkout, so only the agent's new tasks were taken over. Its version is kept as ${kept}.`,
    );
  }
  return { own: verdict.ownMark, others: [], copy };
}

/** True where all of the edits fit the home list, which may have had tasks finished in the meantime. */
function carryHome(draft: LedgerDraft, handedOut: TaskList, verdict: ListVerdict, path: string): boolean {
  const home = draft.list ?? handedOut;
  const finished = home.tasks.filter((task, index) => task.status !== handedOut.tasks[index]?.status);
  const withStatuses = (list: TaskList, idOf: (task: Task) => string): TaskList =>
    finished.reduce(
      (result, task) => setTaskStatus(result, idOf(task), task.status, task.blockedReason ?? undefined),
      list,
    );
  try {
    if (readIfPresent(path) === home.text && withStatuses(handedOut, (task) => task.id).text === home.text) {
      const list = withStatuses(verdict.list, (task) => verdict.moved.get(task.id)?.id ?? "");
      writeAtomic(path, list.text);
      draft.trustList(list, verdict.moved);
      return true;
    }
  } catch (error) {
    if (!(error instanceof RalphError)) throw error;
  }
  for (const task of verdict.added) draft.editList((list) => addTask(list, { ...task, dependsOn: [] }).list);
  return false;
}
