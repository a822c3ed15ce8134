import type { AgentFailure } from "../src/events.ts";

// What each recorded run must come to. It follows from the script that the model played and from
// how the run was ended, and was not taken from the parser.

const COMPLETE = "<promise>COMPLETE</promise>";

/** Runs that finished their turn, by the script's last words. */
const FINISHED: [finalText: string, runs: string][] = [
  [
    `Fixed add(), added a test and committed.\n\n${COMPLETE}`,
    "claude/session claude/session-partial claude/no-permissions codex/session codex/session-direct-tools codex/no-permissions codex/workspace-write gemini/session gemini/no-permissions",
  ],
  [`Done.\n\n${COMPLETE}`, "opencode/session"],
  [
    "Done.",
    `claude/background-shell-ceiling claude/child-env claude/compact claude/daemon-left claude/large-result
    claude/long-tool claude/parallel claude/subagent claude/subagent-background claude/todo claude/todowrite
    codex/child-env codex/daemon-left codex/large-result codex/parallel codex/parallel-overlap codex/subagent
    codex/todo codex/unfinished-command gemini/child-env gemini/daemon-left gemini/large-result gemini/parallel
    gemini/subagent gemini/todo`,
  ],
  [
    "Hello.",
    `claude/limit-warning claude/nested claude/slash-prompt claude/stdin-200k claude/stdin-open
    codex/stdin-200k codex/unknown-model gemini/stdin-200k gemini/stdin-open`,
  ],
  ["Waiting for the sub-agent.", "claude/background-disabled"],
  ["The server has stopped.", "claude/background-shell"],
  ["Recovered.", "claude/retry-then-ok claude/stream-drop codex/retry-then-ok codex/stream-drop gemini/retry-then-ok"],
  ["The bug is the minus sign.", "claude/thinking claude/thinking-partial codex/thinking gemini/thinking"],
  ["I could not do it.", "claude/tool-failure codex/tool-failure gemini/tool-failure"],
  ["完了 ✅", "claude/unicode codex/unicode gemini/unicode"],
  ["mock-model: no turns left", "claude/api-silent gemini/api-silent"],
];

const SIGNALLED = ["claude", "codex", "gemini"]
  .flatMap((agent) => ["sigint", "sigterm", "sigkill"].map((signal) => `${agent}/${signal} ${agent}/${signal}-group`))
  .join(" ");

/** The rest, by their failure. A run that had to be killed counts as ended by Ralph; a signalled one does not. */
const UNFINISHED: [AgentFailure["kind"] | null, runs: string][] = [
  [
    "usage_limit",
    `claude/http-429 claude/usage-limit claude/usage-limit-api-key claude/usage-limit-tokyo
    claude/usage-limit-weekly codex/http-429 codex/usage-limit codex/usage-limit-tokyo codex/usage-limit-weekly
    gemini/billing gemini/http-429 gemini/usage-limit gemini/usage-limit-weekly`,
  ],
  [
    "outage",
    `claude/api-down claude/http-500 claude/no-retries claude/overloaded claude/overloaded-sonnet
    claude/overloaded-subscription codex/api-down codex/http-500 codex/overloaded gemini/api-down gemini/http-500
    gemini/overloaded gemini/stream-drop`,
  ],
  [
    "auth",
    `claude/http-401 claude/http-401-subscription claude/no-key codex/http-401 codex/no-key gemini/http-401
    gemini/no-key opencode/http-401`,
  ],
  ["billing", "claude/billing codex/billing"],
  [
    "setup",
    `claude/empty-prompt claude/no-verbose claude/root-refusal codex/empty-prompt codex/full-auto codex/not-git
    gemini/empty-prompt gemini/untrusted`,
  ],
  ["budget", "claude/max-budget"],
  [
    "crash",
    `claude/max-turns claude/prompt-too-long claude/refusal codex/prompt-too-long gemini/max-turns
    gemini/prompt-too-long gemini/loop-detected ${SIGNALLED}`,
  ],
  [
    null,
    `claude/stdin-unclosed codex/api-silent codex/stdin-open codex/stdin-unclosed gemini/stdin-unclosed
    opencode/usage-limit`,
  ],
];

export const EXPECTED = new Map<string, { finalText?: string; kind: AgentFailure["kind"] | null }>([
  ...FINISHED.flatMap(([finalText, runs]) => runs.split(/\s+/).map((run) => [run, { finalText, kind: null }] as const)),
  ...UNFINISHED.flatMap(([kind, runs]) => runs.split(/\s+/).map((run) => [run, { kind }] as const)),
]);

/** For the lines that carry no time. */
export const RECORDED_AT = Date.parse("2026-12-25T09:45:00Z");

/** With the machine's clock on UTC, unless the run's name says Tokyo. */
export const RESETS: Record<string, string> = {
  "claude/usage-limit": "2026-12-25T11:40:54Z",
  "claude/usage-limit-tokyo": "2026-12-25T11:46:49Z",
  "claude/usage-limit-weekly": "2026-12-28T21:00:55Z",
  "codex/usage-limit": "2026-12-25T11:41:00Z",
  "codex/usage-limit-tokyo": "2026-12-25T11:46:00Z",
  "codex/usage-limit-weekly": "2026-12-28T21:01:00Z",
  "gemini/http-429": "2026-12-25T09:44:51.740Z",
  "gemini/usage-limit": "2026-12-25T11:43:22.917Z",
  "gemini/usage-limit-weekly": "2026-12-28T21:03:24.090Z",
};
