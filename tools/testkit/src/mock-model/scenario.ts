/** A step that is translated into each CLI's own tool, or a call of a tool by its own name. */
export type ToolUse =
  | { shell: string; description?: string }
  | { read: string }
  | { write: string; content: string }
  /** `old` and `new` are whole lines. */
  | { edit: string; old: string; new: string }
  | NativeCall;

export interface NativeCall {
  name: string;
  input?: unknown;
  namespace?: string;
}

export type ErrorPreset = "auth" | "billing" | "rate_limit" | "usage_limit" | "overloaded" | "server" | "too_long";

/** `input` excludes cached tokens, and `output` includes `reasoning`. */
export const DEFAULT_USAGE = { input: 100, cacheRead: 1000, cacheWrite: 200, output: 50, reasoning: 0 };

export type Usage = typeof DEFAULT_USAGE;

/** The answer to one model request. A turn with no tools ends the CLI's run. */
export interface Turn {
  text?: string;
  thinking?: string;
  tools?: ToolUse[];
  usage?: Partial<Usage>;
  error?: ErrorPreset;
  /** Seconds until a limit lifts. */
  resetIn?: number;
  /** Any other HTTP answer. */
  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
  times?: number | "forever";
  delayMs?: number;
  /** Never answers. */
  hang?: boolean;
  /** Cuts the stream after this many events. */
  dropAfter?: number;
}

/** A request that offered tools. Those for titles and routing are answered aside, and take no turn. */
export interface ModelRequest {
  model: string;
  /** Every user message so far. */
  prompt: string;
  body: unknown;
}

/**
 * Each request takes the next turn, a retry too, across CLI runs, so one list scripts many iterations.
 * A thread's turns go to requests whose prompt holds its marker: put that in a sub-agent's prompt.
 */
export type Scenario = Turn[] | { turns: Turn[]; threads: Record<string, Turn[]> } | ((request: ModelRequest) => Turn);

function dealer(turns: Turn[]): () => Turn {
  let index = 0;
  let served = 0;
  return () => {
    const turn = turns[index];
    if (!turn) return { text: "The mock model has no turns left." };
    if (turn.times !== "forever" && ++served >= (turn.times ?? 1)) [index, served] = [index + 1, 0];
    return turn;
  };
}

export function playScenario(scenario: Scenario): (request: ModelRequest) => Turn {
  if (typeof scenario === "function") return scenario;
  if (Array.isArray(scenario)) return dealer(scenario);
  const main = dealer(scenario.turns);
  const threads = Object.entries(scenario.threads).map(([marker, turns]) => ({ marker, next: dealer(turns) }));
  return ({ prompt }) => (threads.find(({ marker }) => prompt.includes(marker))?.next ?? main)();
}
