import type { Entry } from "@ralph/core/state/entries";
import { sourceKey } from "@ralph/core/state/lane";
import type { Ledger, LedgerView } from "@ralph/core/state/ledger";
import type { PullRequestRecord } from "@ralph/core/state/remote";

/** Those of the ledger's list that have not ended, oldest first. */
export function openRequests(
  ledger: Ledger,
  { state }: Pick<LedgerView, "state"> = ledger.read(),
): PullRequestRecord[] {
  const source = sourceKey(ledger.source);
  return Object.values(state.pull_requests ?? {}).filter(
    (request) => request.state === "open" && request.source === source,
  );
}

export const tasksOf = ({ entries }: Pick<LedgerView, "entries">, branch: string): Entry[] =>
  entries.filter(({ record }) => record.submission?.branch === branch);

/** The open request that a task's next commit belongs in, if there is one. */
export function requestFor(ledger: Ledger, { record }: Entry, isShared: boolean): PullRequestRecord | undefined {
  const open = openRequests(ledger);
  return (
    open.find(({ branch }) => branch === record.submission?.branch) ??
    open.find(({ is_shared }) => isShared && is_shared)
  );
}
