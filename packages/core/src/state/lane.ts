// A lane is a place where tasks are worked on, one at a time: the checkout itself, or a worktree.
// Its record says which step comes next before that step begins, so that a crash can be recovered from.

import * as z from "zod/mini";
import type { ProcessIdentity } from "../system/process-identity.ts";
import { DIALECT_NAMES } from "../task-list/task.ts";
import { proofSchema } from "./proof.ts";
import { failureSchema } from "./schema.ts";

const text = z.string();
const texts = z.array(text);

export const processSchema: z.ZodMiniType<ProcessIdentity> = z.looseObject({ pid: z.number(), start: text });

/** What a run works through: a task list, or a prompt as its one task. */
const sourceSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("list"), file: text, dialect: z.optional(z.enum(DIALECT_NAMES)), tag: z.optional(text) }),
  z.object({ kind: z.literal("prompt"), hash: text, title: text, file: z.nullable(text) }),
]);

/** A file that git does not hold. `hash` names its copy in the store, where it has one. */
const fileNoteSchema = z.object({ stamp: text, hash: z.optional(text), mode: z.optional(z.number()) });

/** By path. Not `z.record`, which would drop a file named `__proto__`. */
const byPath = <Item extends z.ZodMiniType>(item: Item): z.ZodMiniCustom<Record<string, z.infer<Item>>> =>
  z.custom(
    (value) =>
      typeof value === "object" && value !== null && Object.values(value).every((each) => item.safeParse(each).success),
  );

/** A submodule's uncommitted `edits` or `new files`, or a whole `repository`: no commit of the checkout's can hold it. */
const nestedSchema = z.object({ path: text, holds: z.enum(["edits", "new files", "repository"]) });

/** A checkout as it was before some work began. */
const baselineSchema = z.object({
  head: text,
  branch: text,
  /** A commit with the tracked files as they were: `head`, unless some had uncommitted changes. */
  content: text,
  untracked: byPath(fileNoteSchema),
  /** Ignored files, and ignored folders ending in "/". */
  ignored: texts,
  nested: z.array(nestedSchema),
  takenMs: z.number(),
  /** Files that git had been told to assume unchanged, or to skip. */
  overlooked: z.optional(texts),
  /** Agents' commits since then are marked in the reflog, so that any other is a person's. */
  marksAgents: z.optional(z.boolean()),
});

const testsSchema = z.object({
  counts: z.nullable(z.object({ passed: z.number(), failed: z.number(), skipped: z.number() })),
  failures: texts,
});

/** How a gate did on the branch. */
const gateOutcomeSchema = z.object({ command: text, passed: z.boolean(), tests: testsSchema });

/** A task that has been started and is neither done nor blocked. */
const work = z.object({
  key: text,
  title: text,
  /** The task in words, as it was first handed out. */
  asked: z.nullable(text),
  baseline: baselineSchema,
  /** Where the last iteration left HEAD. Anything newer is not the task's. */
  lastHead: text,
  /** The files that it had changed by then. Any other untracked file is not the task's either. */
  lastChanges: texts,
  /** The task made commits that now lie below the baseline. */
  committedEarlier: z.boolean(),
  /** A hash of the changes that another task or prompt had left unfinished when this one began. */
  inherited: z.optional(text),
  /** From the agent's last message: its notes for whoever comes next, and the commit subject that it proposes. */
  handoff: z.optional(text),
  subject: z.optional(text),
  isSubjectRefused: z.optional(z.boolean()),
  /** In a worktree: where it has moved the list to. */
  listMovedTo: z.optional(text),
  /** Where the saved work that it started from did not fit the tree. */
  misfits: z.optional(z.object({ conflicts: texts, leftOut: texts, branch: text })),
  /** The gates before the task began, as far as they are known. */
  gatesBefore: z.optional(z.array(gateOutcomeSchema)),
  /** Each check that has failed on the task's work, with a hash of the files that it failed on. */
  failedChecks: z.optional(z.array(z.object({ command: text, tree: text }))),
});

/** An iteration that has begun and is not yet closed. */
const attempt = z.object({
  id: text,
  iteration: z.number(),
  agent: text,
  /** The one that the agent was asked for, or else the one that it says it uses. */
  model: z.optional(text),
  startedMs: z.number(),
  /** After a crash: whatever changed later than this is the user's doing. */
  cutOffMs: z.optional(z.number()),
  costUsd: z.nullable(z.number()),
  tokens: z.number(),
  returnCode: z.nullable(z.number()),
  /** Files under a deny rule that git does not show, as they were before the agent. */
  hidden: z.optional(byPath(fileNoteSchema)),
});

/** A worktree's files as a git tree, and where its HEAD was. */
const content = z.object({ tree: text, head: text });

const merge = {
  /** The branch's own last commit. */
  tip: text,
  /** The merge as git alone made it, which can be made again. Null before that, and once an agent has edited it. */
  automatic: z.nullable(content),
};

