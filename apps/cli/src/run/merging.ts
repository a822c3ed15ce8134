// What `loops merge`, `retry` and `process` share.

import { RalphError } from "@ralph/core/errors";
import type { ResolvedLoop } from "@ralph/core/loops/resolve";
import { findWork, noWorkOfItsOwn } from "@ralph/core/loops/work";
import { homeOfLoop } from "@ralph/core/state/worktree-lanes";
import { oneLine } from "@ralph/core/system/text";
import { type MergeReport, mergeLoops } from "@ralph/loop";
import type { Argv } from "yargs";
import { type Context, inProject } from "../context.ts";
import type { Output } from "../output/output.ts";
import { type ConfigArgs, withConfigFlags } from "../project/config.ts";
import { nameOf } from "../project/loop-target.ts";
import type { JsonArgs } from "../usage/flags.ts";
import { wantsJson, withJsonFlags } from "../usage/flags.ts";
import { engineInputs, inTerminal } from "./engine.ts";

type MergeArgs = JsonArgs & ConfigArgs;

type Report = MergeReport & { project: string };

export function withMergeFlags<T>(parser: Argv<T>): Argv<T & MergeArgs> {
  return withConfigFlags(withJsonFlags(parser));
}

/** Merges one loop's branch and reports on it. Gives the exit status. */
export async function mergeOne(loop: ResolvedLoop, args: MergeArgs, context: Context): Promise<number> {
  const { id, project, status } = loop;
  const { tip } = await findWork(loop);
  if (loop.primary || (!tip && status !== "merged")) throw noWorkOfItsOwn(loop);
  if (status === "running") {
    throw new RalphError(`Loop ${nameOf(loop)} is still running.`, {
      hint: `Let it end, or run: ralph loops stop ${oneLine(id)}`,
    });
  }
  const done: Report = { id, state: "merged", reason: null, commit: loop.mergeCommit, project };
  const { reports, exitCode } = tip ? await mergeAll([loop], args, context) : { reports: [done], exitCode: 0 };
  if (wantsJson(args)) context.output.json(reports.map(mergeJson)[0]);
  else printReports(context.output, reports);
  return exitCode;
}

/** Each checkout merges with its own config, and so with its own gates. */
export async function mergeAll(
  loops: readonly Pick<ResolvedLoop, "id" | "project">[],
  args: MergeArgs,
  context: Context,
): Promise<{ reports: Report[]; exitCode: number }> {
  const idsByRoot = new Map<string, string[]>();
  for (const { id, project } of loops) {
    const { root } = homeOfLoop(project, id);
    idsByRoot.set(root, [...(idsByRoot.get(root) ?? []), id]);
  }
  const reports: Report[] = [];
  for (const [root, ids] of idsByRoot) {
    const inputs = engineInputs(inProject(context, root), args);
    const stopReason = await inTerminal(context, inputs, { quiet: wantsJson(args) }, async (surroundings) => {
      for (const report of await mergeLoops(surroundings, ids))
        reports.push({ ...report, project: inputs.workspace.projectRoot });
      return surroundings.control.stopReason;
    });
    if (stopReason) return { reports, exitCode: stopReason === "interrupted" ? 130 : 1 };
  }
  return { reports, exitCode: reports.every(({ state }) => state === "merged" || state === "queued") ? 0 : 1 };
}

export function mergeJson({ id, state, reason, commit, project }: Report): object {
  return { id, status: state, reason, commit, project };
}

export function printReports(output: Output, reports: readonly Report[]): void {
  for (const report of reports) for (const line of describe(report)) output.line(line);
}

function describe({ state, commit, ...report }: Report): string[] {
  const [id, reason] = [oneLine(report.id), oneLine(report.reason ?? "", 600)];
  switch (state) {
    case "merged":
      return [`${id} is merged${commit ? ` as ${oneLine(commit).slice(0, 7)}` : ""}.`];
    case "queued":
      return [`${id} is queued. It lands between the iterations of the loop in the checkout, or at the next run.`];
    case "waiting":
      return [`${id} waits: ${reason}`, `  Then: ralph loops retry ${id}`];
    case "needs-review":
      return [`${id} needs review: ${reason}`, `  Fix it with ralph loops attach ${id}, then: ralph loops retry ${id}`];
    case "discarded":
      return [`${id} was not merged: ${reason || "it was discarded"}.`];
  }
}
