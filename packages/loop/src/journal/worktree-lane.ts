import { isDeepStrictEqual } from "node:util";
import { lanes, spareWorktrees } from "@ralph/core/state/journal";
import type { LaneRecord, LaneState, TreeAndHead, WorktreeNote } from "@ralph/core/state/lane";
import { isVerified, type Proof, proofOf } from "@ralph/core/state/proof";
import { ownIdentity } from "@ralph/core/system/process-identity";
import { clip } from "@ralph/core/system/text";
import type { Workspace } from "@ralph/core/workspace";
import { emptyLane, Lane } from "./lane.ts";

type NewLane = Pick<LaneRecord, "id" | "dir" | "source"> & Pick<WorktreeNote, "target" | "prompt"> & { stage?: Stage };
type Stage = WorktreeNote["stage"];
type Fact = "stage" | "index" | "setupFiles" | "litter" | "redGates" | "target" | "lastPass" | "job";
type QueueStatus = NonNullable<WorktreeNote["queue"]>["status"];

const PROMPT_LENGTH = 4000;

/** The merge's checks decide whether a task is verified, unless its own left something unseen. */
function afterMerge(own: Proof, merge: Proof): Proof {
  const flags = [...own.flags, ...merge.flags.filter((flag) => !own.flags.some((old) => isDeepStrictEqual(old, flag)))];
  const mayRise = own.level === "unverified" && own.flags.length === 0;
  return { level: mayRise || !isVerified(merge) ? merge.level : own.level, flags };
}

/** The lowest number that no worktree has. */
export function freeIndex(workspace: Workspace): number {
  const holders = [...lanes.all(workspace).map((lane) => lane.worktree), ...spareWorktrees.all(workspace)];
  let index = 1;
  while (holders.some((holder) => holder?.index === index)) index++;
  return index;
}

/** A lane with a branch and a folder of its own, and so with the steps of a merge. */
export class WorktreeLane extends Lane {
  /** It is not on record until its first step. `target` is the branch that its work is merged into. */
  static create(workspace: Workspace, { id, dir, source, target, prompt, stage = "absent" }: NewLane): WorktreeLane {
    const empty = { passed: [], redGates: [], setupFiles: {}, litter: [], queue: null };
    const origin = { home: workspace.root, target, prompt: prompt && clip(prompt, PROMPT_LENGTH) };
    const worktree: WorktreeNote = { ...origin, index: freeIndex(workspace), stage, ...empty };
    return new WorktreeLane(workspace, { ...emptyLane(id, dir, source), worktree });
  }

  static all(workspace: Workspace): WorktreeLane[] {
    return lanes.all(workspace).flatMap((record) => (record.worktree ? new WorktreeLane(workspace, record) : []));
  }

  static find(workspace: Workspace, id: string): WorktreeLane | null {
    const record = lanes.get(workspace, id);
    return record?.worktree ? new WorktreeLane(workspace, record) : null;
  }

  get worktree(): Readonly<WorktreeNote> {
    return this.record.worktree as WorktreeNote;
  }

  /** What its work is about, in words. */
  get subject(): string {
    const { prompt, passed } = this.worktree;
    return prompt ?? (passed.map(({ title }) => title).join("; ") || (this.work?.title ?? ""));
  }

  /** This process becomes its owner, without taking a task. */
  occupy(): void {
    this.write({ owner: ownIdentity() });
  }

  /** Notes facts about the folder and the branch, which are no step of the work. */
  note(facts: Partial<Pick<WorktreeNote, Fact>>): void {
    this.write({ worktree: { ...this.worktree, ...facts } });
  }

  /** It lets go of its worktree, and its next one is to be in `dir`. */
  changeFolder(dir: string, index?: number): void {
    this.write({ dir, worktree: { ...this.worktree, index, stage: "absent", setupFiles: {}, litter: [] } });
  }

  /** The project was moved or copied, and the worktree with it. */
  moveTo(dir: string): void {
    this.write({ dir, worktree: { ...this.worktree, home: this.workspace.root } });
  }

  /** It keeps its place in the queue, unless a new `sinceMs` is given. */
  setQueueStatus(status: QueueStatus, detail: string | null = null, sinceMs = this.worktree.queue?.sinceMs ?? 0): void {
    this.write({ worktree: { ...this.worktree, queue: { status, detail, sinceMs } } });
  }

  /** Also to say that the merge in hand is, or is no longer, git's `automatic` one. */
  startMerge(tip: string, automatic: TreeAndHead | null = null): void {
    this.enter({ phase: "merging", tip, automatic });
  }

  /** `checked` is what its worktree holds. The branch is to move to `last`, which in a batch follows `commit`. */
  startLanding(checked: TreeAndHead, commit: string, paths: string[], found: Proof, last = commit): void {
    const passed = this.worktree.passed.map((task) => {
      const proof = afterMerge(proofOf(task), found);
      return { ...task, proof, verified: isVerified(proof) };
    });
    const state = { ...this.#in("merging"), phase: "landing", checked, commit, last, paths } as const;
    this.enter(state, { worktree: { ...this.worktree, passed } });
  }

  cancelLanding(): void {
    const { tip, automatic } = this.#in("landing");
    this.startMerge(tip, automatic);
  }

  finishLanding(): void {
    const { checked, commit } = this.#in("landing");
    this.enter({ phase: "landed", checked, commit }, { worktree: { ...this.worktree, passed: [], queue: null } });
  }

  /** The worktree is on its own branch again, with `litter` lying about. */
  endMerge(litter: string[]): void {
    this.enter({ phase: "idle" }, { worktree: { ...this.worktree, litter } });
  }

  #in<Phase extends LaneState["phase"]>(phase: Phase): Extract<LaneState, { phase: Phase }> {
    if (this.state.phase !== phase) throw new Error(`The lane ${this.id} is ${this.state.phase}, not ${phase}.`);
    return this.state as Extract<LaneState, { phase: Phase }>;
  }
}