export const laneStateSchema = z.discriminatedUnion("phase", [
  z.object({ phase: z.literal("idle") }),
  /** Between two iterations on one task. */
  z.object({ phase: z.literal("unfinished"), work }),
  /** The agent is running. */
  z.object({ phase: z.literal("working"), work, attempt }),
  /** A stop or a crash cut the checks off. The next iteration needs no agent. */
  z.object({ phase: z.literal("claimed"), work }),
  z.object({ phase: z.literal("checking"), work, attempt }),
  /** `seal` goes into the commit. It is chosen after the agent has ended, so that no agent can forge it. */
  z.object({
    phase: z.literal("committing"),
    work,
    attempt,
    seal: text,
    alsoDone: texts,
    proof: z.optional(proofSchema),
  }),
  /** The work is being moved to `branch`. With no failure, the task itself stays as it is. */
  z.object({ phase: z.literal("blocking"), work, failure: z.nullable(failureSchema), branch: text }),
  /** The worktree holds a merge with the target, instead of its own branch alone. */
  z.object({ phase: z.literal("merging"), ...merge }),
  /** The checkout is moving to `commit`, or past it to the `last` of a batch. That changes `paths`. */
  z.object({
    phase: z.literal("landing"),
    ...merge,
    checked: content,
    commit: text,
    last: z.optional(text),
    paths: texts,
  }),
  /** The target has `commit`, and the worktree has yet to follow or go. */
  z.object({ phase: z.literal("landed"), checked: content, commit: text }),
]);

const passedTaskSchema = z.object({
  key: text,
  title: text,
  verified: z.boolean(),
  proof: z.optional(proofSchema),
  handoff: z.optional(text),
  listMovedTo: z.optional(text),
});

const worktreeSchema = z.looseObject({
  /** The root of the checkout that it was made from. It differs once the project is moved or copied. */
  home: text,
  /** The branch that its work is merged into. */
  target: text,
  /** From 1. No other worktree has it. A lane that has given up its worktree has none. */
  index: z.optional(z.number()),
  /** The start of the user's prompt; null for a task list. */
  prompt: z.nullable(text),
  /** While it is `absent`, its folder is at most half made or half removed. `ready` follows the set-up. */
  stage: z.enum(["absent", "checked_out", "ready"]),
  /** Tasks that are done once it is merged. */
  passed: z.array(passedTaskSchema),
  /** The last tree or commit that was checked for it, and the commands that passed there. */
  lastPass: z.optional(
    z.object({
      tree: text,
      commands: z.array(z.object({ kind: z.enum(["gate", "verify"]), command: text, tests: testsSchema })),
    }),
  ),
  /** The iteration that a fleet has for it. `machine` is null until a worker has taken it. */
  job: z.optional(z.object({ id: text, machine: z.nullable(text), attempt })),
  /** Gates that had never passed on the commit that it started from. */
  redGates: texts,
  /** The stamp of each file that copying and set-up left. While it is unchanged, it is nobody's work. */
  setupFiles: byPath(z.nullable(text)),
  /** Untracked files that are no part of the work, and that no merge takes. */
  litter: texts,
  /** Its place in the merge queue. `manual` waits for the user's word, `waiting` for the checkout to be clear. */
  queue: z.nullable(
    z.object({
      status: z.enum(["queued", "manual", "waiting", "needs_review"]),
      detail: z.nullable(text),
      sinceMs: z.number(),
    }),
  ),
});

export const laneSchema = z.looseObject({
  id: text,
  dir: text,
  source: sourceSchema,
  owner: z.nullable(processSchema),
  /** The key of the task that the lane holds. No other lane takes it. */
  holds: z.nullable(text),
  /** The last iteration number that the lane took. */
  iteration: z.number(),
  state: laneStateSchema,
  /** Null for the checkout itself. */
  worktree: z.nullable(worktreeSchema),
});

export type Source = z.infer<typeof sourceSchema>;
export type FileNote = z.infer<typeof fileNoteSchema>;
export type Nested = z.infer<typeof nestedSchema>;
export type Baseline = z.infer<typeof baselineSchema>;
export type GateOutcome = z.infer<typeof gateOutcomeSchema>;
export type Work = z.infer<typeof work>;
export type Attempt = z.infer<typeof attempt>;
export type TreeAndHead = z.infer<typeof content>;
export type LaneState = z.infer<typeof laneStateSchema>;
export type PassedTask = z.infer<typeof passedTaskSchema>;
export type WorktreeNote = z.infer<typeof worktreeSchema>;
export type LaneRecord = z.infer<typeof laneSchema>;

export const IN_PLACE = "in-place";

export const sourceKey = (source: Source): string => (source.kind === "list" ? source.file : `prompt:${source.hash}`);

export const workOf = (lane: Pick<LaneRecord, "state"> | null): Work | null =>
  lane && "work" in lane.state ? lane.state.work : null;

export const attemptOf = (lane: Pick<LaneRecord, "state"> | null): Attempt | null =>
  lane && "attempt" in lane.state ? lane.state.attempt : null;

/** The keys of the tasks that wait for this lane's merge. */
export const passedKeys = (lane: Pick<LaneRecord, "worktree"> | null): string[] =>
  (lane?.worktree?.passed ?? []).map(({ key }) => key);
