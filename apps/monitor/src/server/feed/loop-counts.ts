import { commitsMade } from "@ralph/agents/tools/call-effects";
import { ACTIVITY_BUCKET_MS, ACTIVITY_BUCKETS, type LoopState } from "../../lib/protocol.ts";
import type { Entry } from "./log-reader.ts";
import { Tally } from "./tally.ts";

const COMMITS_REMEMBERED = 200;
/** A script's own `git commit` prints into the log just as an agent's does into its tool's output. */
const SCRIPTS_COMMIT = { id: "", name: "Bash", input: { command: "git commit" }, summary: "" };

/** One loop's tool calls, commits and errors over time. */
export class LoopCounts {
  readonly callsBySecond = new Tally(1000, 60);
  readonly toolCalls = new Tally(ACTIVITY_BUCKET_MS, ACTIVITY_BUCKETS);
  readonly commits = new Tally(60_000, 60);
  readonly errors = new Tally(ACTIVITY_BUCKET_MS, 60);
  /** Ralph names a commit again when it finds the task done. */
  readonly #commitIds: string[] = [];

  count(entry: Entry, timeMs: number): void {
    if (entry.source === "agent" && entry.event.type === "tool_call") {
      this.callsBySecond.add(timeMs);
      this.toolCalls.add(timeMs);
    }
    for (const commit of commitsIn(entry) ?? []) {
      const id = commit.slice(0, 7);
      if (this.#commitIds.includes(id)) continue;
      if (this.#commitIds.push(id) > COMMITS_REMEMBERED) this.#commitIds.shift();
      this.commits.add(timeMs);
    }
  }

  /** As the page shows them. */
  describe(nowMs: number): Pick<LoopState, "counts" | "activity"> {
    return {
      counts: { toolCalls: this.toolCalls.total, commits: this.commits.total, errors: this.errors.total },
      activity: {
        lastBucketAt: nowMs - (nowMs % ACTIVITY_BUCKET_MS),
        toolCalls: this.toolCalls.series(nowMs),
        errors: this.errors.series(nowMs, ACTIVITY_BUCKETS),
      },
    };
  }
}

function commitsIn(entry: Entry): string[] | undefined {
  if (entry.source === "script") return undefined;
  const { event } = entry;
  if (event.type === "tool_result") return event.result.commits;
  if (event.type === "raw") return commitsMade(SCRIPTS_COMMIT, event.line);
  return event.type === "task_done" && typeof event.commit === "string" ? [event.commit] : undefined;
}
