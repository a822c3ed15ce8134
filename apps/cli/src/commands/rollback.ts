import { lanes } from "@ralph/core/state/journal";
import { count, listSome, oneLine } from "@ralph/core/system/text";
import { undoCrashedPlans } from "@ralph/loop/plan/undo";
import type { RollbackPlan } from "@ralph/loop/snapshots/plan-rollback";
import { rollBack } from "@ralph/loop/snapshots/rollback";
import type { Snapshot } from "@ralph/loop/snapshots/store";
import { defineCommand } from "../command.ts";
import { confirm } from "../output/confirm.ts";
import { formatTime, showPath } from "../output/layout.ts";
import type { Output, Style } from "../output/output.ts";
import { refuseAgents } from "../project/people-only.ts";
import { wantsJson, withJsonFlags } from "../usage/flags.ts";

const MOST_COMMITS = 10;
const MOST_FILES = 30;
const STYLES: Record<string, Style> = { restore: "green", change: "yellow", delete: "red" };

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(parser)
      .positional("name", { type: "string", demandOption: true, describe: "The snapshot" })
      .option("yes", { type: "boolean", alias: ["y", "force", "f"], describe: "Do not ask" })
      .option("dry-run", { type: "boolean", describe: "Show what would change, and change nothing" })
      .example("$0 rollback evening", "See what would change, then decide"),

  async run(args, context) {
    const { output } = context;
    refuseAgents(context, "rollback");
    const workspace = context.workspace();
    const json = wantsJson(args);
    for (const text of undoCrashedPlans(workspace)) output.warn(text);
    const { plan, undo } = await rollBack(workspace, args.name, async (planned, snapshot) => {
      if (!json) output.line(describe(output, planned, snapshot, args.verbose || args.dryRun ? Infinity : MOST_FILES));
      if (planned.pushed > 0)
        output.warn(`A remote has ${count(planned.pushed, "commit")} of those that leave, and keeps them.`);
      const unmerged = lanes.all(workspace).flatMap(({ id, worktree }) => (worktree ? id : []));
      if (unmerged.length > 0)
        output.warn(`Not rolled back: ${listSome(unmerged)}. A merge of that work brings its commits back.`);
      if (args.dryRun) return "no";
      if (args.yes) return "yes";
      return (await confirm({ ...context, interactive: context.interactive && !json }, "Roll back?")) ? "asked" : "no";
    });

    const { files, leaving, returning, target } = plan;
    if (json) {
      const commits = { commits_removed: leaving, commits_restored: returning };
      output.json({
        name: args.name,
        rolled_back: undo !== null,
        undo,
        branch: target.branch,
        commit: target.head,
        ...commits,
        files,
      });
    } else if (undo)
      output.line(`${output.style("green", `✓ Rolled back to ${args.name}.`)} To undo that: ralph rollback ${undo}`);
    else output.line(plan.idle ? `Everything is already as it was in ${args.name}.` : "Nothing was changed.");
    return undo || plan.idle || args.dryRun ? 0 : 1;
  },
});

function describe(output: Output, plan: RollbackPlan, snapshot: Snapshot, mostFiles: number): string {
  const { present, target, leaving, returning } = plan;
  const files = plan.files.filter(({ path }) => path !== ".ralph/state.json");
  const place = oneLine(target.branch ?? "a detached HEAD");
  const group = (title: string, lines: string[], most: number): string[] => {
    const more = lines.length > most ? [output.style("dim", `… and ${lines.length - most} more`)] : [];
    return lines.length > 0 ? [`  ${title}`, ...[...lines.slice(0, most), ...more].map((line) => `    ${line}`)] : [];
  };
  const when = (condition: boolean, text: string): string[] => (condition ? [`  ${text}`] : []);
  const commits = (lines: string[]): string[] => lines.map((line) => oneLine(line, 100));
  const tips = new Map(present.tips);
  const otherBranches = target.tips.filter(([name, tip]) => name !== target.branch && tips.get(name) !== tip);
  const note = snapshot.description && ` · ${oneLine(snapshot.description)}`;
  return [
    output.style("bold", `Rollback to ${snapshot.name} · taken ${formatTime(snapshot.timestamp, Date.now())}${note}`),
    ...when(present.branch !== target.branch, `Switches to ${place}`),
    ...otherBranches.map(
      ([name, tip]) => `  ${oneLine(tip ? `Moves ${name} to ${tip.slice(0, 7)}` : `Deletes the branch ${name}`)}`,
    ),
    ...group(`Takes ${count(leaving.length, "commit")} off ${place}`, commits(leaving), MOST_COMMITS),
    ...group(`Brings ${count(returning.length, "commit")} back`, commits(returning), MOST_COMMITS),
    ...group(
      `Changes ${count(files.length, "file")}`,
      files.map(({ action, path }) => `${output.style(STYLES[action] ?? "dim", action.padEnd(7))}  ${showPath(path)}`),
      mostFiles,
    ),
    ...when(plan.restages, "Stages what was staged then, and nothing else"),
    ...when(
      present.vault !== target.vault || files.length < plan.files.length,
      "Puts back Ralph's state: attempts, costs and unfinished work",
    ),
    output.style("dim", "  The present is saved as a snapshot first."),
  ].join("\n");
}
