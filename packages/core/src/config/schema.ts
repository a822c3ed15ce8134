import { normalize } from "node:path";
import * as z from "zod/mini";
import { SEVERITIES } from "../scanner/finding.ts";
import { PROOF_LEVELS } from "../state/proof.ts";
import { DIALECT_NAMES } from "../task-list/task.ts";

const text = z.string().check(z.minLength(1));
const whole = z.int().check(z.gte(0));
const positive = z.int().check(z.gte(1));
const seconds = z.number().check(z.gte(0));
const texts = z._default(z.array(text), []);
const or = z._default;
const on = or(z.boolean(), true);

function section<Shape extends z.core.$ZodLooseShape>(shape: Shape): z.ZodMiniPrefault<z.ZodMiniObject<Shape>> {
  return z.prefault(z.object(shape), {} as never);
}

const secondOpinion = {
  enabled: or(z.boolean(), false),
  /** Default: the loop's own agent. */
  agent: z.optional(text),
  prompt: z.optional(text),
  max_diff_chars: or(positive, 30_000),
};

export const runnerSchema = z.object({
  argv: z.array(z.string()).check(z.minLength(1)),
  /** Default: the built-in agent's where the runner has its name, else "text". */
  format: z.optional(z.enum(["text", "acp", "claude", "codex", "gemini", "opencode"])),
});

