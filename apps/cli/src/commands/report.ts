import { defineCommand } from "../command.ts";
import { withListFlags } from "../project/ledger.ts";
import { everyReport, projectReport } from "../project/report.ts";
import { chosenProject, isGlobal, withScopeFlags } from "../project/scope.ts";
import { reportJson } from "../report/json.ts";
import { markdownOverview, markdownPage } from "../report/markdown.ts";
import { overviewOf } from "../report/overview.ts";
import { pageOf } from "../report/page.ts";
import { terminalOverview, terminalPage } from "../report/terminal.ts";
import { wantsJson, withJsonFlags } from "../usage/flags.ts";

export const command = defineCommand({
  options: (parser) =>
    withScopeFlags(withJsonFlags(withListFlags(parser)), "Every known project, those that need you first")
      .option("markdown", {
        type: "boolean",
        describe: "Print Markdown, for a pull request or a chat",
        conflicts: "json",
      })
      .option("all", { type: "boolean", describe: "List every task of a long list" }),
  examples: [
    ["$0 report", "What happened here"],
    ["$0 report -g --markdown > night.md", "What happened everywhere"],
  ],

  async run(args, context) {
    const { output } = context;
    const options = { all: args.all === true, nowMs: Date.now() };
    if (isGlobal(args)) {
      const reports = await everyReport(context);
      if (wantsJson(args)) return output.json(reports.map((report) => reportJson(report, options.nowMs)));
      if (reports.length === 0)
        return output.line("No project is known yet. One becomes known when a loop runs in it.");
      const overview = overviewOf(reports, options);
      return output.line(args.markdown ? markdownOverview(overview) : terminalOverview(output, overview));
    }

    const report = projectReport(await chosenProject(args, context), args);
    if (wantsJson(args)) return output.json(reportJson(report, options.nowMs));
    const page = pageOf(report, options);
    output.line(args.markdown ? markdownPage(page) : terminalPage(output, page));
  },
});
