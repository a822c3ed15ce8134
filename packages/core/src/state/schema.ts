import * as z from "zod/mini";
import { FORMAT_VERSION } from "../system/format-version.ts";
import { proofSchema } from "./proof.ts";
import { issueSchema, pullRequestSchema, submissionSchema } from "./remote.ts";

const or = z._default;
const maybeText = or(z.nullable(z.string()), null);
const maybeNumber = or(z.nullable(z.number()), null);
const tally = or(z.number(), 0);

/** What went wrong in a task's last attempt, for the next prompt. */
export const failureSchema = z.object({
  reason: z.string(),
  output: or(z.string(), ""),
  /** The gate or hook that refused the claim. */
  check: z.optional(z.string()),
  /** The reason is the agent's question to a person. */
  isQuestion: z.optional(z.boolean()),
});

/** What one model of one agent has done on a task. */
const modelUseSchema = z.looseObject({
  agent: z.string(),
  /** Null for the default of an agent that does not name it. */
  model: maybeText,
  iterations: tally,
  cost_usd: maybeNumber,
  tokens: tally,
  /** Set where it made the task's first attempt: whether that passed. */
  first_try: z.optional(z.boolean()),
});

const taskRecordSchema = z.looseObject({
  id: z.coerce.string(),
  /** "" where another tool's state did not say. */
  title: or(z.string(), ""),
  /** Stays the same when the task is moved or reworded. */
  key: or(z.string(), ""),
  completed: or(z.boolean(), false),
  attempts: tally,
  iterations: tally,
  seconds: tally,
  cost_usd: maybeNumber,
  /** The one that had it last comes last. */
  models: z.optional(z.array(modelUseSchema)),
  verified: z.optional(z.boolean()),
  proof: z.optional(proofSchema),
  commit: z.optional(z.string()),
  /** The commit that its work began on, where that is not the parent of `commit`. */
  base: z.optional(z.string()),
  /** Set while it is back with an agent: the Verify commands that it broke, and whose each is. */
  broke: z.optional(z.array(z.object({ command: z.string(), task: z.string() }))),
  /** Checks of earlier tasks that the judge ruled this one to replace. */
  supersedes: z.optional(z.array(z.string())),
  completed_at: z.optional(z.string()),
  failure: z.optional(failureSchema),
  /** Verify commands that came with an edit to the list during a run. */
  added_verify: z.optional(z.array(z.string())),
  blocked: z.optional(z.object({ reason: z.string(), branch: maybeText })),
  /** What people have told it, each with the reason that it was blocked for. */
  answers: z.optional(z.array(z.object({ question: z.string(), answer: z.string() }))),
  /** The branch with the saved work that its next iteration starts from. */
  resume_from: z.optional(z.string()),
  /** When a person last corrected it. */
  edited_at: z.optional(z.string()),
  /** When a person last confirmed it as done, which settles its flags. */
  reviewed_at: z.optional(z.string()),
  /** Its entry in `plans`. */
  plan: z.optional(z.string()),
  /** The fleet worker that had it last. */
  machine: z.optional(z.string()),
  issue: z.optional(issueSchema),
  submission: z.optional(submissionSchema),
});

const recordsSchema = z.record(z.string(), taskRecordSchema);

const spentSchema = z.object({ cost_usd: maybeNumber, tokens: tally });

/** Unknown keys are kept, so that ralph-gold's and a later release's survive a write. */
export const stateSchema = z.looseObject({
  version: or(z.string(), `${FORMAT_VERSION}.0`),
  task_id: or(z.nullable(z.coerce.string()), null),
  task_title: maybeText,
  iteration: tally,
  start_time: maybeText,
  last_update: maybeText,
  history: or(z.array(z.looseObject({ iteration: tally })), () => []),
  /** Which list or prompt `tasks` is about. */
  source: maybeText,
  tasks: or(recordsSchema, () => ({})),
  other_sources: or(z.record(z.string(), recordsSchema), () => ({})),
  /** What the caps count, for each list or prompt: everything since it was last finished. */
  spent: or(z.record(z.string(), spentSchema), () => ({})),
  /** For the tasks that `ralph plan` wrote: what was asked for, and what the planner assumed. */
  plans: z.optional(z.record(z.string(), z.object({ goal: z.string(), assumptions: z.string() }))),
  /** Where the last task of a list has moved it to. */
  moved_list: z.optional(z.object({ from: z.string(), to: z.string() })),
  /** By branch. */
  pull_requests: z.optional(z.record(z.string(), pullRequestSchema)),
  gates_passed_once: or(z.array(z.string()), () => []),
  /** When agents were started, in epoch seconds, while a rate limit is set. */
  invocations: or(z.array(z.number()), () => []),
  /** Config, prompt and permission files that were held when the last run ended. */
  edited_settings: or(z.array(z.string()), () => []),
  last_run: z.optional(
    z.looseObject({
      loop_id: z.string(),
      started: z.string(),
      /** Tasks done since then are due for the final check. Earlier than `started` after a crash. */
      unchecked_since: z.optional(z.string()),
      /** It delivers by pull requests. */
      pr: z.optional(z.boolean()),
      /** The address of the server through which it hands out tasks. */
      fleet: z.optional(z.string()),
      /** What a person should know, and that belongs to no task. */
      notes: z.optional(z.array(z.string())),
      /** Absent while it runs, and after a crash. */
      ended: z.optional(z.string()),
      reason: z.optional(z.string()),
      message: z.optional(z.string()),
    }),
  ),
});

export type RunState = z.infer<typeof stateSchema>;
export type TaskRecord = z.infer<typeof taskRecordSchema>;
export type Spent = z.infer<typeof spentSchema>;
export type Failure = z.infer<typeof failureSchema>;

export const NOTHING_SPENT: Spent = { cost_usd: null, tokens: 0 };

export function newRecord(id: string, title: string): TaskRecord {
  return { id, title, key: "", completed: false, attempts: 0, iterations: 0, seconds: 0, cost_usd: null };
}

/** A sum in which null means "not reported": it stays null until something is. */
export function addCost(total: number | null, cost: number | null): number | null {
  return cost === null ? total : Math.round(((total ?? 0) + cost) * 1e8) / 1e8;
}
