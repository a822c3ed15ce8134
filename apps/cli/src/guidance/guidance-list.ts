// What `forbid` and `encourage` share. Their actions are words of the text and not subcommands,
// because yargs shows the wrong help for a command whose default subcommand takes text.

import { RalphError } from "@ralph/core/errors";
import {
  addGuidance,
  clearGuidance,
  fitsPrompt,
  GUIDANCE_BYTES,
  type GuidanceList,
  readStoredGuidance,
  removeGuidance,
  sameItem,
} from "@ralph/core/guidance/guidance";
import { count, oneLine } from "@ralph/core/system/text";
import type { Argv } from "yargs";
import type { Example } from "../command.ts";
import type { Context } from "../context.ts";
import type { Output } from "../output/output.ts";
import { chosenWorkspace, refuseGlobal, type ScopeArgs, withScopeFlags } from "../project/scope.ts";
import type { JsonArgs } from "../usage/flags.ts";
import { wantsJson, withJsonFlags } from "../usage/flags.ts";
import { freeText } from "../usage/free-text.ts";

const VERBS = { forbidden: "forbid", encouraged: "encourage" };
const LABELS = { forbidden: "Forbidden", encouraged: "Encouraged" };
const ACTIONS = ["add", "list", "remove"] as const;
const LONGEST_SHOWN = 1000;

export interface GuidanceArgs extends ScopeArgs, JsonArgs {
  text: string[] | undefined;
  all: boolean | undefined;
  "--"?: unknown;
}

export function withGuidanceFlags(parser: Argv): Argv<GuidanceArgs> {
  return withScopeFlags(withJsonFlags(parser))
    .positional("text", { type: "string", array: true, describe: "[add] <item>, list, or remove <item or number>" })
    .option("all", { type: "boolean", describe: "With remove: empty the list" });
}

export function guidanceExamples(list: GuidanceList, item: string): Example[] {
  const verb = VERBS[list];
  return [
    [`$0 ${verb} "${item}"`, "Put this in every prompt, from the next iteration on"],
    [`$0 ${verb} list --project api`, "Show another project's items, numbered"],
    [`$0 ${verb} remove 2`, "Remove the second item"],
  ];
}

export async function chosenRoot(args: GuidanceArgs, context: Context): Promise<string> {
  refuseGlobal(args, "guidance belongs to one project");
  return (await chosenWorkspace(args, context)).projectRoot;
}

/** The leading action, if there is one, and all other words as one text. */
export function requestOf(args: GuidanceArgs): { action: (typeof ACTIONS)[number] | undefined; text: string } {
  const words = args.text ?? [];
  const action = ACTIONS.find((name) => name === words[0]);
  return { action, text: freeText(words.slice(action ? 1 : 0), args) ?? "" };
}

export async function runGuidanceCommand(
  list: GuidanceList,
  root: string,
  args: GuidanceArgs,
  { output }: Context,
): Promise<void> {
  const { action = args.text?.length || args["--"] ? "add" : "list", text } = requestOf(args);
  if (action === "list" && text) {
    throw new RalphError("list takes no text.", {
      hint: `To add an item that starts so: ralph ${VERBS[list]} add list ...`,
    });
  }
  if (args.all && action !== "remove") {
    throw new RalphError("--all goes with remove.", { hint: `To empty the list: ralph ${VERBS[list]} remove --all` });
  }
  let lines: string[];
  if (action === "add") lines = [await add(list, root, text, output)];
  else if (action === "remove") lines = [await remove(list, root, text, args.all === true)];
  else lines = numbered(list, root, output);
  if (wantsJson(args)) output.json(readStoredGuidance(root)[list]);
  else output.line(lines.join("\n"));
}

async function add(list: GuidanceList, root: string, text: string, output: Output): Promise<string> {
  const added = await addGuidance(root, list, text);
  const { forbidden, encouraged } = readStoredGuidance(root);
  if ([forbidden, encouraged].every((items) => items.some((item) => sameItem(item, text)))) {
    output.warn("That is on both lists, so it counts as forbidden.");
  }
  if (!fitsPrompt(list, { forbidden, encouraged }[list])) {
    output.warn(
      `A prompt holds only the first ${GUIDANCE_BYTES[list]} bytes of this list, so its end is cut. Make room with \`ralph ${VERBS[list]} remove\`.`,
    );
  }
  return `${added ? LABELS[list] : `Already ${list}`}: ${oneLine(text, LONGEST_SHOWN)}`;
}

async function remove(list: GuidanceList, root: string, text: string, all: boolean): Promise<string> {
  const hint = `\`ralph ${VERBS[list]} list\` shows the items and their numbers.`;
  if (Boolean(text) === all) throw new RalphError("Name one item, or give --all.", { hint });
  if (all) return `Removed ${count((await clearGuidance(root, list)).length, "item")}.`;
  const removed = await removeGuidance(root, list, text);
  if (removed === null) throw new RalphError(`No ${list} item is "${oneLine(text)}".`, { hint });
  return `Removed: ${oneLine(removed, LONGEST_SHOWN)}`;
}

function numbered(list: GuidanceList, root: string, output: Output): string[] {
  const stored = readStoredGuidance(root);
  if (stored[list].length === 0) return [`Nothing is ${list}. Add an item: ralph ${VERBS[list]} "<text>"`];
  return stored[list].map((item, index) => {
    const overruled = list === "encouraged" && stored.forbidden.some((other) => sameItem(other, item));
    const note = overruled ? output.style("dim", " (overruled: also forbidden)") : "";
    return `${index + 1}. ${oneLine(item, LONGEST_SHOWN)}${note}`;
  });
}
