// Brings a request's branch up to date here: with other people's commits, its tasks' commits, and its base.

import { git } from "@ralph/core/system/git";
import { inform } from "../../events.ts";
import { isAncestor, keepCommit } from "../../git/refs.ts";
import { differingPaths } from "../../git/status.ts";
import { type Merger, mergeIn } from "./merge-in.ts";
import type { Request } from "./request.ts";

const rootOf = (request: Request): string => request.books.workspace.root;

/** The ref moves first, so that the head on record is never one that git may collect. */
async function moveHead(request: Request, head: string, also: Parameters<Request["update"]>[0]): Promise<void> {
  await git(rootOf(request), ["update-ref", `refs/heads/${request.branch}`, head]);
  await request.update((record, tasks, draft) => {
    also(record, tasks, draft);
    record.head = head;
  });
}

/** Someone else's push becomes the head, unchecked. What Ralph had not pushed yet is merged in after it. */
export async function followRemote(request: Request, remote: string | undefined): Promise<void> {
  const { head, pushed } = request.record;
  if (!remote || !head || remote === pushed) return;
  const root = rootOf(request);
  const arrived = { pushed: remote, pushed_ms: Date.now() };
  // Ralph's own push, whose end it did not see.
  if ((await isAncestor(root, remote, head)) && (!pushed || (await isAncestor(root, pushed, remote))))
    return request.note(arrived);
  if (!(await isAncestor(root, head, remote))) await keepCommit(root, head, "replaced");
  await moveHead(request, remote, (record) => {
    if (head !== pushed) record.incoming.unshift({ key: null, commit: head });
    Object.assign(record, arrived);
  });
  inform(request.books.emit, `Someone else has pushed to ${request.branch}. Ralph goes on from their commit.`);
}

/** Gives the checked merge of `target` and the head. Null where it has to wait; `onFailure` is told where it cannot be done. */
async function merge(
  request: Request,
  merger: Merger,
  { target, name }: { target: string; name: string },
  onFailure: (reason: string) => Promise<void>,
): Promise<string | null> {
  if (merger.lifetime.isEnding()) return null;
  const { branch, tasks } = request;
  const tip = request.record.head as string;
  await git(rootOf(request), ["update-ref", `refs/heads/${branch}`, tip]);
  inform(request.books.emit, `Checking ${branch} together with ${name}.`);
  const result = await mergeIn(merger, branch, {
    tip,
    target,
    about: { keys: tasks.map(({ record }) => record.key), target: name },
  });
  if (!result) return null;
  if ("reason" in result) return onFailure(result.reason).then(() => null);
  // What an agent did to make the two fit is for the reviewer to see.
  const { flags } = result.proof;
  if (flags.length > 0) await request.update((_, [first]) => first?.record.submission?.proof.flags.push(...flags));
  return result.commit;
}

/** False where a commit is still to be taken in. */
export async function takeIncoming(request: Request, merger: Merger): Promise<boolean> {
  const root = rootOf(request);
  for (const { key, commit } of request.record.incoming.slice()) {
    const { head } = request.record;
    const owner = request.tasks.filter(({ record }) => record.key === key);
    if (owner.some(({ task }) => task.status !== "open")) continue;
    const fits = !head || (await isAncestor(root, head, commit));
    const isRepair = owner[0]?.record.submission?.commit !== commit;
    const [before, after] =
      fits && head && isRepair
        ? (await git(root, ["rev-parse", `${head}^{tree}`, `${commit}^{tree}`])).split("\n")
        : [];
    const changesNothing = before !== undefined && before === after;
    const block = (reason: string): Promise<void> =>
      request.block(key ? owner : request.waiting, `its work does not fit the pull request's branch: ${reason}`, null);
    const next = changesNothing
      ? head
      : fits
        ? commit
        : await merge(request, merger, { target: commit, name: commit.slice(0, 7) }, block);
    if (!next) return false;
    await moveHead(request, next, (record, tasks) => {
      record.incoming = record.incoming.filter((other) => other.commit !== commit);
      record.checked = next;
      record.needs_approval ||= changesNothing;
      const { submission } = tasks.find((entry) => entry.record.key === key)?.record ?? {};
      if (submission) submission.stacks = record.is_shared;
    });
  }
  return true;
}

/** True where the head is checked, and needs nothing more of this base. */
export async function catchUpWithBase(request: Request, merger: Merger, baseTip: string): Promise<boolean> {
  const { head, checked, base } = request.record;
  if (!head) return false;
  const root = rootOf(request);
  // A forge moves the base a moment before it shows the request as merged. So the base may have the work already.
  if (head === checked && ((await isAncestor(root, baseTip, head)) || (await isAncestor(root, head, baseTip))))
    return true;
  const block = (reason: string): Promise<void> =>
    request.block(request.waiting.slice(-1), `its pull request does not pass together with ${base}: ${reason}`, null);
  const next = await merge(request, merger, { target: baseTip, name: base }, block);
  if (next && head === checked && (await differingPaths(root, baseTip, next)).length === 0) return true;
  if (next) await moveHead(request, next, (record) => Object.assign(record, { checked: next }));
  return next !== null;
}
