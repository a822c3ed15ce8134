export const AGENT_NAMES = ["claude", "codex", "gemini", "opencode"] as const;

export type AgentName = (typeof AGENT_NAMES)[number];

export type StreamFormat = AgentName | "acp" | "text";

/** A tool call in terms that are the same for every agent. */
export interface ToolCall {
  id: string;
  /** The agent's own name for the tool. */
  name: string;
  input: unknown;
  /** Plain language, one line: "Editing cart.ts". */
  summary: string;
}

export interface ToolResult {
  id: string;
  failed: boolean;
  /** As the agent gave it: of any length, and with any escape codes. */
  output: string;
  exitCode?: number;
  /** A unified diff, where the agent gives one. */
  diff?: string;
  /** Commits that the call is known to have made. */
  commits?: string[];
}

export interface AgentFailure {
  /**
   * `usage_limit` and `outage` pass by waiting. `auth`, `billing` and `setup` need a person. `budget`
   * is the cap that Ralph gave the agent. `crash` is any other end that is not a finished turn.
   */
  kind: "usage_limit" | "outage" | "auth" | "billing" | "setup" | "budget" | "crash";
  message: string;
  /** The remedy, for the kinds that need a person. */
  hint?: string;
  /** When a limit lifts, where the agent says. */
  resetAtMs?: number;
}

export type AgentEvent = {
  /** The agent's own time for the line, where it prints one. */
  timeMs?: number;
  /** True for the steps of a sub-agent. */
  nested?: boolean;
} & (
  | { type: "session"; sessionId?: string; model?: string; cwd?: string }
  | { type: "text"; text: string }
  | { type: "thinking"; text: string }
  | { type: "tool_call"; call: ToolCall }
  /** `call` is absent where the call was never seen. */
  | { type: "tool_result"; result: ToolResult; call?: ToolCall; durationMs?: number }
  /** A retry, a compaction or a warning. The run goes on. */
  | { type: "notice"; text: string }
  /** The agent has finished its turn or failed. Cost and tokens are totals for its session so far. */
  | { type: "result"; costUsd: number | null; tokens: number | null; failure: AgentFailure | null }
  /** A line that is not part of the agent's structured output. */
  | { type: "raw"; line: string }
);

export interface AgentExit {
  /** Null where a signal ended it. */
  code: number | null;
  /** The end of its standard error. */
  stderr: string;
  /** Ralph ended it, so the exit code says nothing about the agent. */
  endedByRalph: boolean;
}

/** How much of a subscription's allowance is spent. */
export interface UsageWindow {
  /** In words: "5-hour usage limit". */
  name: string;
  /** From 0 to 1. */
  share: number;
  resetAtMs: number;
}

export interface AgentOutcome {
  /** The main agent's last message: no echoed prompt, thinking, tool output or sub-agent report. */
  finalText: string;
  /** Null where the agent reported none. */
  costUsd: number | null;
  tokens: number | null;
  failure: AgentFailure | null;
  /** The latest figures, where the agent reports any. */
  usageWindows?: UsageWindow[];
}

/** A message on which the agent tried to stop, before a hook or its background work gave it another turn. */
export interface EarlierEnding {
  text: string;
  /** False where the stream does not tell it from a remark between two tool calls. */
  certain: boolean;
}

/** A command that prints what an agent has spent beyond what its stream shows. */
export interface SpendingQuery {
  /** Null where the agent's command line does not show how to start it. */
  argv: string[] | null;
  /** Null for output that holds no answer. */
  read(stdout: string): Pick<AgentOutcome, "costUsd" | "tokens"> | null;
}

/** Reads one agent process's standard output. Its memory does not grow with the output. */
export interface StreamParser {
  /** Never throws. Unknown lines give no events, because agents add message types without notice. */
  push(line: string): AgentEvent[];
  /** The same for a line that the caller has already parsed as JSON. */
  pushRecord(record: unknown): AgentEvent[];
  /** Text that is still being put together from fragments. */
  flush(): AgentEvent[];
  /** The agent has given its result, has done nothing since, and has no work in the background. */
  isFinished(): boolean;
  /** The agent says that it has work in the background: a sub-agent, or a command that may never end. */
  hasBackgroundWork(): boolean;
  /** Some of that work is more than a command, so silence is not a hang. */
  awaitsSubAgent(): boolean;
  /** Its key is refused again and again, or it may not act, so there is no use in waiting for its end. */
  fatalFailure(): AgentFailure | null;
  /** Oldest first. */
  earlierEndings(): readonly EarlierEnding[];
  /** Null where the stream has shown all that was spent. */
  spendingQuery(): SpendingQuery | null;
  /** Changes nothing, so it also gives the cost and tokens of an agent that is still running. */
  outcome(exit: AgentExit): AgentOutcome;
}
