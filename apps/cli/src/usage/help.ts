import type { Example } from "../command.ts";
import { type CommandPath, commandLineOf, commandsBelow, loadCommand, nameOf, namesOf } from "./command-tree.ts";
import { GLOBAL_FLAGS } from "./global-flags.ts";
import { createParser } from "./parser.ts";

const ABOUT = "Runs a coding agent through a task list, and counts only the work that your checks confirm";

const FIRST_STEPS: Example[] = [
  ["$0 demo", "See a whole run; it needs no account"],
  ["$0 init", "Set up this repository"],
  ["$0 run --detach --max-cost 20", "Leave the loop running"],
  ["$0 status", "See how far it has come"],
];

const NARROWEST = 40;
const WIDEST = 120;

/** Tells yargs what belongs on the page of the command at `path`, and gives the page. */
export async function helpFor(path: CommandPath, columns: number): Promise<string> {
  const width = Math.max(NARROWEST, Math.min(columns, WIDEST));
  const parser = createParser().scriptName("ralph").wrap(width);
  const name = commandLineOf(path);
  const entry = path.at(-1);
  const children = commandsBelow(path);

  const operands = entry && "load" in entry ? entry.usage.slice(nameOf(entry).length) : " <command>";
  const otherNames = entry ? namesOf(entry).slice(1).join(", ") : "";
  const summary = `${entry?.summary ?? ABOUT}.${otherNames && ` Also called ${otherNames}.`}`;
  parser.usage(`Usage: ${name}${operands} [options]\n\n${summary}`);

  // yargs puts the script's name in front of each command, and reads $0 as that name.
  parser.scriptName(name);
  for (const { usage, aliases = [], isDefault, summary } of children) {
    parser.command([usage, ...aliases, ...(isDefault ? ["$0"] : [])], summary);
  }
  if (children.length > 0) parser.epilogue("For a command's own options: $0 <command> --help");

  (await loadCommand(path))?.options(parser);
  parser.group([], "Options:").group(Object.keys(GLOBAL_FLAGS), "Options of every command:");

  const examples = (await examplesOf(path)).map(
    ([line, meaning]): Example => [line.replaceAll("$0", "ralph"), meaning],
  );
  // yargs would break a line that is wider than half of the page, and then it could not be copied.
  const fitsColumn = examples.every(([line]) => line.length <= width / 2);
  for (const [line, meaning] of examples) {
    if (fitsColumn) parser.example(line, meaning);
    else parser.example(`# ${meaning}`, "").example(line, "");
  }
  return parser.getHelp();
}

/** A command's own, or the first of each command below. */
async function examplesOf(path: CommandPath): Promise<readonly Example[]> {
  if (path.length === 0) return FIRST_STEPS;
  const children = commandsBelow(path);
  if (children.length === 0) return (await loadCommand(path))?.examples ?? [];
  const below = await Promise.all(children.map((child) => examplesOf([...path, child])));
  return below.flatMap((examples) => examples.slice(0, 1));
}