const glob = text.check(z.refine((path) => !/^!?(?:\/*$|\.\.\/)/.test(path), "a glob from the project's root"));

const model = text.check(z.refine((name) => /^[^\s-]\S*$/.test(name), "a model's name, such as sonnet"));

const variable = text.check(
  z.refine((name) => /^\w+\*?$/.test(name), "a variable's name, such as DATABASE_URL or APP_*"),
);
const host = text.check(
  z.refine(
    (name) => /^(?:(?:\*\.)?[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?$/i.test(name),
    "a host, such as example.com, *.example.com or localhost:5432",
  ),
);

export const checkSchema = z.object({
  command: text,
  /** Never absolute: in a worktree, that would check the main checkout's files. */
  cwd: z.optional(
    text.check(
      z.refine(
        (path) => !/^(?:\/|\.\.(?:\/|$))|\0/.test(normalize(path)),
        "a folder inside the project, from its root",
      ),
    ),
  ),
  paths: z.optional(z.array(glob)),
});

/** The keys of ralph.toml that have an effect. For a limit in seconds, 0 means none. */
export const configSchema = z.object({
  core: section({ project_name: z.optional(text) }),
  loop: section({
    agent: z.optional(text),
    model: z.optional(text),
    model_ladder: or(z.array(model), []),
    /** Replaces the executable of the loop's built-in agent. */
    agent_command: z.optional(text),
    agent_args: or(z.array(z.string()), []),
    fallback_agents: texts,
    max_iterations: or(positive, 50),
    max_runtime_seconds: or(seconds, 28_800),
    max_cost_usd: z.optional(z.number().check(z.gt(0))),
    max_tokens: z.optional(positive),
    max_attempts_per_task: or(positive, 3),
    max_iterations_per_task: or(positive, 10),
    no_progress_limit: or(positive, 5),
    runner_timeout_seconds: or(seconds, 3600),
    /** Default: 900, or none for an agent that prints plain text. */
    idle_timeout_seconds: z.optional(seconds),
    /** How long an agent may stay after its result. */
    exit_grace_seconds: or(seconds, 10),
    /** The first wait after a failure that names no reset time. It doubles each time. */
    backoff_seconds: or(seconds, 30),
    rate_limit_per_hour: or(whole, 0),
    pause_at_usage_percent: z.optional(z.number().check(z.gte(1), z.lte(100))),
    sleep_seconds_between_iters: or(seconds, 0),
    skip_blocked_tasks: or(z.boolean(), true),
    completion_promise: or(text, "LOOP_COMPLETE"),
    prompt: z.optional(text),
    prompt_file: or(text, "PROMPT.md"),
  }),
  gates: section({
    commands: texts,
    check: or(z.array(checkSchema), []),
    fail_fast: or(z.boolean(), true),
    timeout_seconds: or(seconds, 1800),
    idle_timeout_seconds: or(seconds, 900),
    llm_judge: section(secondOpinion),
    review: section({ ...secondOpinion, required_token: or(text, "SHIP") }),
  }),
  proof: section({
    require: or(z.enum(PROOF_LEVELS), "unverified"),
    tests: texts,
    code: texts,
    reports: texts,
    old_checks: on,
    new_checks: on,
    counts: on,
    patterns: on,
    blank_changes: on,
    hidden_files: on,
    dependencies: on,
    red_gates: on,
    flaky: on,
    same_tree: on,
    strict_shell: on,
    clean_checkout: on,
  }),
  sandbox: section({
    /** Default: on for tasks from a tracker, else off. */
    enabled: z.optional(z.boolean()),
    write: texts,
    hide: texts,
    env: or(z.array(variable), []),
    agent_env: or(z.array(variable), []),
    network: or(z.union([z.enum(["on", "off"]), z.boolean(), z.array(host)], '"on", "off" or a list of hosts'), "on"),
    wrap: z.optional(z.union([text, z.array(text).check(z.minLength(1))], "a command, as text or as a list of words")),
  }),
  files: section({
    /** Default: the first list found at the usual places. */
    prd: z.optional(text),
    prd_dialect: z.optional(z.enum(DIALECT_NAMES)),
    progress: or(text, ".ralph/progress.md"),
    agents: or(text, ".ralph/AGENTS.md"),
    feedback: or(text, ".ralph/FEEDBACK.md"),
    prompt: or(text, ".ralph/PROMPT_build.md"),
    plan: or(text, ".ralph/PROMPT_plan.md"),
    judge: or(text, ".ralph/PROMPT_judge.md"),
    review: or(text, ".ralph/PROMPT_review.md"),
    specs_dir: or(text, ".ralph/specs"),
  }),
  prompt: section({
    max_specs_files: or(whole, 20),
    max_specs_chars: or(whole, 12_000),
    max_single_spec_chars: or(whole, 6000),
    context_progress_max_lines: or(whole, 100),
    context_progress_max_chars: or(whole, 5000),
    max_agents_chars: or(whole, 6000),
    max_introduction_chars: or(whole, 4000),
    max_feedback_chars: or(whole, 3000),
    max_failure_chars: or(whole, 5000),
    max_task_chars: or(positive, 6000),
  }),
  memories: section({
    enabled: or(z.boolean(), true),
    /** In tokens of about four bytes. 0 means no limit. */
    budget: or(whole, 1000),
  }),
  git: section({
    auto_commit: or(z.boolean(), true),
    commit_message_template: or(text, "{title}"),
    amend_if_needed: or(z.boolean(), true),
    branch_strategy: or(z.enum(["none", "per_prd"]), "none"),
    base_branch: or(z.string(), ""),
    branch_prefix: or(z.string(), "ralph/"),
  }),
  parallel: section({
    enabled: or(z.boolean(), false),
    max_workers: or(positive, 3),
    max_gates: or(whole, 0),
    worktree_root: or(text, ".ralph/worktrees"),
    merge_policy: or(z.enum(["auto_merge", "manual"]), "auto_merge"),
    /** False makes a second run in a busy checkout an error, instead of giving it a worktree. */
    second_run: or(z.boolean(), true),
    setup_command: z.optional(z.string()),
    copy_files: texts,
    max_mend_attempts: or(whole, 2),
  }),
  fleet: section({
    max_slots: or(whole, 0),
    lost_after_seconds: or(z.number().check(z.gte(3)), 30),
  }),
  forge: section({
    /** These three default to what the URL of `origin` suggests. */
    kind: z.optional(z.enum(["github", "gitea"])),
    api_url: z.optional(z.url({ protocol: /^https?$/ })),
    repo: z.optional(text.check(z.refine((name) => /^[\w.-]+\/[\w.-]+$/.test(name), 'in the form "owner/name"'))),
    poll_seconds: or(z.number().check(z.gt(0)), 60),
    pull_request: or(z.enum(["per_task", "per_run"]), "per_task"),
    merge: or(z.enum(["never", "merge", "squash", "rebase"]), "never"),
    ci_start_seconds: or(seconds, 120),
  }),

  tracker: section({ command: z.optional(text), secrets: texts }),

  hooks: section({
    before_run: z.optional(z.string()),
    before_task: z.optional(z.string()),
    after_task: z.optional(z.string()),
    after_run: z.optional(z.string()),
    timeout_seconds: or(seconds, 600),
  }),
  notify: section({
    command: z.optional(text),
    webhook: z.optional(z.url({ protocol: /^https?$/ })),
    on: or(z.array(z.enum(["end", "blocked", "waiting"])), ["end", "blocked", "waiting"]),
  }),
  state: section({
    auto_cleanup_stale: or(z.boolean(), false),
    protect_current_task: or(z.boolean(), true),
    protect_recent_hours: or(seconds, 1),
  }),
  authorization: section({
    enforcement_mode: or(z.enum(["warn", "block"]), "warn"),
    permissions_file: or(text, ".ralph/permissions.json"),
  }),
  scan: section({
    skip: or(z.boolean(), false),
    ignore: texts,
    patterns: or(
      z.array(
        z.object({
          pattern: text,
          severity: or(z.enum(SEVERITIES), "medium"),
          description: z.optional(text),
          remedy: z.optional(text),
        }),
      ),
      [],
    ),
  }),
  output: section({ verbosity: or(z.enum(["quiet", "normal", "verbose"]), "normal") }),
  runners: or(z.record(z.string(), runnerSchema), {}),
});

export type Config = z.infer<typeof configSchema>;
