// The judge and the reviewer: agents that read a change and give a verdict.
import type { Failure } from "@ralph/core/state/schema";
import { git } from "@ralph/core/system/git";
import { commitWorkingTree } from "@ralph/core/system/git-snapshot";
import { oneLine } from "@ralph/core/system/text";
import type { Agents } from "../agent/agents.ts";
import type { TurnResult } from "../agent/driver.ts";
import { withTreeUnchanged } from "../git/read-only.ts";
import type { PromptSources } from "../prompt/build-prompt.ts";
import { opinionPrompt } from "../prompt/opinion-prompt.ts";
import { lastLine } from "../prompt/signals.ts";
import { type Change, type Check, CUT_SHORT } from "./pipeline.ts";

type Words = Record<"name" | "yes" | "no", string>;

/** With more, the command would not fit. */
const MOST_PATH_ARGUMENTS = 500;

/** Reads whatever an agent wrote, where it is switched on. The judge also decides a claim that nothing else can. */
export function opinionCheck(role: "judge" | "review", sources: PromptSources, agents: Agents): Check {
  const { llm_judge, review } = sources.config.gates;
  const { enabled, agent, max_diff_chars: maxDiffBytes } = role === "judge" ? llm_judge : review;
  const words =
    role === "judge"
      ? { name: "the judge", yes: "JUDGE_SIGNAL: true", no: "JUDGE_SIGNAL: false" }
      : { name: "the reviewer", yes: review.required_token, no: "BLOCK" };
  const agentName = enabled ? agent : undefined;
  return {
    isFree: false,
    async run(change, context, results) {
      const { byAgent, tasks } = change;
      const decidesAlone = role === "judge" && change.isUnproven;
      if (!byAgent || !(enabled || decidesAlone)) return { results: [], failure: null };
      const diff = await diffOf(change);
      const prompt = opinionPrompt(sources, { ...byAgent, ...words, role, tasks, results, diff, maxDiffBytes });

      const { emit } = context;
      const check = { kind: role, command: agentName ?? agents.pool.main.name };
      const startedAt = performance.now();
      emit({ type: "check_started", ...check });
      const reply = await withTreeUnchanged({ ...change, emit }, role, () =>
        agents.ask({ role, prompt, account: byAgent.account }, context, agentName),
      );
      if (!reply) return CUT_SHORT;
      const failure = objectionIn(reply, prompt, words);
      const [durationMs, output] = [performance.now() - startedAt, failure?.output.slice(-2000) ?? ""];
      emit({ type: "check_finished", ...check, passed: !failure, binding: true, durationMs, output });
      if (!failure || !decidesAlone) return { results: [], failure };
      return { results: [], failure: { output: failure.output, reason: `nothing was changed, and ${failure.reason}` } };
    },
  };
}

async function diffOf({ checkout: { dir }, base, paths, head }: Change): Promise<string> {
  // With no paths, git would show Ralph's files too.
  if (paths.length === 0) return "";
  const snapshot = head ?? (await commitWorkingTree(dir, { message: "For review", paths }));
  const only = paths.length > MOST_PATH_ARGUMENTS ? [] : paths;
  return git(dir, ["diff", "--no-color", "--no-ext-diff", "--stat", "--patch", base, snapshot, "--", ...only]);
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
