import type { Entry } from "@ralph/core/state/entries";
import type { Attempt, Work } from "@ralph/core/state/journal";
import { formatStamp } from "@ralph/core/system/format";
import { oneLine } from "@ralph/core/system/text";
import type { Agent } from "../agent/resolve.ts";
import { Recorder } from "../exec/recorder.ts";
import type { Bench } from "../exec/shell-command.ts";
import { progressIn, type Site, saveLane } from "../run/run.ts";
import { envOf } from "../run/site.ts";
import { guardList, type Marks } from "../tasks/list-guard.ts";
import { noteHiddenFiles } from "../workplace/permissions.ts";
import { collectCopies, handOutCopies } from "../workplace/worktree/file-copies.ts";
import { anchorText } from "./artifacts.ts";
import { checkClaim } from "./claim.ts";
import { saveEvidence } from "./evidence.ts";
import { inspect } from "./inspect.ts";
import { settleOtherTicks } from "./other-ticks.ts";
import { settle } from "./settle.ts";
import { type Assignment, setbackOf, takeTurn } from "./turn.ts";
import type { Verdict } from "./verdict.ts";
import { openWork } from "./work.ts";

/** One iteration: record the intent, run the agent, see what it did, and book the result. */
export async function iterate(site: Site, entry: Entry, agent: Agent): Promise<Verdict> {
  const { run, lane, ledger, emit } = site;
  const { task, record } = entry;
  const { iteration } = lane;
  const { work, before } = await openWork(site, entry);
  const startedMs = Date.now();
  const id = `${formatStamp(startedMs)}-iter${String(iteration).padStart(4, "0")}`;
  const attempt: Attempt = { id, iteration, agent: agent.name, startedMs, costUsd: null, tokens: 0, returnCode: null };
  work.attempt = attempt;
  saveLane(site);

  const recorder = new Recorder(run.workspace.root, id, String(iteration));
  emit({ type: "log_opened", attemptId: id, logFile: recorder.logFile });
  emit({
    type: "iteration_started",
    iteration,
    task: { id: task.id, title: task.title },
    position: ledger.read().entries.findIndex((other) => other.record.key === record.key) + 1,
    attempt: record.attempts + 1,
    agent: agent.name,
    progress: progressIn(ledger),
  });
  try {
    recorder.context("ANCHOR.md", anchorText(task, attempt, before));
    const bench = { site, recorder, env: envOf(site, task, iteration) };
    const verdict = await attemptTask(bench, work, { entry, attempt, before, agent });
    await settle(site, work, attempt, verdict);
    return verdict;
  } finally {
    recorder.close();
  }
}

async function attemptTask(bench: Bench, work: Work, assignment: Assignment): Promise<Verdict> {
  const { site } = bench;
  const { lane, checkout, ledger, emit } = site;
  const { entry, attempt, before } = assignment;
  const fingerprint = checkout.fingerprint(before);
  const taskInCopy = lane.worktree && (await handOutCopies(site));
  if (site.run.settings.permissions) {
    attempt.hidden = await noteHiddenFiles(site);
    saveLane(site);
  }
  // A claim that a stop or a crash left unchecked needs no second call to the agent.
  const turn = work.claimed ? null : await takeTurn(bench, assignment);

  const { survey, undone, rewound } = await inspect(site, work);
  const marks: Marks = lane.worktree
    ? await collectCopies(site, taskInCopy)
    : await guardList(ledger, emit, { own: work.key, leave: "claim", rewound });
  const progressed = survey.changes.length !== before.changes.length || checkout.fingerprint(survey) !== fingerprint;
  const setback = turn && setbackOf(turn);
  const claimed = !turn || (lane.source.kind === "prompt" ? turn.promised : marks.own === "done");
  Object.assign(work, { lastHead: survey.head, lastChanges: survey.changes, claimed: claimed && !setback && !undone });
  const report = turn?.finalText ?? "";
  saveEvidence(site, attempt, entry.task, report);
  if (work.claimed)
    return { ...(await checkClaim(bench, { entry, work, attempt, survey, marks, report })), progressed };

  await settleOtherTicks(bench, marks, survey, work);
  if (setback) return { ...setback, progressed };
  if (undone)
    return {
      outcome: claimed || !progressed ? "refused" : "progress",
      progressed,
      failure: { reason: undone, output: "" },
    };
  if (progressed && marks.own !== "blocked") return { outcome: "progress", progressed };
  const said = report.trim() ? `: "${oneLine(report.trim().slice(-400), 400)}"` : "";
  const reason =
    marks.own === "blocked"
      ? `the agent gave up${said}`
      : `the agent made no change and no claim${said && `, and said${said}`}`;
  return { outcome: progressed ? "refused" : "no_change", progressed, failure: { reason, output: "" } };
}
