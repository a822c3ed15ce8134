// Errors of the account or its policy. Providers send them as a 400, a 403 or a 429, so only the words tell.
import type { Agent } from "../agents/agent.ts";
import type { AgentFailure } from "../events.ts";

type Remedy = Pick<AgentFailure, "kind" | "hint">;

const DAY_MS = 86_400_000;
/** Such a message may go on to advertise credits, or a higher cap. */
const PLAN_LIMIT = /hit your (?:session|weekly|5-hour|Opus|Sonnet|usage) limit/i;
const SPEND_CAP =
  /spend(?:ing)?.(?:cap|limit)(?! unavailable)|specified (?:\w+ )?API usage limits|(?:monthly|individual|group's) usage limit|shared budget|usage allocation|billing.hard.limit|budget (?:has been )?exceeded/i;

const REFUSALS: [RegExp, (agent: Agent) => Remedy][] = [
  [
    /(?:credits|extra usage) (?:are |is )?required for (?:long|1M).context|long_context_credits_required/i,
    () => ({ kind: "billing", hint: "Switch usage credits on, or choose a --model with the standard context window." }),
  ],
  [
    /billing_error|credit balance|insufficient.(?:quota|balance|credits|funds)|^Quota exceeded\.|out of (?:usage )?credits|org is out of usage|credits?.(?:are |is )?(?:depleted|exhausted|required)|requires (?:more|usage) credits|billing.(?:is )?(?:not.(?:active|enabled)|disabled)|enable billing|no payment method/i,
    ({ title }) => ({
      kind: "billing",
      hint: `Add credit to the account that ${title} uses, or choose another --agent.`,
    }),
  ],
  [
    /\blimit: 0\b|To use Codex with your ChatGPT plan|usage_not_included|(?:seat|plan) (?:type )?does(?:n.t| not) include|not (?:available|included) (?:with|in|on) (?:your|the) .{0,30}plan|Request too large for .{0,200}per min/i,
    () => ({ kind: "billing", hint: "The account's plan does not allow this. Upgrade it, or choose another --model." }),
  ],
  [
    /\baccept\b.{0,80}\bterms\b|\bterms\b.{0,120}\b(?:accept|review)/i,
    ({ argv }) => ({
      kind: "auth",
      hint: `Accept the new terms on the provider's site, or in an interactive \`${argv[0]}\`.`,
    }),
  ],
  [
    /\b(?:organi[sz]ation|account|workspace|project|consumer \S+|access) (?:has been|has|is|was) (?:\w+ly )?(?:disabled|deactivated|suspended|banned|terminated|archived|on hold)|disabled organi[sz]ation|org_disabled|account_(?:on_hold|deactivated)|deactivated_workspace|oauth_org_not_allowed|\byour organi[sz]ation(?:'s policy)? (?:requires|must|does(?:n.t| not) (?:allow|have access))|(?:location|country|region|territory)\b.{0,20}not supported/i,
    ({ title }) => ({
      kind: "auth",
      hint: `Ask the account's administrator or the provider, or give ${title} another account's key or login.`,
    }),
  ],
  [
    /YOLO mode is disabled|requirements do not allow|is not in the allowed set|disallowed by requirements/i,
    bypassRemedy,
  ],
];

export function bypassRemedy({ title }: Agent): Remedy {
  return {
    kind: "setup",
    hint: `A setting or policy keeps ${title} from working without permission prompts. Have it lifted, choose another --agent, or write a runner with the permissions that you do have.`,
  };
}

function spendCapRemedy({ title }: Agent, resetAtMs: number | undefined): Remedy {
  const date = resetAtMs && new Date(resetAtMs).toISOString().slice(0, 16).replace("T", " at ");
  const otherwise = date ? `run again when it lifts on ${date} UTC` : "choose another --agent";
  return { kind: "billing", hint: `Raise the spend cap of the account that ${title} uses, or ${otherwise}.` };
}

/** When a limit lifts. `ofPlan`: it is a subscription's own, as against a cap on what is paid on top. */
export interface Reset {
  atMs: number;
  ofPlan?: boolean;
}

/** Undefined for any other error. A `usage_limit` is one that is worth waiting for. */
export function accountRemedy(agent: Agent, text: string, reset?: Reset, nowMs = 0): Remedy | undefined {
  if (PLAN_LIMIT.test(text)) return undefined;
  const isCap = SPEND_CAP.test(text);
  // Credits are spent only beyond a plan's limit, so work goes on without them once that lifts.
  const lifts = reset && (reset.ofPlan || reset.atMs - nowMs <= DAY_MS);
  if (lifts && (isCap || /out of (?:usage|credits)/i.test(text))) return { kind: "usage_limit" };
  return isCap ? spendCapRemedy(agent, reset?.atMs) : REFUSALS.find(([wording]) => wording.test(text))?.[1](agent);
}
