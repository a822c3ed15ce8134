import type { Work } from "@ralph/core/state/lane";
import { git } from "@ralph/core/system/git";
import { oneLine } from "@ralph/core/system/text";
import { gistOf } from "../exec/excerpt.ts";
import type { ExecContext } from "../exec/executor.ts";
import type { Checkout } from "../git/checkout.ts";
import { commitTask, dropStrays, type OwnFilesInCommit } from "../git/commit.ts";
import type { Status } from "../git/status.ts";
import { proofTrailers } from "../git/trailers.ts";
import type { Approved, HookRefusal, Workplace } from "./workplace.ts";

/** Commits a claim with the project's hooks, which start through the executor like any of its code. */
export async function commitClaim(
  { config, checkout, launcher: { commitStyle } }: Workplace,
  { work, survey, tree, tasks, proof, seal }: Approved,
  { exec, env, signal }: ExecContext,
  ownFiles: OwnFilesInCommit,
): Promise<{ commit: string | null; status: Status } | { moved: string[] } | HookRefusal> {
  const result = await commitTask(checkout, {
    ...ownFiles,
    baseline: work.baseline,
    survey,
    ...(await commitStyle.propose(tasks[0], work.subject)),
    trailers: [...tasks.map((task) => `Ralph-Task: ${oneLine(task.id)}`), seal, ...proofTrailers(proof)],
    seal,
    checked: config.proof.same_tree ? tree : null,
    amend: config.git.amend_if_needed,
    launch: { run: (command) => exec.run(command), env, signal, timeoutMs: config.gates.timeout_seconds * 1000 },
  });
  if ("moved" in result) return { moved: result.moved };
  if (result.ok) {
    await commitStyle.noteAccepted(tasks[0], result.subject);
    return { commit: result.status.head, status: result.status };
  }
  const { hookOutput: output, isAboutMessage } = result;
  const reason = `a commit hook refused the ${isAboutMessage ? "message" : "commit"}: ${oneLine(gistOf(output), 160)}`;
  return { failure: { reason, output, check: "the commit hook" }, isAboutMessage };
}

/** The agent's commits stay for now, but without the user's files, and without those of Ralph's that are not wanted. */
export async function tidyCommits(checkout: Checkout, work: Work, isWanted: (path: string) => boolean): Promise<void> {
  await dropStrays(checkout, work.baseline, isWanted);
  work.lastHead = await git(checkout.dir, ["rev-parse", "HEAD"]);
}
