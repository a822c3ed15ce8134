import { count, oneLine } from "@ralph/core/system/text";
import type { CommitLine, RollbackPlan, Snapshot } from "@ralph/loop";
import { formatTime, showPath } from "../output/layout.ts";
import type { Output, Style } from "../output/output.ts";

const MOST_COMMITS = 10;
const MOST_FILES = 30;
const STYLES: Record<string, Style> = { restore: "green", change: "yellow", delete: "red" };

/** What a rollback will change. `whole` lists every file. */
export function describeRollback(output: Output, plan: RollbackPlan, snapshot: Snapshot, whole: boolean): string {
  const { present, target, leaving, returning } = plan;
  const files = plan.files.filter(({ path }) => path !== ".ralph/state.json");
  const place = oneLine(target.branch ?? "a detached HEAD");
  const group = (title: string, lines: string[], most: number): string[] => {
    const more = lines.length > most ? [output.style("dim", `… and ${lines.length - most} more`)] : [];
    return lines.length > 0 ? [`  ${title}`, ...[...lines.slice(0, most), ...more].map((line) => `    ${line}`)] : [];
  };
  const when = (condition: boolean, text: string): string[] => (condition ? [`  ${text}`] : []);
  const commits = (lines: CommitLine[]): string[] =>
    lines.map(({ commit, subject }) => `${commit.slice(0, 7)} ${oneLine(subject, 92)}`);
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
      whole ? Infinity : MOST_FILES,
    ),
    ...when(plan.restages, "Stages what was staged then, and nothing else"),
    ...when(
      present.vault !== target.vault || files.length < plan.files.length,
      "Puts back Ralph's state: attempts, costs and unfinished work",
    ),
    output.style("dim", "  The present is saved as a snapshot first."),
  ].join("\n");
}
