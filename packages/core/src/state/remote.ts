// What Ralph remembers of trackers and pull requests. It is part of the state, so it changes in one step with the tasks.
import * as z from "zod/mini";
import { proofSchema } from "./proof.ts";

const text = z.string();
const flag = z.optional(z.boolean());

/** A task's side in its tracker. */
export const issueSchema = z.looseObject({
  url: z.nullable(text),
  /** Stands for the wording that a person with write access has approved. */
  approval: z.optional(text),
  /** This checkout has claimed it, and has yet to let go. */
  claimed: flag,
  /** A hash of what the tracker was last told. */
  told: z.optional(text),
  /** The last reply that came before the open question. */
  last_reply: z.optional(z.number()),
  /** The tracker blocks it, and so the tracker reopens it. */
  on_hold: flag,
  /** It was seen closed or unlabelled after it was done. If it comes back, it is work again. */
  left: flag,
});

/** A task's side in its pull request. */
export const submissionSchema = z.looseObject({
  /** The request's entry in `pull_requests`. */
  branch: text,
  /** The task's first commit. */
  commit: text,
  proof: proofSchema,
  /** The agents' last words, oldest first. */
  reports: z.array(text),
  /** Its work is handed in, and no agent is needed. False while it is repaired, and once the request has ended. */
  waits: z.boolean(),
  /** The run's one branch has its work, so that other tasks can build on it. */
  stacks: flag,
  pushed: flag,
  /** What CI or the reviewers want of the repair. */
  feedback: z.optional(text),
});

export const pullRequestSchema = z.looseObject({
  /** Its name here and on the forge. */
  branch: text,
  base: text,
  /** The list that its tasks are in. */
  source: text,
  /** It takes all of the run's tasks. */
  is_shared: z.boolean(),
  state: z.enum(["open", "merged", "closed"]),
  /** Null until the forge is known to have it. */
  number: z.nullable(z.number()),
  url: z.nullable(text),
  /** Checked commits that the branch has yet to take in. `key` is null for one that is no task's. */
  incoming: z.array(z.object({ key: z.nullable(text), commit: text })),
  head: z.nullable(text),
  /** The last head that passed the checks. */
  checked: z.nullable(text),
  /** The last head that the forge is known to have had, and since when. */
  pushed: z.nullable(text),
  pushed_ms: z.number(),
  /** A hash of its title and body. */
  described: z.optional(text),
  /** The ids of the comments that an agent has been given. */
  seen: z.array(text),
  /** An agent answered feedback without a change, so a person has to agree. */
  needs_approval: flag,
  /** In words, to follow "waits for". */
  waits_for: text,
});

export type IssueRecord = z.infer<typeof issueSchema>;
export type Submission = z.infer<typeof submissionSchema>;
export type PullRequestRecord = z.infer<typeof pullRequestSchema>;
