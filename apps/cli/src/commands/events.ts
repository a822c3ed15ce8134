import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { loopIdInName } from "@ralph/core/events/files";
import { type EventFilter, readEvents, readEventsFiles } from "@ralph/core/events/read";
import { PRIMARY } from "@ralph/core/loops/registry";
import { defineCommand } from "../command.ts";
import { indentedTable, underTitles } from "../output/layout.ts";
import { formatTable } from "../output/table.ts";
import { agentWorkspace, isGlobal, readInScope, withScopeFlags } from "../project/scope.ts";
import { countFlag, textFlag, wantsJson, withJsonFlags } from "../usage/flags.ts";
import { eventCells, eventJson } from "../views/event.ts";

export const command = defineCommand({
  options: (parser) =>
    withScopeFlags(withJsonFlags(parser), "Show the events of every known project")
      .option("last", countFlag("last", "Only the newest N of each project", 0))
      .option("topic", textFlag("Only this topic"))
      .option("iteration", countFlag("iteration", "Only this iteration", 0))
      .option("file", textFlag("Read this events file alone"))
      .conflicts("file", "global"),
  examples: [
    ["$0 events -g --last 5", "The latest from each project"],
    ["$0 events --topic human.guidance", "All guidance given here"],
  ],

  async run(args, context) {
    const { output } = context;
    const filter = { last: args.last, topic: args.topic, iteration: args.iteration };
    const file = args.file && resolve(context.cwd, args.file);
    const read = (root: string): ReturnType<typeof readEvents> =>
      file ? readOneFile(file, filter) : readEvents(root, filter);
    const found = (await readInScope(args, context, read, agentWorkspace)).flatMap(({ project, events }) =>
      events.map((event) => ({ project, event })),
    );
    if (wantsJson(args)) {
      const msOf = ({ event }: (typeof found)[number]): number => Date.parse(event.ts) || 0;
      const ordered = isGlobal(args) ? found.toSorted((a, b) => msOf(a) - msOf(b)) : found;
      return output.json(ordered.map(({ event, project }) => eventJson(event, project)));
    }
    if (found.length === 0) return output.line("No events found.");

    const rows = found.map(({ event }) => eventCells(event, Date.now()));
    const paint = (text: string, _row: number, column: number): string =>
      column < 3 ? output.style(column === 2 ? "cyan" : "dim", text) : text;
    const options = { paint, shrink: [3, 2, 1] };
    if (!isGlobal(args)) return output.line(formatTable(rows, { ...options, columns: output.columns }).join("\n"));
    const lines = indentedTable(output, rows, options).map((text, row) => ({ title: found[row]?.project ?? "", text }));
    return output.line(underTitles(output, lines));
  },
});

function readOneFile(path: string, filter: EventFilter): ReturnType<typeof readEvents> {
  if (!existsSync(path)) throw new RalphError(`${path} does not exist.`, { hint: "Check the path given to --file." });
  const name = basename(path);
  return readEventsFiles([{ path, name, loopId: loopIdInName(name) ?? PRIMARY }], filter);
}
