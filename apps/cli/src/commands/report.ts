import { basename } from "node:path";
import { addCost } from "@ralph/core/state/schema";
import { messageOf } from "@ralph/core/system/errno";
import { formatCost } from "@ralph/core/system/format";
import { count, oneLine } from "@ralph/core/system/text";
import { resolveWorkspace } from "@ralph/core/workspace";
import { defineCommand } from "../command.ts";
import type { Context } from "../context.ts";
import { projectConfig } from "../project/config.ts";
import { projectLedger, withListFlags } from "../project/ledger.ts";
import { chosenWorkspace, isGlobal, knownProjects, warnOf, withScopeFlags } from "../project/scope.ts";
import { gatherReport, type ProjectReport, secondsIn } from "../report/gather.ts";
import { markdownOverview, markdownPage } from "../report/markdown.ts";
import { nextSteps } from "../report/next-steps.ts";
import { type Page, pageOf, type Tone } from "../report/page.ts";
import { terminalOverview, terminalPage } from "../report/terminal.ts";
import { wantsJson, withJsonFlags } from "../usage/flags.ts";
import { statusJson } from "../views/status-json.ts";

interface Unreadable {
  project: string;
  error: string;
}

const ORDER: Tone[] = ["bad", "doubtful", "good", "plain"];

export const command = defineCommand({
  options: (parser) =>
    withScopeFlags(withJsonFlags(withListFlags(parser)), "Every known project, those that need you first")
      .option("markdown", {
        type: "boolean",
        describe: "Print Markdown, for a pull request or a chat",
        conflicts: "json",
      })
      .option("all", { type: "boolean", describe: "List every task of a long list" })
      .example("$0 report", "What happened here")
      .example("$0 report -g --markdown > night.md", "What happened everywhere"),

  async run(args, context) {
    const { output } = context;
    const options = { all: args.all === true, nowMs: Date.now() };
    if (!isGlobal(args)) {
      const workspace = resolveWorkspace((await chosenWorkspace(args, context)).root);
      const there = { ...context, workspace: () => workspace };
      const named = args.prdFile ? projectLedger(there, args) : undefined;
      const report = gatherReport(workspace, projectConfig(there, args).config, named);
      warnOf(context, report.problems);
      if (wantsJson(args)) output.json(reportJson(report));
      else
        output.line(
          args.markdown ? markdownPage(pageOf(report, options), 1) : terminalPage(output, pageOf(report, options)),
        );
      return;
    }

    const reports = await gatherAll(context);
    if (wantsJson(args)) return output.json(reports.map((report) => ("error" in report ? report : reportJson(report))));
    if (reports.length === 0) return output.line("No project is known yet. One becomes known when a loop runs in it.");
    const pages = reports
      .map((report) => ("error" in report ? unreadablePage(report) : pageOf(report, options)))
      .sort((a, b) => ORDER.indexOf(a.tone) - ORDER.indexOf(b.tone));
    const headline = headlineOf(reports, pages);
    const details = pages.filter(({ tone, state }) => options.all || tone !== "plain" || state === "paused");
    if (args.markdown)
      output.line([markdownOverview(headline, pages), ...details.map((page) => markdownPage(page, 2))].join("\n\n"));
    else {
      const rule = `\n\n${output.style("dim", "─".repeat(Math.min(output.columns ?? 80, 80)))}\n`;
      output.line(
        [terminalOverview(output, headline, pages), ...details.map((page) => terminalPage(output, page))].join(rule),
      );
    }
  },
});

/** A project that cannot be read is news too, so it stays on the page. */
async function gatherAll(context: Context): Promise<(ProjectReport | Unreadable)[]> {
  return (await knownProjects(context)).map(({ path }) => {
    try {
      const report = gatherReport(resolveWorkspace(path));
      warnOf(context, report.problems);
      return report;
    } catch (error) {
      context.output.warn(`Could not read ${path}: ${oneLine(messageOf(error), 400)}`);
      return { project: path, error: messageOf(error) };
    }
  });
}

function unreadablePage({ project, error }: Unreadable): Page {
  return {
    name: oneLine(basename(project)),
    path: project,
    state: "unreadable",
    tone: "bad",
    totals: "",
    lastRun: oneLine(error, 400),
    sections: [],
    steps: [{ command: "ralph diagnose", why: "in that project, for the remedy", urgent: true }],
  };
}

function headlineOf(reports: readonly (ProjectReport | Unreadable)[], pages: readonly Page[]): string {
  const readable = reports.flatMap((report) => ("error" in report ? [] : report));
  const cost = readable.reduce<number | null>((sum, report) => addCost(sum, report.costUsd), null);
  const partial = readable.some(({ tasks }) => tasks.some((task) => task.attempts > 0 && task.costUsd === null));
  const needy = pages.filter(({ steps }) => steps.some((step) => step.urgent)).length;
  const parts = [count(pages.length, "project"), needy > 0 ? count(needy, "needs you", "need you") : "none needs you"];
  return [...parts, ...(cost === null ? [] : [`${partial ? "at least " : ""}${formatCost(cost)}`])].join(" · ");
}

function reportJson(report: ProjectReport): object {
  const { project, name, status, tasks, loops } = report;
  const empty = { progress: { done: 0, total: 0 }, next: null, task_list: null, last_iteration: 0, last_run: null };
  return {
    project,
    name,
    ...(status ? statusJson(status) : empty),
    cost_usd: report.costUsd,
    planning_cost_usd: report.planningCostUsd,
    seconds: Math.round(secondsIn(report) * 10) / 10,
    tasks: tasks.map(({ costUsd, doneAt, awaitsPerson, ...task }) => ({ ...task, cost_usd: costUsd, done_at: doneAt })),
    loops: loops.map(({ id, status, prompt, live, failureReason, mergeCommit }) => ({
      id,
      status,
      prompt,
      task: live?.task ?? null,
      waiting_until: live?.waitingUntil ?? null,
      failure_reason: failureReason,
      merge_commit: mergeCommit,
    })),
    next_steps: nextSteps(report),
  };
}
