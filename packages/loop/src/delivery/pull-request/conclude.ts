// What becomes of the tasks once their pull request has ended.

import { lanes } from "@ralph/core/state/journal";
import { sourceKey } from "@ralph/core/state/lane";
import type { LedgerView } from "@ralph/core/state/ledger";
import { markDone } from "@ralph/core/state/outcomes";
import { appendProgress } from "@ralph/core/state/progress-log";
import type { Flag } from "@ralph/core/state/proof";
import type { PullRequestRecord } from "@ralph/core/state/remote";
import { git } from "@ralph/core/system/git";
import { oneLine } from "@ralph/core/system/text";
import type { Forge, PullRequest } from "@ralph/forge/forge";
import { inform } from "../../events.ts";
import { isAncestor, keepCommit } from "../../git/refs.ts";
import { announceDone } from "../../tasks/progress.ts";
import { CHECKED_BRANCHES, REQUEST_BRANCHES } from "./branches.ts";
import { tasksOf } from "./records.ts";
import type { Books, Request } from "./request.ts";
import { submit } from "./submit.ts";

const UNCHECKED: Flag = {
  kind: "unchecked_commits",
  file: null,
  detail: "its pull request was merged with someone's commits that Ralph had not checked",
};

/** A task that came too late for it goes into a new request. */
export async function concludeMerged(request: Request, { head: mergedHead, mergeCommit }: PullRequest): Promise<void> {
  const { books, record } = request;
  const { root } = books.workspace;
  const { head, checked, incoming, base } = record;
  const flags = checked && (await isAncestor(root, mergedHead, checked)) ? [] : [UNCHECKED];
  const keys: string[] = [];
  for (const {
    record: { key, submission },
  } of request.tasks)
    if (submission && (submission.pushed || (await isAncestor(root, submission.commit, mergedHead)))) keys.push(key);
  const repairs = incoming.flatMap(({ key, commit }) => (key === null || keys.includes(key) ? commit : []));
  for (const commit of [...repairs, ...(head && head !== record.pushed ? [head] : [])])
    inform(
      books.emit,
      `${request.branch} was merged before its last change was pushed. That is saved as ${await keepCommit(root, commit, "unmerged")}.`,
    );

  await request.update((ended, tasks, draft) => {
    Object.assign(ended, { state: "merged", incoming: [], seen: [] });
    for (const { record: task } of tasks) {
      const { key, submission } = task;
      if (!submission) continue;
      const { commit, proof, reports } = submission;
      Object.assign(submission, { waits: false, feedback: undefined, reports: reports.slice(-1) });
      task.broke = undefined;
      if (keys.includes(key))
        markDone(draft, key, {
          proof: { ...proof, flags: [...proof.flags, ...flags] },
          commit: mergeCommit ?? mergedHead,
        });
      else submit(draft, books, { key, commit, base, proof, report: reports.at(-1) });
    }
  });
  request.announce("merged");
  for (const {
    task,
    record: { key, submission },
  } of request.tasks)
    if (keys.includes(key)) appendProgress(books, task, "done", submission?.reports.at(-1));
  announceDone(books, keys);
}

/** The reason is the last thing that a person with write access said. An answer starts a new request from the same work. */
export async function concludeClosed(request: Request, forge: Forge, number: number): Promise<void> {
  let said = "";
  for (const { author, body } of await forge.comments(number))
    if (body.trim() && (await forge.canWrite(author))) said = `. ${author} wrote: ${oneLine(body, 400)}`;
  const unfinished = request.tasks.filter(({ task }) => task.status === "open" || task.status === "blocked");
  request.announce("closed", `it is not merged${said}`);
  await request.block(
    unfinished,
    `its pull request was closed without a merge${said}`,
    request.branch,
    (ended, tasks) => {
      Object.assign(ended, { state: "closed", seen: [] });
      for (const { record } of tasks) {
        Object.assign(record.submission ?? {}, { waits: false, stacks: undefined, feedback: undefined });
        Object.assign(record, { broke: undefined, failure: undefined });
      }
    },
  );
}

/** Deletes the local branches whose work is merged or has reached its request, and forgets requests that have no task. */
export async function tidyUp({ workspace, ledger }: Books): Promise<void> {
  const { root } = workspace;
  const rows = await git(root, [
    "for-each-ref",
    "--format=%(refname:lstrip=2) %(objectname)",
    `refs/heads/${REQUEST_BRANCHES}`,
  ]);
  const inUse = lanes.all(workspace).flatMap(({ id, worktree }) => [worktree?.target, `${CHECKED_BRANCHES}${id}`]);
  const requests: Record<string, PullRequestRecord> = ledger.read().state.pull_requests ?? {};
  const incoming = Object.values(requests).flatMap((request) => request.incoming.map(({ commit }) => commit));
  for (const [branch = "", commit = ""] of rows.split("\n").map((row) => row.split(" "))) {
    const isSpent = branch.startsWith(CHECKED_BRANCHES)
      ? !incoming.includes(commit)
      : requests[branch]?.state === "merged";
    if (isSpent && !inUse.includes(branch)) await git(root, ["update-ref", "-d", `refs/heads/${branch}`]);
  }
  const isOrphan = (view: LedgerView, { branch, source }: PullRequestRecord): boolean =>
    source === sourceKey(ledger.source) && !inUse.includes(branch) && tasksOf(view, branch).length === 0;
  if (!Object.values(requests).some((request) => isOrphan(ledger.read(), request))) return;
  await ledger.update((draft) => {
    const all = Object.entries(draft.state.pull_requests ?? {});
    draft.state.pull_requests = Object.fromEntries(all.filter(([, request]) => !isOrphan(draft, request)));
  });
}
