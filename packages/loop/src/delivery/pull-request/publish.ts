import { shortHash } from "@ralph/core/state/entries";
import { orIfRefused, Refused } from "@ralph/forge/errors";
import type { Forge, PullRequest } from "@ralph/forge/forge";
import { describeRequest } from "./describe.ts";
import type { Origin } from "./origin.ts";
import type { Request } from "./request.ts";

const NOTICE_MS = 60_000;

export interface Outlet {
  forge: Forge;
  origin: Origin;
  /** The tasks are the forge's own issues. */
  closesIssues: boolean;
}

/** Asked before each opening, since an earlier one may have worked without its reply. */
export async function findOpened(request: Request, forge: Forge): Promise<PullRequest | null> {
  const found = await forge.findRequest(request.branch, request.record.base);
  if (found) await noteOpened(request, found);
  return found;
}

async function noteOpened(request: Request, { number, url }: PullRequest, described?: string): Promise<void> {
  await request.note({ number, url, described, waits_for: "CI and review" });
  request.announce("opened");
}

/** Pushes the checked head, opens the request if it is not open yet, and keeps its text true. False where it is not pushed. */
export async function publish(request: Request, { forge, origin, closesIssues }: Outlet): Promise<boolean> {
  const { branch, base, head, checked, pushed, number, described } = request.record;
  if (!head || head !== checked) return false;
  if (head !== pushed) {
    // The checks may have taken long, and a push after the merge would be lost.
    if (number !== null && (await forge.request(number)).state !== "open") return false;
    if (!(await origin.push(head, branch))) return false;
    await request.note({ pushed: head, pushed_ms: Date.now(), waits_for: "CI and review" });
  }
  const isIncoming = (key: string): boolean => request.record.incoming.some((each) => each.key === key);
  const inBranch = request.tasks.filter(({ record }) => record.submission?.pushed || !isIncoming(record.key));
  const fresh = inBranch.flatMap(({ record }) => (record.submission?.pushed ? [] : record.key));
  if (fresh.length > 0)
    await request.update((_, tasks) => {
      for (const { record } of tasks)
        if (fresh.includes(record.key) && record.submission) record.submission.pushed = true;
    });

  const text = describeRequest(inBranch, closesIssues);
  const hash = shortHash(JSON.stringify(text));
  if (number === null) {
    try {
      await noteOpened(request, await forge.createRequest({ head: branch, base, ...text }), hash);
    } catch (error) {
      // A forge may take a moment to notice the branch, and refuses a second request for it.
      if (error instanceof Refused && (await findOpened(request, forge))) return true;
      return orIfRefused(false, ...(Date.now() - request.record.pushed_ms < NOTICE_MS ? [404] : []))(error);
    }
  } else if (hash !== described) {
    await forge.editRequest(number, text);
    await request.note({ described: hash });
  }
  return true;
}
