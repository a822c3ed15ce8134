import { resolve } from "node:path";
import { loadConfig } from "@ralph/core/config/load";
import { RalphError } from "@ralph/core/errors";
import { type GuidanceFile, readGuidanceFile, updateGuidanceFile } from "@ralph/core/guidance/guidance-file";
import { markFindings, recordScan, withAcknowledged } from "@ralph/core/guidance/scan-record";
import { type Finding, isAtLeast, openFindings, type ScanResult, SEVERITIES } from "@ralph/core/scanner/finding";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { isFolder } from "@ralph/core/system/files";
import { orRalphError } from "@ralph/core/system/problems";
import { oneLine } from "@ralph/core/system/text";
import { resolveWorkspace, type Workspace } from "@ralph/core/workspace";
import { defineCommand } from "../command.ts";
import type { Context } from "../context.ts";
import { saveOrWarn, scanWithSettings } from "../guidance/project-scan.ts";
import { formatNdjson, formatReport } from "../guidance/scan-report.ts";
import { namedProject } from "../project/scope.ts";
import { type JsonArgs, repeatableFlag, textFlag, wantsJson, withJsonFlags } from "../usage/flags.ts";

const MOST_OF_A_KIND = 20;

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(parser)
      .option("ndjson", { type: "boolean", conflicts: "json", describe: "Print one JSON record a line" })
      .option("project", textFlag("A folder, or a known project's name"))
      .option("severity", {
        choices: SEVERITIES,
        coerce: (value: unknown) => String(value).toLowerCase() as (typeof SEVERITIES)[number],
        describe: "Leave out findings below this",
      })
      .option("output", { ...textFlag("Write the report to this file"), alias: "o" })
      .option("quiet", { alias: "q", type: "boolean", describe: "Print no report for people, and no warnings" })
      .option("interactive", {
        alias: "i",
        type: "boolean",
        conflicts: ["json", "ndjson", "quiet"],
        describe: "Turn the findings into guidance",
      })
      .option("acknowledge", repeatableFlag("Accept a finding by its id, or `all` critical ones"))
      .option("reopen", repeatableFlag("Take an acknowledgement back, by id or `all`")),
  examples: [
    ["$0 scan", "List the findings; exit 2 if one is critical"],
    ["$0 scan --severity high --json", "The critical and high findings, for a script"],
    ["$0 scan --acknowledge all", "Let loops start despite today's critical findings"],
  ],

  async run(args, context) {
    const { output } = context;
    if (args.interactive && !context.interactive) {
      throw new RalphError("--interactive needs a terminal.", {
        hint: "Without one, use `ralph scan --acknowledge`, `ralph forbid` and `ralph encourage`.",
      });
    }
    const workspace = await chosenCheckout(context, args.project);
    const root = workspace.projectRoot;
    const { stored, usable } = readOrWarn(context, root, Boolean(args.interactive || args.acknowledge || args.reopen));
    const { config, warnings } = loadConfig(workspace.root, { env: context.env });
    let result = await scanWithSettings(context, workspace, config, stored);
    if (!args.quiet) for (const warning of [...warnings, ...result.warnings]) output.warn(warning);

    if (args.acknowledge || args.reopen) result = await applyMarks(root, result, args);
    if (args.interactive) result = await (await import("../guidance/panels.ts")).reviewFindings(result, root, output);
    await saveOrWarn(context, result, () => usable && updateGuidanceFile(root, (file) => recordScan(file, result)));

    const constraints = result.constraints.filter(({ severity }) => isAtLeast(severity, args.severity ?? "low"));
    const shown = { ...result, constraints };
    const format = formatOf(args);
    if (format === "text" && args.output === undefined) {
      const most = args.verbose ? Infinity : MOST_OF_A_KIND;
      if (!args.quiet && !args.interactive) output.line(formatReport(shown, output.style, most));
    } else if (args.output === undefined) output.line(FORMATS[format](shown));
    else {
      writeAtomic(resolve(context.cwd, args.output), `${FORMATS[format](shown)}\n`);
      if (!args.quiet && !wantsJson(args) && !args.ndjson) output.line(`Wrote ${oneLine(args.output)}.`);
    }
    return openFindings(result, "critical").length > 0 ? 2 : 0;
  },
});

const FORMATS = {
  json: (result: ScanResult): string => JSON.stringify(result, null, 2),
  ndjson: formatNdjson,
  text: (result: ScanResult): string => formatReport(result, (_, text) => text, Infinity),
};

/** A flag decides; failing that, the ending of the output file. */
function formatOf(args: JsonArgs & { ndjson?: boolean; output?: string }): keyof typeof FORMATS {
  if (wantsJson(args)) return "json";
  if (args.ndjson) return "ndjson";
  const file = args.format ? "" : (args.output ?? "");
  if (/\.json$/i.test(file)) return "json";
  return /\.(?:jsonl|ndjson)$/i.test(file) ? "ndjson" : "text";
}

/** Any folder can be scanned, a linked worktree as itself; other words are names of known projects. */
async function chosenCheckout(context: Context, dirOrName: string | undefined): Promise<Workspace> {
  if (dirOrName === undefined) return context.workspace();
  const path = resolve(context.cwd, dirOrName);
  return resolveWorkspace(isFolder(path) ? path : await namedProject(context, dirOrName));
}

/** A guidance file that cannot be used is no reason to withhold the findings, unless answers must go into it. */
function readOrWarn(context: Context, root: string, needed: boolean): { stored: GuidanceFile | null; usable: boolean } {
  const stored = orRalphError(() => readGuidanceFile(root));
  if (!(stored instanceof RalphError)) return { stored, usable: true };
  if (needed) throw stored;
  context.output.warn(`${stored.message} ${stored.hint}`);
  return { stored: null, usable: false };
}

async function applyMarks(
  root: string,
  result: ScanResult,
  { acknowledge = [], reopen = [] }: { acknowledge?: string[]; reopen?: string[] },
): Promise<ScanResult> {
  function named(words: string[], all: Finding[]): Finding[] {
    return words.flatMap((word) => {
      const found = word === "all" ? all : result.constraints.find(({ id }) => id === word);
      if (found) return found;
      throw new RalphError(`No finding has the id "${oneLine(word)}".`, { hint: "`ralph scan` shows the ids." });
    });
  }
  const accepted = named(acknowledge, openFindings(result, "critical"));
  const reopened = new Set(named(reopen, []).map(({ id }) => id));
  const acknowledged = await updateGuidanceFile(root, (file) => {
    const review = file.constraint_review;
    review.acknowledged = reopen.includes("all") ? [] : review.acknowledged.filter((id) => !reopened.has(id));
    markFindings(file, "acknowledged", accepted);
    return review.acknowledged;
  });
  return withAcknowledged(result, acknowledged);
}
