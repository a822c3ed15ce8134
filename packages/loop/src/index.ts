// The engine's one entry point. Everything else in this package is private to it.
export { installedAgents } from "./agent/installed.ts";
export { type Listener, narrate, type RunEvent } from "./events.ts";
export { RunControl } from "./exec/control.ts";
export { excerptOf } from "./exec/excerpt.ts";
export { requireGit } from "./git/preflight.ts";
export { restoreBackups } from "./journal/backups.ts";
export { type Diagnosis, diagnose } from "./operations/diagnose/diagnose.ts";
export { acceptHeldEdits, listHeldEdits } from "./operations/held-settings.ts";
export { busyProcess } from "./operations/idle-checkout.ts";
export type { PlanResult } from "./operations/plan/draft.ts";
export { plan } from "./operations/plan/plan.ts";
export { removeNote } from "./operations/project-note/note-file.ts";
export { noteRefusal, restateProject } from "./operations/project-note/restate.ts";
export { runNotedLoop as runLoop } from "./operations/project-note/run-noted.ts";
export {
  gatherReport,
  type ProjectReport,
  type ReportTask,
  runningIn,
  secondsIn,
  type Unreadable,
} from "./operations/report/gather.ts";
export { commandToShow, nextSteps, type Step } from "./operations/report/next-steps.ts";
export type { CommitLine, RollbackPlan } from "./operations/snapshots/plan-rollback.ts";
export { rollBack } from "./operations/snapshots/rollback.ts";
export { createSnapshot, deleteSnapshot, listSnapshots, type Snapshot } from "./operations/snapshots/store.ts";
export { unblock } from "./operations/unblock.ts";
export type { RunSummary } from "./run/drive.ts";
export { type Preview, previewRun } from "./run/dry-run.ts";
export { serveFleet } from "./run/fleet/worker/serve.ts";
export { type MergeReport, mergeLoops, pendingMerges } from "./run/merge-loops.ts";
export type { RunRequest, Surroundings } from "./run/request.ts";
export { reap } from "./run/watchdog.ts";
