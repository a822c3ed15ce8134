// Handing work in needs no network. `PullRequests` takes it from there, in this run or a later one.
import { sourceKey } from "@ralph/core/state/lane";
import type { Ledger, LedgerDraft } from "@ralph/core/state/ledger";
import { isVerified, type Proof } from "@ralph/core/state/proof";
import type { PullRequestRecord } from "@ralph/core/state/remote";
import { git } from "@ralph/core/system/git";
import { withoutClosing } from "@ralph/forge/markdown";
import { inform } from "../../events.ts";
import { signingFlags } from "../../git/history.ts";
import { keepCommit } from "../../git/refs.ts";
import type { Project } from "../../project.ts";
import { quoteTitles } from "../../tasks/edits-in-words.ts";
import { entryIn } from "../../tasks/entries.ts";
import { withdrawCopies } from "../../workplace/worktree/shared-files.ts";
import type { OpenWorktree } from "../../workplace/worktree.ts";
import type { Delivery } from "../delivery.ts";
import { baseOfCopy, CHECKED_BRANCHES, newRequestBranch } from "./branches.ts";
import { openRequests } from "./records.ts";

/** A commit that has passed the checks, wherever it was made. It must be in this repository, under some ref. */
export interface CheckedCommit {
  key: string;
  commit: string;
  /** The forge's branch that it is for. */
  base: string;
  proof: Proof;
  /** The agent's last words. */
  report?: string;
}

type Submitter = Pick<Project, "config"> & { ledger: Ledger };

/** A repair adds to what was found about the task's first commit. */
function joinProofs(first: Proof | undefined, next: Proof): Proof {
  if (!first) return next;
  const level = first.level === "proved" && isVerified(next) ? first.level : next.level;
  const witnesses = [...new Set([...(first.witnesses ?? []), ...(next.witnesses ?? [])])];
  return { level, flags: [...first.flags, ...next.flags], witnesses };
}

/** Puts the commit in line for the task's pull request. False where the task is no longer open. May be repeated. */
export function submit(
  draft: LedgerDraft,
  { config, ledger }: Submitter,
  { key, commit, base, proof, report }: CheckedCommit,
): boolean {
  const entry = entryIn(draft.entries, key);
  if (entry?.task.status !== "open") return false;
  const { task, record } = entry;
  if (record.submission?.waits) return true;

  const open = openRequests(ledger, draft);
  const own = open.find(({ branch }) => branch === record.submission?.branch);
  const is_shared = config.forge.pull_request === "per_run";
  const request: PullRequestRecord = own ??
    open.find((other) => is_shared && other.is_shared && other.base === base) ?? {
      ...{ branch: newRequestBranch(task), base, source: sourceKey(ledger.source), is_shared, state: "open" },
      ...{ number: null, url: null, incoming: [], head: null, checked: null, pushed: null, pushed_ms: 0, seen: [] },
      waits_for: "",
    };
  request.incoming.push({ key, commit });
  request.waits_for = "its push to the forge";
  draft.state.pull_requests = { ...draft.state.pull_requests, [request.branch]: request };
  const earlier = own && record.submission;
  record.submission = {
    branch: request.branch,
    commit: earlier?.commit ?? commit,
    proof: joinProofs(earlier?.proof, proof),
    reports: [...(earlier?.reports ?? []), ...(report ? [report] : [])],
    pushed: earlier?.pushed,
    waits: true,
  };
  record.broke = undefined;
  return true;
}

/** A forge closes the issues that merged commits name. Gives one commit of the same files in place of any that would. */
async function withoutClosingMessages(root: string, start: string, commit: string): Promise<string> {
  const messages = await git(root, ["log", "--reverse", "--no-show-signature", "--format=%B", `${start}..${commit}`]);
  if (withoutClosing(messages) === messages) return commit;
  const args = ["commit-tree", `${commit}^{tree}`, "-p", start, ...(await signingFlags(root))];
  const reworded = await git(root, args, { stdin: withoutClosing(messages) });
  await keepCommit(root, reworded, "reworded");
  return reworded;
}

/** For commits that are made in a worktree, and are done once their pull request is merged. */
export function pullRequestDelivery(place: OpenWorktree): Delivery {
  const { workspace, lane, ledger, emit } = place;
  return {
    outcome: "passed",
    async accept({ key, title, handoff, baseline }, { commit: made, proof }) {
      const { target } = lane.worktree;
      const kept = `${CHECKED_BRANCHES}${lane.id}`;
      if (target !== kept) {
        const tip = made ?? (await git(lane.dir, ["rev-parse", "HEAD"]));
        await withdrawCopies(place);
        await git(workspace.root, ["update-ref", `refs/heads/${kept}`, tip]);
        const commit = await withoutClosingMessages(workspace.root, baseline.head, tip);
        const base = baseOfCopy(target) ?? ledger.read().state.pull_requests?.[target]?.base ?? "";
        if (!(await ledger.update((draft) => submit(draft, place, { key, commit, base, proof, report: handoff })))) {
          const ref = await keepCommit(workspace.root, commit, "withdrawn");
          inform(emit, `${quoteTitles([{ title }])} is no longer open. Its work is saved as ${ref}.`);
        }
        // With its work on its target, the worktree is free to go.
        lane.note({ target: kept });
      }
      lane.finishTask();
    },
    deliver: async () => null,
  };
}
