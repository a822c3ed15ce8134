import { existsSync } from "node:fs";
import type { Attempt, Work } from "@ralph/core/state/lane";
import { sourceKey } from "@ralph/core/state/lane";
import { appendProgress } from "@ralph/core/state/progress-log";
import { listSome } from "@ralph/core/system/text";
import { warn } from "../events.ts";
import type { ExecContext } from "../exec/executor.ts";
import type { CommandResult } from "../exec/shell-command.ts";
import { runShellCommand } from "../exec/shell-command.ts";
import { dropStrays } from "../git/commit.ts";
import { watchGateWrites } from "../git/gate-writes.ts";
import { trackablePath } from "../git/own-files.ts";
import { readStatus } from "../git/status.ts";
import { listFilesOf } from "../tasks/entries.ts";
import type { Marks } from "../tasks/list-guard.ts";
import { findMovedList, guardList, reportUnticked } from "../tasks/list-guard.ts";
import { commitClaim, tidyCommits } from "./commit.ts";
import { findSealedCommit, sortOutLeftovers } from "./cut-off.ts";
import { installIfDue } from "./follow-tree.ts";
import { inspectCheckout } from "./inspect.ts";
import { noteHiddenFiles } from "./permissions.ts";
import { setAside } from "./set-aside.ts";
import type { FilesOutsideGit } from "./users-files.ts";
import { guardUsersFiles } from "./users-files.ts";
import type { Approved, Guards, Inspection, Launcher, OpenLane, Workplace } from "./workplace.ts";
import { withLog } from "./workplace.ts";

/** The user's own checkout. `outsideGit` is filled in once the run knows which files are the user's. */
export function inPlace(open: OpenLane, guards: Guards, launcher: Launcher, outsideGit: FilesOutsideGit): Workplace {
  const { workspace, config, lane, checkout, ledger, emit } = open;
  const { own } = checkout;
  const usersFiles = guardUsersFiles(open, outsideGit);
  const { source } = lane.record;
  /** An attempt is logged once, though a hook may make it commit twice. */
  let logged: string | null = null;

  /** The ticks, the progress log and the agents' notes go into the task's commit. */
  async function commit(claim: Approved, context: ExecContext): ReturnType<Workplace["commit"]> {
    const { work, attempt, survey, tasks } = claim;
    await guardList(ledger, emit, { own: work.key, leave: tasks.map(({ key }) => key) });
    if (logged !== attempt.id) appendProgress(open, tasks[0], "done", work.handoff);
    logged = attempt.id;
    const isWanted = (path: string): boolean => own.isBookkeeping(path) || own.isNotes(path);
    const written = [
      config.files.progress,
      ...listFilesOf(
        ledger,
        tasks.map(({ key }) => key),
      ),
    ];
    const writtenSince = written.flatMap((file) => (file && trackablePath(workspace.root, file)) || []);
    const { auto_commit } = config.git;
    if (!auto_commit && survey.head !== work.baseline.head) await dropStrays(checkout, work.baseline, isWanted);
    const result = auto_commit
      ? await commitClaim(place, claim, context, { isWanted, writtenSince })
      : { commit: null };
    if ("status" in result) checkout.remember(result.status);
    if ("commit" in result) usersFiles.keepOverwritten(work.baseline, survey.changes);
    return result;
  }

  async function readMarks({ key }: Work, { survey, rewound }: Inspection): Promise<Marks> {
    const isGone = source.kind === "list" && !existsSync(ledger.listPath());
    const to = isGone && findMovedList(ledger, [key], lane.dir, survey.changes);
    if (to) await ledger.update(({ state }) => Object.assign(state, { moved_list: { from: sourceKey(source), to } }));
    return guardList(ledger, emit, { own: key, leave: "claim", rewound });
  }

  async function withdrawClaim(work: Work): Promise<void> {
    reportUnticked(emit, await guardList(ledger, emit, { own: work.key, leave: [] }));
    if (work.lastHead === work.baseline.head) return;
    // A list that differs from the committed one has just lost a tick, which must leave the commits too.
    const differs = new Set((await readStatus(checkout.dir)).entries.map(({ path }) => path));
    await tidyCommits(checkout, work, (path) => own.isNotes(path) || (own.isBookkeeping(path) && !differs.has(path)));
  }

  async function setUp(): Promise<CommandResult | null> {
    const command = config.parallel.setup_command?.trim();
    if (!command) return null;
    const noteWrites = watchGateWrites(open, await checkout.status({ fresh: true }), { crashProof: true });
    return withLog(place, "setup", (context) => runShellCommand(context, { kind: "setup", command }, config)).finally(
      noteWrites,
    );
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
    get taskFile() {
      return source.kind === "list" ? ledger.listPath() : null;
    },
    prepare: () => installIfDue(open, setUp).then(() => true),
    beforeAgent() {
      usersFiles.noteUncopied();
      return noteHiddenFiles({ ...open, guards });
    },
    inspect: (work, attempt) => inspectCheckout({ ...open, guards, usersFiles }, work, attempt),
    readMarks,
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
