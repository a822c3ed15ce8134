// The one writer of lane records. Each method is a named step, and is on the disk when it returns.
import { laneFiles, lanes } from "@ralph/core/state/journal";
import type { Attempt, LaneRecord, LaneState, PassedTask, Source, Work } from "@ralph/core/state/lane";
import { attemptOf, IN_PLACE, sourceKey, workOf } from "@ralph/core/state/lane";
import type { Proof } from "@ralph/core/state/proof";
import type { Failure } from "@ralph/core/state/schema";
import { ownIdentity } from "@ralph/core/system/process-identity";
import type { Workspace } from "@ralph/core/workspace";

type Phase = LaneState["phase"];

/** The phases that may follow each one. Recovery takes the same ways as a run that did not crash. */
const NEXT: Record<Phase, Phase[]> = {
  idle: ["working", "unfinished", "merging"],
  unfinished: ["working", "blocking", "idle"],
  working: ["checking", "unfinished", "blocking"],
  claimed: ["checking", "working", "blocking", "idle"],
  checking: ["committing", "claimed", "unfinished", "blocking"],
  committing: ["idle", "checking", "claimed", "unfinished", "blocking"],
  blocking: ["idle"],
  merging: ["landing", "idle"],
  landing: ["landed", "merging"],
  landed: ["idle"],
};

export class Lane {
  protected readonly workspace: Workspace;
  #record: LaneRecord;

  constructor(workspace: Workspace, record: LaneRecord) {
    this.workspace = workspace;
    this.#record = record;
  }

  /** The checkout's own lane, as an earlier run left it, or empty. */
  static inPlace(workspace: Workspace, source: Source): Lane {
    const record = lanes.get(workspace, IN_PLACE) ?? emptyLane(IN_PLACE, workspace.root, source);
    return new Lane(workspace, { ...record, dir: workspace.root });
  }

  get record(): Readonly<LaneRecord> {
    return this.#record;
  }

  get id(): string {
    return this.#record.id;
  }

  get dir(): string {
    return this.#record.dir;
  }

  get state(): LaneState {
    return this.#record.state;
  }

  /** Its holder keeps it up to date in memory. The next step writes it down. */
  get work(): Work | null {
    return workOf(this.#record);
  }

  get attempt(): Attempt | null {
    return attemptOf(this.#record);
  }

  /** This process takes a task into the lane, for one iteration. */
  take(source: Source, key: string, iteration: number): void {
    this.write({ owner: ownIdentity(), source, holds: key, iteration });
  }

  /** Leaves the lane, with any unfinished work, to whoever comes next. */
  release(): void {
    this.write({ owner: null, holds: this.#record.worktree?.job ? this.#record.holds : this.work?.key || null });
  }

  /** Work that was left from another list or prompt passes to the first task of this one. */
  switchTo(source: Source): void {
    if (sourceKey(this.#record.source) !== sourceKey(source)) this.#record = { ...this.#record, source, holds: null };
    if (this.work && this.#record.holds === null) this.work.key = "";
  }

  /** Work that was set aside is put back into the tree. */
  restoreWork(source: Source, work: Work): void {
    this.enter({ phase: "unfinished", work }, { source, holds: work.key });
  }

  startAgent(work: Work, attempt: Attempt): void {
    this.enter({ phase: "working", work, attempt });
  }

  /** What was spent must survive a crash. */
  saveSpending(): void {
    this.write({});
  }

  startChecks(work: Work, attempt: Attempt): void {
    this.enter({ phase: "checking", work, attempt });
  }

  startCommit(work: Work, attempt: Attempt, commit: { seal: string; alsoDone: string[]; proof: Proof }): void {
    this.enter({ phase: "committing", work, attempt, ...commit });
  }

  /** Whatever changed after `cutOffMs` is not the iteration's doing. */
  markCutOff(cutOffMs: number): void {
    if (this.attempt) this.attempt.cutOffMs = cutOffMs;
    this.write({});
  }

  /** The task is not done. A claim stands only where its checks were `cutShort`. */
  endAttempt(work: Work, cutShort: boolean): void {
    this.enter({ phase: cutShort && this.state.phase !== "working" ? "claimed" : "unfinished", work });
  }

  startBlocking(work: Work, failure: Failure | null, branch: string): void {
    this.enter({ phase: "blocking", work, failure, branch });
  }

  /** The lane is free for another task. One that has `passed` in a worktree waits there for its merge. */
  finishTask(passed?: PassedTask): void {
    const { worktree: note } = this.#record;
    const worktree = note && { ...note, job: undefined, passed: [...note.passed, ...(passed ? [passed] : [])] };
    this.enter(this.work ? { phase: "idle" } : this.state, { holds: null, worktree });
  }

  /** Takes in what another process has written. False where it has removed the lane. */
  reload(): boolean {
    const stored = lanes.get(this.workspace, this.id);
    const { worktree } = this.#record;
    this.#record = stored ?? { ...this.#record, worktree: worktree && { ...worktree, passed: [], queue: null } };
    return stored !== null;
  }

  protected enter(state: LaneState, change: Partial<LaneRecord> = {}): void {
    const { phase } = this.state;
    if (state.phase !== phase && !NEXT[phase].includes(state.phase))
      throw new Error(`The lane ${this.id} cannot go from ${phase} to ${state.phase}.`);
    this.write({ ...change, state });
  }

  protected write(change: Partial<LaneRecord>): void {
    // Whoever merges a worktree's lane writes to it too, while its owner may let go of it.
    const { owner } = (this.#record.worktree && lanes.get(this.workspace, this.id)) || this.#record;
    const record = { ...this.#record, owner, ...change };
    if (record.worktree || record.holds || record.state.phase !== "idle") laneFiles.put(this.workspace, record);
    else laneFiles.remove(this.workspace, record.id);
    this.#record = record;
  }
}

export function emptyLane(id: string, dir: string, source: Source): LaneRecord {
  return { id, dir, source, owner: null, holds: null, iteration: 0, state: { phase: "idle" }, worktree: null };
}
