import type { Work } from "@ralph/core/state/lane";
import type { Failure } from "@ralph/core/state/schema";
import { git } from "@ralph/core/system/git";
import { oneLine } from "@ralph/core/system/text";
import { gistOf } from "../exec/excerpt.ts";
import type { ExecContext } from "../exec/executor.ts";
import type { Checkout } from "../git/checkout.ts";
import { commitTask, dropStrays, hasHook, type OwnFilesInCommit } from "../git/commit.ts";
import type { Status } from "../git/status.ts";
import { proofTrailers } from "../git/trailers.ts";
import type { Approved, OpenLane } from "./workplace.ts";

/** Commits a claim with the project's hooks, which start through the executor like any of its code. */
export async function commitClaim(
  { config, checkout }: OpenLane,
  { work, survey, tree, tasks, proof, seal }: Approved,
  { exec, env, signal }: ExecContext,
  ownFiles: OwnFilesInCommit,
): Promise<{ commit: string | null; status: Status } | { moved: string[] } | Failure> {
  const [{ id, title }] = tasks;
  const result = await commitTask(checkout, {
    ...ownFiles,
    baseline: work.baseline,
    survey,
    subject: config.git.commit_message_template.replace(/\{(story_id|task_id|id|title)\}/g, (_, name) =>
      oneLine(name === "title" ? title : id, 200),
    ),
    trailers: [...tasks.map((task) => `Ralph-Task: ${oneLine(task.id)}`), seal, ...proofTrailers(proof)],
    seal,
    checked: config.proof.same_tree ? tree : null,
    amend: config.git.amend_if_needed,
    launch: { run: (command) => exec.run(command), env, signal, timeoutMs: config.gates.timeout_seconds * 1000 },
  });
  if (result.ok) return { commit: result.status.head, status: result.status };
  if ("moved" in result) return { moved: result.moved };
  const aside = (await hasHook(checkout.dir, "commit-msg"))
    ? " (the message comes from [git] commit_message_template)"
    : "";
  const reason = `a commit hook refused the commit: ${oneLine(gistOf(result.hookOutput), 160)}${aside}`;
  return { reason, output: result.hookOutput, check: "the commit hook" };
}

/** The agent's commits stay for now, but without the user's files, and without those of Ralph's that are not wanted. */
export async function tidyCommits(checkout: Checkout, work: Work, isWanted: (path: string) => boolean): Promise<void> {
  await dropStrays(checkout, work.baseline, isWanted);
  work.lastHead = await git(checkout.dir, ["rev-parse", "HEAD"]);
}
