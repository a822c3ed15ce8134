import { asAmount } from "@ralph/agents/fields";
import { commitsMade } from "@ralph/agents/tools/call-effects";
import { ACTIVITY_BUCKET_MS, ACTIVITY_BUCKETS, type LoopState } from "../../lib/protocol.ts";
import type { Entry } from "./log-reader.ts";
import { Tally } from "./tally.ts";

const COMMITS_REMEMBERED = 200;
/** A script's own `git commit` prints into the log just as an agent's does into its tool's output. */
const SCRIPTS_COMMIT = { id: "", name: "Bash", input: { command: "git commit" }, summary: "" };

/** One log's tool calls, commits and errors over time. */
export class LogCounts {
  readonly callsBySecond = new Tally(1000, 60);
  readonly toolCalls = new Tally(ACTIVITY_BUCKET_MS, ACTIVITY_BUCKETS);
  readonly commits = new Tally(60_000, 60);
  readonly errors = new Tally(ACTIVITY_BUCKET_MS, 60);
  /** The commits of the whole run, as Ralph has last stated them. */
  statedCommits = 0;
  /** Git may confirm a commit twice, and Ralph names one again when it finds its task done. */
  readonly #commitIds: string[] = [];

  count(entry: Entry, timeMs: number, isRalphs: boolean): void {
    if (entry.source === "ralph") this.statedCommits = asAmount(entry.figures.commits) ?? this.statedCommits;
    if (entry.source === "agent" && entry.event.type === "tool_call") {
      this.callsBySecond.add(timeMs);
      this.toolCalls.add(timeMs);
    }
    for (const commit of commitsIn(entry, isRalphs) ?? []) {
      const id = commit.slice(0, 7);
      if (this.#commitIds.includes(id)) continue;
      if (this.#commitIds.push(id) > COMMITS_REMEMBERED) this.#commitIds.shift();
      this.commits.add(timeMs);
    }
  }
}

/** A loop's, as the page shows them. */
export function describeCounts(logs: readonly LogCounts[], nowMs: number): Pick<LoopState, "counts" | "activity"> {
  const total = (name: "toolCalls" | "commits" | "errors"): number =>
    logs.reduce((sum, log) => sum + log[name].total, 0);
  const series = (name: "toolCalls" | "errors"): number[] =>
    logs
      .map((log) => log[name].series(nowMs, ACTIVITY_BUCKETS))
      .reduce((sums, counts) => sums.map((sum, index) => sum + (counts[index] ?? 0)));
  const commits = Math.max(total("commits"), ...logs.map((log) => log.statedCommits));
  const lastBucketAt = nowMs - (nowMs % ACTIVITY_BUCKET_MS);
  return {
    counts: { toolCalls: total("toolCalls"), commits, errors: total("errors") },
    activity: { lastBucketAt, toolCalls: series("toolCalls"), errors: series("errors") },
  };
}

function commitsIn(entry: Entry, isRalphs: boolean): string[] | undefined {
  if (entry.source === "script") return undefined;
  const { event } = entry;
  if (event.type === "task_done") return typeof event.commit === "string" ? [event.commit] : undefined;
  // Ralph folds its agent's commits into the task's.
  if (isRalphs) return undefined;
  if (event.type === "tool_result") return event.result.commits;
  return event.type === "raw" ? commitsMade(SCRIPTS_COMMIT, event.line) : undefined;
}
