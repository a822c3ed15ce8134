// The judge and the reviewer: agents that read a change and give a verdict.
import type { Failure } from "@ralph/core/state/schema";
import { oneLine } from "@ralph/core/system/text";
import type { Agents } from "../agent/agents.ts";
import type { TurnResult } from "../agent/driver.ts";
import { withTreeUnchanged } from "../git/read-only.ts";
import type { PromptSources } from "../prompt/build-prompt.ts";
import { opinionPrompt } from "../prompt/opinion-prompt.ts";
import { lastLine } from "../prompt/signals.ts";
import { type Check, CUT_SHORT } from "./pipeline.ts";
import { reviewDiff } from "./review-diff.ts";

type Words = Record<"name" | "yes" | "no", string>;

/** Reads whatever an agent wrote, where it is switched on. The judge also decides what the other checks leave in doubt. */
export function opinionCheck(role: "judge" | "review", sources: PromptSources, agents: Agents): Check {
  const { llm_judge, review } = sources.config.gates;
  const { enabled, agent, max_diff_chars: maxDiffBytes } = role === "judge" ? llm_judge : review;
  const words =
    role === "judge"
      ? { name: "the judge", yes: "JUDGE_SIGNAL: true", no: "JUDGE_SIGNAL: false" }
      : { name: "the reviewer", yes: review.required_token, no: "BLOCK" };
  const agentName = enabled ? agent : undefined;
  return {
    async run(change, context, { results, testSide, ...evidence }) {
      const { byAgent, tasks } = change;
      const doubts = role === "judge" ? evidence.doubts : [];
      if (!byAgent || !(enabled || doubts.length > 0)) return {};
      const diff = await reviewDiff(change, testSide);
      const prompt = opinionPrompt(sources, { ...byAgent, ...words, role, tasks, results, doubts, diff, maxDiffBytes });

      const { emit } = context;
      const check = { kind: role, command: agentName ?? agents.pool.main.name };
      const startedAt = performance.now();
      emit({ type: "check_started", ...check });
      const reply = await withTreeUnchanged({ ...change, emit }, { name: role, who: `The ${role} agent` }, () =>
        agents.ask({ role, prompt, account: byAgent.account }, context, agentName),
      );
      if (!reply) return CUT_SHORT;
      const failure = objectionIn(reply, prompt, words);
      const [durationMs, output] = [performance.now() - startedAt, failure?.output.slice(-2000) ?? ""];
      emit({ type: "check_finished", ...check, passed: !failure, binding: true, durationMs, output });
      if (!failure || !doubts[0]) return { failure };
      const outputs = [failure, ...doubts].flatMap((each) => each.output || []);
      return { failure: { reason: `${doubts[0].summary}, and ${failure.reason}`, output: outputs.join("\n\n") } };
    },
  };
}

/** Only a verdict on the last line passes: silence and an echoed prompt do not. */
function objectionIn(reply: TurnResult, prompt: string, { name, yes, no }: Words): Failure | null {
  const { finalText, timedOut, failure } = reply;
  const normal = (line: string): string => line.replace(/\s+/g, "").toLowerCase();
  const verdict = normal(lastLine(finalText));
  const trouble = timedOut ?? failure?.message;
  if (!trouble && verdict === normal(yes)) return null;
  const said = verdict === normal(no) ? finalText.trimEnd().split("\n").slice(0, -1).join("\n").trim() : finalText;
  const output = said.includes(prompt.trim().slice(-200)) ? "" : said;
  if (trouble) return { reason: `${name} failed: ${oneLine(trouble)}`, output, check: name };
  if (verdict !== normal(no)) return { reason: `${name} gave no verdict`, output, check: name };
  return { reason: `${name} objected${output && `: ${oneLine(output, 160)}`}`, output };
}
