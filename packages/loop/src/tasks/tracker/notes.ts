import type { Entry } from "@ralph/core/state/entries";
import { proofOf } from "@ralph/core/state/proof";
import type { PullRequestRecord } from "@ralph/core/state/remote";
import { block, inline } from "@ralph/forge/markdown";

export const STARTED = "**Ralph has started on this.**";

export const isAsking = ({ task, record }: Entry): boolean =>
  task.status === "blocked" && record.failure?.isQuestion === true && !record.issue?.on_hold;

/** What Ralph's one comment on a task says now. */
export function noteOn(entry: Entry, request: PullRequestRecord | undefined): string {
  const { task, record } = entry;
  const link = request?.url ? `\n\nPull request: ${request.url}` : "";
  const reason = record.blocked?.reason ?? task.blockedReason ?? "";
  if (task.status === "done" && record.completed_at) {
    const where =
      record.commit && !link ? ` in commit \`${record.commit.slice(0, 10)}\`, which Ralph has not pushed` : "";
    return `**Ralph has done this**${where}. Proof: ${proofOf(record).level}.${link}`;
  }
  if (task.status === "done") return `**Ralph has stopped:** this was closed.${link}`;
  if (task.status === "deferred" || record.issue?.on_hold) return `**Ralph has stopped:** ${inline(reason)}.${link}`;
  if (isAsking(entry))
    return `**Ralph has a question.**\n\n${block(reason)}\n\nA reply from someone with write access answers it.${link}`;
  if (task.status === "blocked")
    return `**Ralph is blocked.**\n\n${block(reason)}\n\nTo try again, take the label off and put it back once this comment says that Ralph has stopped.${link}`;
  return request?.state === "open" && link ? `**Ralph's work is ready for review.**${link}` : STARTED;
}
