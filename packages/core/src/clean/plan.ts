import { readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Problem } from "../errors.ts";
import { runningLoops } from "../loops/registry.ts";
import { messageOf, unlessMissing } from "../system/errno.ts";
import { statsOf } from "../system/files.ts";
import { orProblem } from "../system/problems.ts";
import type { Workspace } from "../workspace.ts";

export type ArtifactKind = "scratch" | "diagnostics" | "memories" | "logs" | "archives" | "receipts" | "context";

/** The kinds to remove, each with the age in days that an artifact must have reached. */
export type CleanChoice = Partial<Record<ArtifactKind, number>>;

export interface Artifact {
  kind: ArtifactKind;
  /** A file, a link, or a folder with all that is in it. */
  path: string;
  bytes: number;
}

export interface CleanPlan {
  project: string;
  artifacts: Artifact[];
  /** How many more would go, if no loop were running. */
  inUse: number;
  problems: Problem[];
}

/** Only these folders of `.ralph` are ever cleaned. In `agent`, where people also keep notes, only these names. */
const PLACES: Record<ArtifactKind, { folder: string; names?: RegExp; liveWhileRunning?: true }> = {
  scratch: {
    folder: "agent",
    names: /^scratch|^(summary|handoff|context)\.md$|\.(tmp|log)$/,
    liveWhileRunning: true,
  },
  memories: { folder: "agent", names: /^memories\.md$/, liveWhileRunning: true },
  diagnostics: { folder: "diagnostics", liveWhileRunning: true },
  logs: { folder: "logs" },
  archives: { folder: "archive" },
  receipts: { folder: "receipts" },
  context: { folder: "context" },
};

const DAY_MS = 86_400_000;
/** A loop writes a few files before it announces itself, and file times are coarse. */
const START_SLACK_MS = 60_000;

/** What `applyClean` would remove. It changes nothing, and follows no link. */
export function planClean(
  { root, projectRoot }: Pick<Workspace, "root" | "projectRoot">,
  choice: CleanChoice,
  nowMs: number,
): CleanPlan {
  const plan: CleanPlan = { project: root, artifacts: [], inUse: 0, problems: [] };
  const starts = runningLoops(projectRoot).map(({ started }) => Date.parse(started) || 0);
  const busySinceMs = Math.min(...starts) - START_SLACK_MS;
  for (const [kind, days] of Object.entries(choice) as [ArtifactKind, number][]) {
    const { folder, names, liveWhileRunning } = PLACES[kind];
    const parent = join(kind === "memories" ? projectRoot : root, ".ralph", folder);
    for (const path of entriesOf(parent, plan.problems)) {
      if (names && !names.test(basename(path))) continue;
      const size = orProblem(path, plan.problems, () => measure(path));
      if (!size || (days > 0 && size.changedMs > nowMs - days * DAY_MS)) continue;
      if (starts.length > 0 && (liveWhileRunning || size.changedMs > busySinceMs)) plan.inUse++;
      else plan.artifacts.push({ kind, path, bytes: size.bytes });
    }
  }
  return plan;
}

/** Gives the plan as it was carried out: what could not be removed is among the problems instead. */
export function applyClean(plan: CleanPlan): CleanPlan {
  const problems: Problem[] = [];
  const artifacts = plan.artifacts.filter(({ path }) => {
    try {
      rmSync(path, { recursive: true, force: true });
      return true;
    } catch (error) {
      problems.push({ path, message: `Could not remove ${path}: ${messageOf(error)}.` });
      return false;
    }
  });
  return { ...plan, artifacts, problems };
}

function entriesOf(folder: string, problems: Problem[]): string[] {
  const names = orProblem(folder, problems, () => {
    const link = [dirname(folder), folder].find((path) => statsOf(path)?.isSymbolicLink());
    if (!link) return unlessMissing(() => readdirSync(folder));
    if (!problems.some(({ path }) => path === link)) {
      problems.push({ path: link, message: `Left ${link} alone: it is a link.` });
    }
    return null;
  });
  return (names ?? []).filter((name) => !/^\.git(keep|ignore)$/.test(name)).map((name) => join(folder, name));
}

/** A folder is as young as the youngest file in it. Null for what has just been removed. */
function measure(path: string): { bytes: number; changedMs: number } | null {
  const stats = statsOf(path);
  if (!stats) return null;
  const parts = stats.isDirectory() ? readdirSync(path).flatMap((name) => measure(join(path, name)) ?? []) : [];
  if (parts.length === 0) return { bytes: stats.isDirectory() ? 0 : stats.size, changedMs: stats.mtimeMs };
  return parts.reduce((sum, part) => ({
    bytes: sum.bytes + part.bytes,
    changedMs: Math.max(sum.changedMs, part.changedMs),
  }));
}
