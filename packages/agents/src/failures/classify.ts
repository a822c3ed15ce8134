import { oneLine, plainText } from "@ralph/core/system/text";
import type { Agent } from "../agents/agent.ts";
import type { AgentExit, AgentFailure } from "../events.ts";
import { accountRemedy, type Reset } from "./account.ts";
import { parseResetTime } from "./reset-time.ts";

type Kind = AgentFailure["kind"];

/** An error from an agent's structured output, never from the model's words. */
export interface ApiError {
  message: string;
  status?: number | undefined;
  /** The agent's or the provider's own name for the error. */
  code?: string;
  /** What it is where nothing else tells. Default: crash. */
  otherwise?: Kind;
  /** Where the agent says when a limit lifts, apart from the message. */
  reset?: Reset | undefined;
  /** The model has not answered once in this session. */
  atStart?: boolean;
}

const MESSAGE_LENGTH = 500;
const MODEL_HINT = "Check the model's name in --model or .ralph/ralph.toml, and that your account may use it.";

/** Wordings that outrank the HTTP status. */
const SURE_WORDINGS: [RegExp, Kind][] = [
  [/prompt.is.too.long|prompt_too_long|context.(?:window|limit|length)|input token count|ContextOverflow/i, "crash"],
  [/api key not valid|api key expired|API_KEY_INVALID/i, "auth"],
  // Parallel workers share one login, and only one of them can renew it at a time.
  [/oauth_refresh_lock_timeout|another Claude Code process is refreshing/i, "outage"],
];

/** A refusal of what the prompt says, which another task need not meet. */
const ABOUT_THE_PROMPT =
  /usage polic|content.(?:filter|polic|management)|invalid.prompt|flagged|safety|safeguard|image|too (?:large|long)/i;

const WORDINGS: [RegExp, Kind][] = [
  [
    /authentication_failed|credential_error|ProviderAuthError|not logged in|\/login|(?:log|sign) ?in again|unauthori[sz]ed|invalid authentication|authentication (?:is )?(?:required|failed)|(?:invalid|incorrect|missing) (?:x-)?api.key|api key is missing|missing environment variable|token (?:has )?(?:expired|been revoked)/i,
    "auth",
  ],
  [
    /usage.?limit|rate.?limit|hit your .{0,40}limit|limit reached|out of extra usage|exhausted your|quota|too many requests|RESOURCE_EXHAUSTED/i,
    "usage_limit",
  ],
  [
    /model_not_found|ModelNotFound|Requested entity was not found|issue with the selected model|\bmodels?\b.{0,100}(?:not found|not exist|not supported)/i,
    "setup",
  ],
  [
    /server_error|overloaded|at capacity|high demand|internal (?:server )?error|unavailable|connection.(?:refused|failed|error|reset|closed|lost)|went to sleep|response stalled|database is locked|(?:unable to|cannot) connect|fetch failed|stream disconnected|error sending request|timed out|API Error: terminated|socket hang up|premature close|\bE(?:CONN[A-Z]+|TIMEDOUT|NOTFOUND|AI_AGAIN)\b/i,
    "outage",
  ],
];

const kindByWording = (wordings: [RegExp, Kind][], text: string): Kind | undefined =>
  wordings.find(([wording]) => wording.test(text))?.[1];

function kindByStatus(status: number): Kind | undefined {
  if (status === 401 || status === 403) return "auth";
  if (status === 402) return "billing";
  if (status === 404) return "setup";
  if (status === 429) return "usage_limit";
  return status === 408 || status >= 500 ? "outage" : undefined;
}

function statusIn(message: string): number | undefined {
  const status = /(?:status:?|API Error:|"code":) ?([45]\d\d)\b/.exec(message)?.[1];
  return status ? Number(status) : undefined;
}

