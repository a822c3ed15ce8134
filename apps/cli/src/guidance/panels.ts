import * as prompts from "@clack/prompts";
import { RalphError } from "@ralph/core/errors";
import { appendItems, itemProblem } from "@ralph/core/guidance/guidance";
import { updateGuidanceFile } from "@ralph/core/guidance/guidance-file";
import { GUIDANCE_FILE } from "@ralph/core/guidance/own-files";
import { markFindings, withAcknowledged } from "@ralph/core/guidance/scan-record";
import { type Finding, isAtLeast, type ScanResult } from "@ralph/core/scanner/finding";
import { count, oneLine } from "@ralph/core/system/text";
import type { Output } from "../output/output.ts";
import { formatFindings, placeOf, tally, titleOf } from "./scan-report.ts";

const OWN_WORDS = "own-words";
const MOST_IN_DEEP_DIVE = 20;

interface Answers {
  prohibited: Finding[];
  forbidden: string[];
  encouraged: string[];
  /** Critical findings that the user accepts without telling the agent about them. */
  accepted: Finding[];
}

/** Asks the three questions, saves the answers under `root`, and gives the result as acknowledged now. */
export async function reviewFindings(result: ScanResult, root: string, output: Output): Promise<ScanResult> {
  const open = result.constraints.filter((finding) => !finding.acknowledged);
  const grave = open.filter((finding) => isAtLeast(finding.severity, "high"));
  prompts.intro(`Constraint scan: ${tally(open) || "no open findings"}`);
  const answers = await ask(result, grave, output);
  const acknowledged = await updateGuidanceFile(root, (file) => {
    appendItems(file, "forbidden", [...answers.prohibited.map(prohibitionOf), ...answers.forbidden]);
    appendItems(file, "encouraged", answers.encouraged);
    markFindings(file, "acknowledged", [...answers.prohibited, ...answers.accepted]);
    markFindings(file, "seen", grave);
    return file.constraint_review.acknowledged;
  });
  const forbidden = answers.prohibited.length + answers.forbidden.length;
  prompts.outro(`${forbidden} forbidden, ${answers.encouraged.length} encouraged. Guidance is in ${GUIDANCE_FILE}.`);
  return withAcknowledged(result, acknowledged);
}

/** No line number, since guidance outlives it. */
function prohibitionOf(finding: Finding): string {
  return `Relying on ${finding.value} in ${finding.file}, or adding more like it (${titleOf(finding)})`;
}

async function ask(result: ScanResult, grave: Finding[], output: Output): Promise<Answers> {
  const answers: Answers = { prohibited: [], forbidden: [], encouraged: [], accepted: [] };
  const first = await choose(
    "Prohibit: what must the agent not rely on? A chosen finding is acknowledged.",
    grave.map(optionOf),
    "What is forbidden?",
  );
  answers.prohibited = grave.filter(({ id }) => first.chosen.includes(id));
  answers.forbidden = first.typed;

  const busywork = result.builtin_busywork.map(({ name, description }) => ({
    value: `${name}: ${description}`,
    label: name,
    hint: description,
  }));
  const second = await choose("Encourage: what is welcome besides the tasks?", busywork, "What is encouraged?");
  answers.encouraged = [...second.chosen, ...second.typed];

  for (;;) {
    const left = result.constraints.filter((finding) => !finding.acknowledged && !answers.prohibited.includes(finding));
    const blocking = left.filter((finding) => finding.severity === "critical");
    const step = await askNextStep(blocking.length);
    if (step === "accept") answers.accepted = blocking;
    if (step !== "dive") return answers;
    answers.prohibited.push(...(await deepDive(left, output)));
  }
}

async function askNextStep(blocking: number): Promise<string> {
  const critical = count(blocking, "critical finding");
  const options = [
    { value: "continue", label: "Continue", hint: blocking ? `${critical} will still block a run` : undefined },
    { value: "dive", label: "Deep dive", hint: "see the medium findings too, with remedies" },
    ...(blocking ? [{ value: "accept", label: `Acknowledge ${critical} and continue` }] : []),
  ];
  return answered(await prompts.select({ message: "Continue, or look deeper?", options }));
}

async function deepDive(findings: Finding[], output: Output): Promise<Finding[]> {
  const shown = findings.filter((finding) => isAtLeast(finding.severity, "medium"));
  const lines = formatFindings(shown, output.style, MOST_IN_DEEP_DIVE);
  prompts.note(lines.join("\n").trimEnd() || "Nothing of medium severity or above is left.", "Deep dive");
  const medium = shown.filter((finding) => finding.severity === "medium");
  if (medium.length === 0) return [];
  const message = "Prohibit any of the medium findings?";
  const chosen = answered(await prompts.multiselect({ message, options: medium.map(optionOf), required: false }));
  return medium.filter(({ id }) => chosen.includes(id));
}

function optionOf(finding: Finding): prompts.Option<string> {
  const label = `${finding.severity.toUpperCase()} ${placeOf(finding)}  ${oneLine(finding.value, 60)}`;
  return { value: finding.id, label, hint: titleOf(finding) };
}

/** Any number of options, and then any number of items in the user's own words. */
async function choose(
  message: string,
  options: prompts.Option<string>[],
  ownQuestion: string,
): Promise<{ chosen: string[]; typed: string[] }> {
  const all = [...options, { value: OWN_WORDS, label: "Something else, in your own words" }];
  const values = answered(await prompts.multiselect({ message, options: all, required: false }));
  const typed: string[] = [];
  while (values.includes(OWN_WORDS)) {
    const item = answered(
      await prompts.text({
        message: typed.length === 0 ? ownQuestion : "Anything else? Enter alone goes on.",
        validate: (text) => (text?.trim() ? itemProblem(text) : undefined),
      }),
    );
    if (!item?.trim()) break;
    typed.push(item);
  }
  return { chosen: values.filter((value) => value !== OWN_WORDS), typed };
}

function answered<T>(answer: T): Exclude<T, symbol> {
  if (!prompts.isCancel(answer)) return answer as Exclude<T, symbol>;
  throw new RalphError("Cancelled. No answer was saved.", { hint: "`ralph scan --interactive` asks again." });
}
