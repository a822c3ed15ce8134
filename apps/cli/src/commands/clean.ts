import { dirname, relative } from "node:path";
import { applyClean, type CleanChoice, type CleanPlan, planClean } from "@ralph/core/clean/plan";
import { listProjects } from "@ralph/core/projects";
import { count } from "@ralph/core/system/text";
import bytes from "bytes";
import { defineCommand } from "../command.ts";
import type { Context } from "../context.ts";
import { confirm } from "../output/confirm.ts";
import { INDENT, showPath } from "../output/layout.ts";
import type { Output } from "../output/output.ts";
import { formatTable } from "../output/table.ts";
import {
  chosenWorkspace,
  isGlobal,
  readEveryProject,
  type ScopeArgs,
  warnOf,
  withScopeFlags,
} from "../project/scope.ts";
import { countFlag, wantsJson, withJsonFlags, YES_FLAG } from "../usage/flags.ts";

const LOG_DAYS = 7;
const BY_AGE = ["logs", "archives", "receipts", "context"] as const;

type ChoiceArgs = Partial<
  Record<"logs" | "archives" | "all" | "diagnostics" | "memories", boolean> &
    Record<`${(typeof BY_AGE)[number]}-days`, number>
>;

export const command = defineCommand({
  options: (parser) =>
    withScopeFlags(withJsonFlags(parser), "Clean every known project, after asking")
      .option("dry-run", { type: "boolean", describe: "Show what would go, and remove nothing" })
      .option("yes", YES_FLAG)
      .option("logs", { type: "boolean", describe: `Logs older than ${LOG_DAYS} days` })
      .option("archives", { type: "boolean", describe: "The archives that `init --force` made" })
      .option("diagnostics", { type: "boolean", describe: "Diagnostics" })
      .option("memories", { type: "boolean", describe: "The memories, which nothing else removes" })
      .option("all", { type: "boolean", describe: "Scratch files, diagnostics, logs, archives, receipts and context" })
      .option("logs-days", countFlag("logs-days", "Logs older than N days", 0))
      .option("archives-days", countFlag("archives-days", "Archives older than N days", 0))
      .option("receipts-days", countFlag("receipts-days", "Receipts older than N days", 0))
      .option("context-days", countFlag("context-days", "Context snapshots older than N days", 0)),
  examples: [
    ["$0 clean", "Remove this project's scratch files and diagnostics"],
    ["$0 clean -g --logs --dry-run", "See what old logs take up in every project"],
  ],

  async run(args, context) {
    const { output } = context;
    const choice = choiceOf(args);
    let plans = await makePlans(args, context, choice);
    if (isGlobal(args) && !args.dryRun && !args.yes && totalOf(plans).files > 0) {
      if (!wantsJson(args)) output.line(describe(output, "To clean:", plans));
      if (!(await confirm(context, args, `Remove ${size(totalOf(plans).bytes)} of files?`))) {
        output.line("Nothing was removed.");
        return 1;
      }
      plans = stillWanted(plans, choice);
    }
    const results = args.dryRun ? plans : plans.map(applyClean);
    const failures = args.dryRun ? [] : results.flatMap(({ problems }) => problems);
    warnOf(context, failures);
    const vanished = isGlobal(args) ? (await listProjects(context.home, { readOnly: args.dryRun })).vanished : [];

    if (wantsJson(args)) {
      output.json({
        dry_run: args.dryRun === true,
        total_bytes: totalOf(results).bytes,
        projects: results.map((plan) => ({
          project: plan.project,
          bytes: totalOf([plan]).bytes,
          artifacts: plan.artifacts,
          in_use: plan.inUse,
        })),
        vanished: vanished.map(({ path }) => path),
      });
    } else {
      output.line(describe(output, args.dryRun ? "Would clean:" : "Cleaned:", results));
      for (const { path } of vanished) output.line(`${args.dryRun ? "Would forget" : "Forgot"} ${showPath(path)}.`);
      if (args.dryRun && totalOf(results).files > 0) output.line("Run without --dry-run to clean.");
    }
    return failures.length > 0 ? 1 : 0;
  },
});

function choiceOf(args: ChoiceArgs): CleanChoice {
  const usual = { scratch: 0, diagnostics: 0 };
  const choice: CleanChoice = args.all ? { ...usual, logs: 0, archives: 0, receipts: 0, context: 0 } : {};
  if (args.logs) choice.logs ??= LOG_DAYS;
  for (const kind of ["archives", "diagnostics", "memories"] as const) if (args[kind]) choice[kind] = 0;
  for (const kind of BY_AGE) if (args[`${kind}-days`] !== undefined) choice[kind] = args[`${kind}-days`];
  return Object.keys(choice).length > 0 ? choice : usual;
}

const planFor = (root: string, choice: CleanChoice): CleanPlan =>
  planClean({ root, projectRoot: root }, choice, Date.now());

async function makePlans(args: ScopeArgs, context: Context, choice: CleanChoice): Promise<CleanPlan[]> {
  if (isGlobal(args)) return readEveryProject(context, (root) => planFor(root, choice), { readOnly: true });
  const plan = planClean(await chosenWorkspace(args, context), choice, Date.now());
  warnOf(context, plan.problems);
  return [plan];
}

/** A loop may have started while the question was open. */
function stillWanted(agreed: readonly CleanPlan[], choice: CleanChoice): CleanPlan[] {
  return agreed.map(({ project, artifacts }) => {
    const paths = new Set(artifacts.map(({ path }) => path));
    const plan = planFor(project, choice);
    return { ...plan, artifacts: plan.artifacts.filter(({ path }) => paths.has(path)) };
  });
}

const size = (amount: number): string => bytes(amount, { unitSeparator: " ", decimalPlaces: 1 }) ?? "0 B";

function totalOf(plans: readonly CleanPlan[]): { files: number; bytes: number } {
  const artifacts = plans.flatMap((plan) => plan.artifacts);
  return { files: artifacts.length, bytes: artifacts.reduce((sum, artifact) => sum + artifact.bytes, 0) };
}

function describe(output: Output, title: string, plans: readonly CleanPlan[]): string {
  const spared = plans
    .filter(({ inUse }) => inUse > 0)
    .map(({ project, inUse }) => `Kept ${count(inUse, "item")} in ${showPath(project)}: a loop is running there.`);
  const affected = plans.filter(({ artifacts }) => artifacts.length > 0);
  if (affected.length === 0) return ["Nothing to clean.", ...spared].join("\n");
  const rows = affected.map((plan) => {
    const places = plan.artifacts.map(({ kind, path }) =>
      kind === "memories" ? relative(plan.project, path) : `${relative(plan.project, dirname(path))}/`,
    );
    return [INDENT + showPath(plan.project), size(totalOf([plan]).bytes), `(${[...new Set(places)].join(", ")})`];
  });
  const total = `Total: ${size(totalOf(affected).bytes)} across ${count(affected.length, "project")}`;
  // What is about to be deleted is never cut to fit.
  return [output.style("bold", title), ...formatTable(rows, { columns: null }), "", total, ...spared].join("\n");
}