export function classifyApiError(agent: Agent, error: ApiError, nowMs: number): AgentFailure {
  const whole = oneLine(error.message, 4 * MESSAGE_LENGTH);
  const text = `${whole} ${oneLine(error.code ?? "", MESSAGE_LENGTH)}`;
  const message = oneLine(whole, MESSAGE_LENGTH) || `${agent.title} failed without saying why.`;
  const status = error.status ?? statusIn(whole) ?? 0;
  const statedMs = parseResetTime(whole, nowMs);
  const reset = error.reset ?? (statedMs === undefined ? undefined : { atMs: statedMs });
  const remedy = status < 500 ? accountRemedy(agent, text, reset, nowMs) : undefined;
  const kind =
    remedy?.kind ?? kindByWording(SURE_WORDINGS, text) ?? kindByStatus(status) ?? kindByWording(WORDINGS, text);
  if (kind === "usage_limit") return reset ? { kind, message, resetAtMs: reset.atMs } : { kind, message };
  if (remedy) return { ...remedy, message };
  if ((kind ?? error.otherwise) === "auth") return { kind: "auth", message, hint: agent.loginHint };
  if (kind === "billing") return { kind, message, hint: `Add credit to the account that ${agent.title} uses.` };
  // A first request holds little but the prompt, so the next task's would be refused in the same way.
  const isBadRequest = status === 400 || /invalid_request|FAILED_PRECONDITION/.test(text);
  if (!kind && error.atStart && isBadRequest && !ABOUT_THE_PROMPT.test(text)) {
    const hint = `The provider refused the first request. Try \`${agent.argv[0]}\` by hand, and check its account and model.`;
    return { kind: "setup", message, hint };
  }
  const rest = kind ?? error.otherwise ?? "crash";
  return rest === "setup" ? { kind: rest, message, hint: MODEL_HINT } : { kind: rest, message };
}

const START_UP_REFUSALS: [RegExp, (agent: Agent) => Omit<AgentFailure, "message">][] = [
  [
    /cannot be used with root/,
    () => ({
      kind: "setup",
      hint: "Run Ralph as an ordinary user. In a container or VM that you can throw away, set IS_SANDBOX=1 instead.",
    }),
  ],
  [
    /_API_KEY environment variable|set an Auth method|not logged in|Error authenticating/i,
    (agent) => ({ kind: "auth", hint: agent.loginHint }),
  ],
  [
    /not (?:running in|inside) a trusted directory/i,
    () => ({
      kind: "setup",
      hint: "Trust this folder in the agent, or add the flag that it names to the runner's argv.",
    }),
  ],
  [/ModelNotFound|model not found/i, () => ({ kind: "setup", hint: MODEL_HINT })],
  [
    /cannot be launched inside another Claude Code/,
    () => ({ kind: "setup", hint: "Start Ralph from an ordinary terminal, or unset CLAUDECODE." }),
  ],
  [
    /(?:unknown|unexpected|unrecognized) (?:option|argument)|invalid values?\b|argument .{0,80}(?:is invalid|missing|multiple times)|value is required for|requires --verbose|^opencode run \[message/i,
    (agent) => ({
      kind: "setup",
      hint: `Compare the command that \`ralph run --dry-run\` shows with \`${agent.helpCommand}\`. Fix your own arguments, or update the agent${agent.npmPackage ? `: npm install -g ${agent.npmPackage}@latest` : "."}`,
    }),
  ],
  [
    /Input must be provided|No (?:prompt|input) provided|must provide a message/,
    () => ({ kind: "setup", hint: "The agent got no prompt. A runner must pass its stdin on to the agent." }),
  ],
  [/database is locked/i, () => ({ kind: "outage" })],
  [
    /Error loading config|Invalid configuration|Config(?:uration)? (?:file .{0,200})?is (?:invalid|not valid)/i,
    (agent) => ({ kind: "setup", hint: `Fix ${agent.title}'s own settings file.` }),
  ],
];

const stderrLines = (stderr: string): string[] =>
  plainText(stderr.slice(-64 * 1024))
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** Only for an agent that printed no structured line: later on, stderr may hold a tool's or the model's words. */
export function classifyStartUp(agent: Agent, stderr: string): AgentFailure | null {
  const lines = stderrLines(stderr);
  const failure = (remedy: Omit<AgentFailure, "message">, line: string): AgentFailure => ({
    ...remedy,
    message: `${agent.title} did not start: ${oneLine(line, MESSAGE_LENGTH)}`,
  });
  for (const line of lines) {
    const remedy = accountRemedy(agent, line);
    if (remedy) return failure(remedy, line);
  }
  for (const [wording, remedy] of START_UP_REFUSALS) {
    const line = lines.find((candidate) => wording.test(candidate));
    if (line) return failure(remedy(agent), line);
  }
  return null;
}

/** An exit that nothing explains. */
export function crashOf({ code, stderr }: AgentExit): AgentFailure {
  const ending = code === null ? "The agent was ended by a signal" : `The agent exited with code ${code}`;
  const lastWords = stderrLines(stderr)
    .filter((line) => !/^at .*:\d+\)?(?: \{)?$/.test(line))
    .slice(-5)
    .map((line) => oneLine(line, 300));
  return { kind: "crash", message: lastWords.length > 0 ? `${ending}: ${lastWords.join("\n")}` : `${ending}.` };
}
