import { RalphError } from "@ralph/core/errors";
import { oneLine } from "@ralph/core/system/text";
import { createSnapshot, deleteSnapshot, listSnapshots, type Snapshot } from "@ralph/loop";
import { defineCommand } from "../command.ts";
import { formatTime, headedTable } from "../output/layout.ts";
import type { Output } from "../output/output.ts";
import { refuseAgents } from "../project/people-only.ts";
import { textFlag, wantsJson, withJsonFlags } from "../usage/flags.ts";

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(parser)
      .positional("name", { type: "string", describe: "Letters, digits, - and _" })
      .option("description", { ...textFlag("What it is for"), alias: "d" })
      .option("list", { type: "boolean", alias: "l", describe: "List the snapshots", conflicts: "delete" })
      .option("delete", { type: "boolean", describe: "Delete the named snapshot" }),
  examples: [
    ['$0 snapshot evening -d "Before the night\'s run"', "Something to come back to"],
    ["$0 snapshot --delete evening", "Forget it"],
  ],

  async run(args, context) {
    const { output } = context;
    const { name, description } = args;
    const workspace = context.workspace();
    if (args.list || (name === undefined && !args.delete && description === undefined)) {
      const snapshots = await listSnapshots(workspace);
      return wantsJson(args) ? output.json(snapshots) : printList(output, snapshots);
    }
    if (name === undefined)
      throw new RalphError("Name the snapshot.", { hint: "See them all with: ralph snapshot --list" });
    if (args.delete) {
      refuseAgents(context, "snapshot --delete");
      const commit = await deleteSnapshot(workspace, name);
      if (wantsJson(args)) output.json({ name, deleted: true, commit });
      else output.line(`Deleted the snapshot ${name} (was ${commit.slice(0, 10)}).`);
      return;
    }
    const snapshot = await createSnapshot(workspace, name, description ?? "");
    if (wantsJson(args)) output.json(snapshot);
    else output.line(`Took the snapshot ${name}, of ${placeOf(snapshot)}. Return to it with: ralph rollback ${name}`);
  },
});

function placeOf({ branch, git_commit }: Snapshot): string {
  return oneLine(`${branch ? `${branch} at ` : ""}${git_commit.slice(0, 7)}`);
}

function printList(output: Output, snapshots: readonly Snapshot[]): void {
  const rows = snapshots.map((snapshot) => [
    oneLine(snapshot.name),
    formatTime(snapshot.timestamp, Date.now()),
    placeOf(snapshot),
    oneLine(`${snapshot.ref ? "" : "(ralph-gold's; cannot be restored) "}${snapshot.description}`),
  ]);
  if (rows.length === 0) output.line("There are no snapshots. Take one with: ralph snapshot <name>");
  else output.line(headedTable(output, ["NAME", "TAKEN", "OF", "DESCRIPTION"], rows).join("\n"));
}
