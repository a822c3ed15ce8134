import { resolve } from "node:path";
import type { Attempt, Work } from "@ralph/core/state/lane";
import { isVerified } from "@ralph/core/state/proof";
import { listSome } from "@ralph/core/system/text";
import { warn } from "../events.ts";
import type { ExecContext } from "../exec/executor.ts";
import { dropStrays } from "../git/commit.ts";
import { trackablePath } from "../git/own-files.ts";
import { readStatus } from "../git/status.ts";
import { guardList, reportUnticked } from "../tasks/list-guard.ts";
import { appendProgress } from "../tasks/progress.ts";
import { commitClaim, tidyCommits } from "./commit.ts";
import { findSealedCommit, sortOutLeftovers } from "./cut-off.ts";
import { inspectCheckout } from "./inspect.ts";
import { noteHiddenFiles } from "./permissions.ts";
import { setAside } from "./set-aside.ts";
import { guardUsersFiles } from "./users-files.ts";
import type { Approved, Guards, Launcher, OpenLane, Workplace } from "./workplace.ts";

/** The user's own checkout. `untracked` are the files that git did not hold before the run. */
export function inPlace(open: OpenLane, guards: Guards, launcher: Launcher, untracked: Set<string>): Workplace {
  const { workspace, config, lane, checkout, ledger, emit } = open;
  const { own } = checkout;
  const usersFiles = guardUsersFiles(open, untracked);
  const { source } = lane.record;
  /** An attempt is logged once, though a hook may make it commit twice. */
  let logged: string | null = null;

  /** The ticks, the progress log and the agents' notes go into the task's commit. */
  async function commit(claim: Approved, context: ExecContext): ReturnType<Workplace["commit"]> {
    const { work, attempt, survey, tasks, proof } = claim;
    await guardList(ledger, emit, { own: work.key, leave: tasks.map(({ key }) => key) });
    if (logged !== attempt.id)
      appendProgress(open, attempt.iteration, tasks[0], isVerified(proof) ? "done" : "done, unverified");
    logged = attempt.id;
    const isWanted = (path: string): boolean => own.isBookkeeping(path) || own.isNotes(path);
    const written = [config.files.progress, ledger.read().list?.file];
    const writtenSince = written.flatMap((file) => (file && trackablePath(workspace.root, file)) || []);
    const { auto_commit } = config.git;
    if (!auto_commit && survey.head !== work.baseline.head) await dropStrays(checkout, work.baseline, isWanted);
    const result = auto_commit ? await commitClaim(open, claim, context, { isWanted, writtenSince }) : { commit: null };
    if ("status" in result) checkout.remember(result.status);
    if ("commit" in result) usersFiles.keepOverwritten(work.baseline, survey.changes);
    return result;
  }

  async function withdrawClaim(work: Work): Promise<void> {
    reportUnticked(emit, await guardList(ledger, emit, { own: work.key, leave: [] }));
    if (work.lastHead === work.baseline.head) return;
    // A list that differs from the committed one has just lost a tick, which must leave the commits too.
    const differs = new Set((await readStatus(checkout.dir)).entries.map(({ path }) => path));
    await tidyCommits(checkout, work, (path) => own.isNotes(path) || (own.isBookkeeping(path) && !differs.has(path)));
  }

  function sortOut(work: Work, attempt: Attempt): Promise<void> {
    // The agent may have deleted them, and this run has yet to learn which files are the user's.
    const restored = listSome(lane.state.phase === "working" ? checkout.restoreVanished(work.baseline) : []);
    if (restored) warn(emit, `Restored ${restored}: untracked before the crash, and gone after it.`);
    return sortOutLeftovers(place, work, attempt);
  }

  const place: Workplace = {
    ...open,
    launcher,
    taskFile: source.kind === "list" ? resolve(workspace.root, source.file) : null,
    prepare: async () => true,
    beforeAgent: () => noteHiddenFiles({ ...open, guards }),
    inspect: (work, attempt) => inspectCheckout({ ...open, guards, usersFiles }, work, attempt),
    readMarks: (work, { rewound }) => guardList(ledger, emit, { own: work.key, leave: "claim", rewound }),
    excusedGates: async () => [],
    commit,
    withdrawClaim,
    setAside: (work, failure) => setAside(open, work, failure),
    findCommit: (work, attempt, seal) => findSealedCommit(checkout, work, attempt, seal),
    sortOutLeftovers: sortOut,
    // An iteration that is still open keeps its owner, and is recovered as after a crash.
    leave: async () => (lane.work && !lane.attempt ? lane.release() : undefined),
  };
  return place;
}
