import type { Config } from "@ralph/core/config/schema";
import { RalphError } from "@ralph/core/errors";
import {
  ForeignFileError,
  type GuidanceFile,
  readGuidanceFile,
  updateGuidanceFile,
} from "@ralph/core/guidance/guidance-file";
import { lastScanPath, recordScan } from "@ralph/core/guidance/scan-record";
import { type Finding, isAtLeast, openFindings, type ScanResult } from "@ralph/core/scanner/finding";
import { count } from "@ralph/core/system/text";
import type { Context } from "../context.ts";
import { saveOrWarn, scanWithSettings } from "./project-scan.ts";
import { formatFindings, summaryOf, tally } from "./scan-report.ts";

interface StartOptions {
  config: Config;
  /** `--skip-constraint-scan`. */
  skip: boolean;
  production: boolean;
  /** Asks nothing and writes nothing, but refuses what a real run would refuse. */
  dryRun: boolean;
  /** Keeps standard output free, so nothing is asked. Warnings still go to standard error. */
  quiet: boolean;
}

const MOST_LISTED = 10;

/** The scan at the start of a loop. Throws where a critical finding blocks it. */
export async function scanBeforeRun(context: Context, options: StartOptions): Promise<{ promptNotes: string[] }> {
  const { projectRoot } = context.workspace();
  const { stored, foreign } = readUnlessForeign(context, projectRoot);
  const mayWrite = !options.dryRun && !foreign;
  const skipped = options.skip || options.config.scan.skip || stored?.skip_constraint_scan;
  const promptNotes = skipped ? [] : await scanAndJudge(context, options, { stored, mayWrite });
  if (mayWrite) {
    await updateGuidanceFile(projectRoot, (file) => {
      file.production_mode = options.production;
    });
  }
  return { promptNotes };
}

/** A broken file of ours stops the run, which would ignore what the user forbade. Another tool's does not. */
function readUnlessForeign(context: Context, root: string): { stored: GuidanceFile | null; foreign: boolean } {
  try {
    return { stored: readGuidanceFile(root), foreign: false };
  } catch (error) {
    if (!(error instanceof ForeignFileError)) throw error;
    context.output.warn(`${error.message} ${error.hint}`);
    return { stored: null, foreign: true };
  }
}

async function scanAndJudge(
  context: Context,
  options: StartOptions,
  { stored, mayWrite }: { stored: GuidanceFile | null; mayWrite: boolean },
): Promise<string[]> {
  const { projectRoot } = context.workspace();
  let result = await scanWithSettings(context, context.workspace(), options.config, stored);
  for (const warning of result.warnings.slice(0, MOST_LISTED)) context.output.warn(warning);
  const asks = context.interactive && mayWrite && !options.quiet && needsAnswers(result, stored);
  if (asks) result = await (await import("./panels.ts")).reviewFindings(result, projectRoot, context.output);
  if (!options.dryRun) {
    // Small findings alone are not worth a new file in the user's project.
    const worthKeeping =
      stored || options.production || result.constraints.some(({ severity }) => isAtLeast(severity, "high"));
    await saveOrWarn(
      context,
      result,
      () => mayWrite && worthKeeping && updateGuidanceFile(projectRoot, (file) => recordScan(file, result)),
    );
  }

  const critical = openFindings(result, "critical");
  if (critical.length > 0) throw refusal(critical);
  const high = openFindings(result, "high");
  const notes = high.slice(0, MOST_LISTED).map(summaryOf);
  if (high.length > MOST_LISTED) notes.push(`${high.length - MOST_LISTED} more like these: \`ralph scan\` lists them.`);
  if (!asks) for (const note of notes) context.output.warn(`HIGH: ${note}`);
  const small = [...openFindings(result, "medium"), ...openFindings(result, "low")];
  if (small.length > 0 && !options.quiet) {
    const where = options.dryRun ? "" : `, logged in ${lastScanPath(context.home)}`;
    context.output.line(context.output.style("dim", `Constraint scan: ${tally(small)}${where}.`));
  }
  return notes;
}

/** A high finding is put to the user once; a critical one, for as long as it blocks. */
function needsAnswers(result: ScanResult, stored: GuidanceFile | null): boolean {
  const seen = new Set(stored?.constraint_review.seen);
  return openFindings(result, "critical").length > 0 || openFindings(result, "high").some(({ id }) => !seen.has(id));
}

function refusal(critical: Finding[]): RalphError {
  return new RalphError(`The loop was not started: the scan has ${count(critical.length, "critical finding")}.`, {
    hint: [
      ...formatFindings(critical, (_, text) => text, MOST_LISTED),
      `To accept what is there:  ralph scan --acknowledge ${critical.length === 1 ? critical[0]?.id : "all"}`,
      "To start without a scan:  ralph run --skip-constraint-scan",
    ].join("\n"),
  });
}
