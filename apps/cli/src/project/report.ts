import { messageOf } from "@ralph/core/system/errno";
import { oneLine } from "@ralph/core/system/text";
import { resolveWorkspace } from "@ralph/core/workspace";
import { gatherReport, type ProjectReport, type Unreadable } from "@ralph/loop";
import type { Context } from "../context.ts";
import { projectConfig } from "./config.ts";
import { type ListArgs, projectLedger } from "./ledger.ts";
import { knownProjects, warnOf } from "./scope.ts";

export function projectReport(context: Context, args: ListArgs): ProjectReport {
  const { config } = projectConfig(context, args);
  const named = args.prdFile ? projectLedger(context, args, config) : undefined;
  const report = gatherReport(context.workspace(), config, named);
  warnOf(context, report.problems);
  return report;
}

export async function everyReport(context: Context): Promise<(ProjectReport | Unreadable)[]> {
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
