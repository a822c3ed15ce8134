import type { Baseline } from "@ralph/core/state/journal";
import type { Failure } from "@ralph/core/state/schema";
import { git } from "@ralph/core/system/git";
import { commitWorkingTree } from "@ralph/core/system/git-snapshot";
import { oneLine } from "@ralph/core/system/text";
import type { Task } from "@ralph/core/task-list/task";
import { consult } from "../agent/consult.ts";
import type { Tab } from "../agent/spending.ts";
import type { Bench, CheckResult } from "../exec/shell-command.ts";
import { withTreeUnchanged } from "../git/read-only.ts";
import { opinionPrompt } from "../prompt/opinion-prompt.ts";
import { lastLine } from "../prompt/signals.ts";

export interface Case {
  task: Task;
  /** The task in words, as it was first handed out. */
  asked: string | null;
  baseline: Baseline;
  changes: string[];
  results: CheckResult[];
  /** What the building agent said at its end. */
  report: string;
  tab: Tab;
}

/** Asks the judge or the reviewer. Only a verdict on the last line passes: silence and an echoed prompt do not. */
export async function askOpinion(
  bench: Bench,
  role: "judge" | "review",
  matter: Case,
): Promise<Failure | "passed" | "cut_short"> {
  const { site, env, recorder } = bench;
  const { run, checkout, emit } = site;
  const options = role === "judge" ? run.config.gates.llm_judge : run.config.gates.review;
  const [yes, no] =
    role === "judge"
      ? ["JUDGE_SIGNAL: true", "JUDGE_SIGNAL: false"]
      : [run.config.gates.review.required_token, "BLOCK"];
  const agentName = options.enabled ? options.agent : undefined;
  const command = agentName ?? run.agents.main.name;

  const snapshot = await commitWorkingTree(checkout.dir, { message: "For review", paths: matter.changes });
  const diffArgs = [
    "diff",
    "--no-color",
    "--no-ext-diff",
    "--stat",
    "--patch",
    matter.baseline.content,
    snapshot,
    "--",
  ];
  // With no paths git would show Ralph's files too; with too many, the command would not fit.
  const diff =
    matter.changes.length === 0
      ? ""
      : await git(checkout.dir, matter.changes.length > 500 ? diffArgs : [...diffArgs, ...matter.changes]);
  const prompt = opinionPrompt(run, { ...matter, role, diff, maxDiffBytes: options.max_diff_chars, yes, no });

  const startedAt = performance.now();
  emit({ type: "check_started", kind: role, command });
  const result = await withTreeUnchanged(site, role, () =>
    consult(site, { role, prompt, env, recorder, tab: matter.tab }, agentName),
  );
  if (!result) return "cut_short";

  const normal = (line: string): string => line.replace(/\s+/g, "").toLowerCase();
  const verdict = normal(lastLine(result.finalText));
  const trouble = result.timedOut ?? result.failure?.message;
  const passed = !trouble && verdict === normal(yes);
  const name = role === "judge" ? "the judge" : "the reviewer";
  const said =
    verdict === normal(no) ? result.finalText.trimEnd().split("\n").slice(0, -1).join("\n").trim() : result.finalText;
  const output = passed || said.includes(prompt.trim().slice(-200)) ? "" : said;
  emit({
    type: "check_finished",
    kind: role,
    command,
    passed,
    binding: true,
    durationMs: performance.now() - startedAt,
    output: output.slice(-2000),
  });
  if (passed) return "passed";
  if (trouble) return { reason: `${name} failed: ${oneLine(trouble)}`, output, check: name };
  if (verdict !== normal(no)) return { reason: `${name} gave no verdict`, output, check: name };
  return { reason: `${name} objected${output && `: ${oneLine(output, 160)}`}`, output };
}
