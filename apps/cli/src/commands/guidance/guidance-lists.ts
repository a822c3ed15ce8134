import { RalphError } from "@ralph/core/errors";
import {
  addGuidance,
  clearGuidance,
  type GuidanceList,
  readStoredGuidance,
  removeGuidance,
  sameItem,
} from "@ralph/core/guidance/guidance";
import { count, oneLine } from "@ralph/core/system/text";
import type { Argv } from "yargs";
import { type Command, defineCommand } from "../../command.ts";
import type { Context } from "../../context.ts";
import { wantsJson, withJsonFlags } from "../../flags.ts";
import { chosenWorkspace, refuseGlobal, type ScopeArgs, withScopeFlags } from "../awareness/scope.ts";

const WORDS = {
  forbidden: { verb: "forbid", label: "Forbidden", example: "Changing the public API" },
  encouraged: { verb: "encourage", label: "Encouraged", example: "Small, well-named functions" },
};

interface Shared extends ScopeArgs {
  json: boolean | undefined;
  format: string | undefined;
}

type AddArgs = Shared & { text: string[] | undefined; path?: string[] };

const withSharedFlags = (parser: Argv): Argv<Shared> => withScopeFlags(withJsonFlags(parser));

async function chosenRoot(args: Shared, context: Context): Promise<string> {
  refuseGlobal(args, "guidance belongs to one project");
  return (await chosenWorkspace(args, context)).projectRoot;
}

/** The positional words, and those after `--`, as one text. */
const textOf = (words: string[] | undefined, args: Record<string, unknown>): string =>
  [words ?? [], args["--"] ?? []].flat().join(" ");

export function addCommand(list: GuidanceList): Command<AddArgs> {
  const { verb, label, example } = WORDS[list];
  return defineCommand<AddArgs>({
    options(parser) {
      const common = withSharedFlags(parser)
        .positional("text", { type: "string", array: true, describe: "One item, in your own words" })
        .example(`$0 ${verb} "${example}"`, "Put this in every prompt, from the next iteration on")
        .example(`$0 ${verb} --project api "${example}"`, "The same for another project");
      if (list === "encouraged") return common;
      return common
        .option("path", { type: "string", array: true, requiresArg: true, describe: "Deny changes to these files" })
        .example(`$0 forbid --path "migrations/**"`, "Have Ralph check that these files stay as they are");
    },
    async run(args, context) {
      const root = await chosenRoot(args, context);
      const text = textOf(args.text, args);
      if (args.path) {
        const { forbidPaths } = await import("./forbid-path.ts");
        return forbidPaths(context, root, { globs: args.path, reason: text, json: wantsJson(args) });
      }
      if (!args.text?.length && !text) return show(context, root, list, args);
      const added = await addGuidance(root, list, text);
      const { forbidden, encouraged } = readStoredGuidance(root);
      if ([forbidden, encouraged].every((items) => items.some((item) => sameItem(item, text)))) {
        context.output.warn("That is on both lists, so it counts as forbidden.");
      }
      if (wantsJson(args)) return show(context, root, list, args);
      context.output.line(`${added ? label : `Already ${list}`}: ${oneLine(text, 1000)}`);
    },
  });
}

export function listCommand(list: GuidanceList): Command<Shared> {
  return defineCommand({
    options: (parser) => withSharedFlags(parser).example(`$0 ${WORDS[list].verb} list`, "Show the items, numbered"),
    run: async (args, context) => show(context, await chosenRoot(args, context), list, args),
  });
}

export function removeCommand(list: GuidanceList): Command<Shared & { item: string[] | undefined; all?: boolean }> {
  const { verb, example } = WORDS[list];
  return defineCommand({
    options: (parser) =>
      withSharedFlags(parser)
        .positional("item", { type: "string", array: true, describe: "Its text, or its number in the list" })
        .option("all", { type: "boolean", describe: "Empty the list" })
        .example(`$0 ${verb} remove 2`, "Remove the second item")
        .example(`$0 ${verb} remove "${example}"`, "Remove it by its text"),
    async run(args, context) {
      const root = await chosenRoot(args, context);
      const text = textOf(args.item, args);
      const hint = `\`ralph ${verb} list\` shows the items and their numbers.`;
      if (Boolean(text) === Boolean(args.all)) throw new RalphError("Name one item, or give --all.", { hint });
      const removed = args.all ? await clearGuidance(root, list) : await removeGuidance(root, list, text);
      if (removed === null) throw new RalphError(`No ${list} item is "${oneLine(text)}".`, { hint });
      if (wantsJson(args)) return show(context, root, list, args);
      context.output.line(
        Array.isArray(removed) ? `Removed ${count(removed.length, "item")}.` : `Removed: ${oneLine(removed, 1000)}`,
      );
    },
  });
}

function show({ output }: Context, root: string, list: GuidanceList, args: Shared): void {
  const stored = readStoredGuidance(root);
  if (wantsJson(args)) output.json(stored[list]);
  else if (stored[list].length === 0)
    output.line(`Nothing is ${list}. Add an item: ralph ${WORDS[list].verb} "<text>"`);
  else {
    for (const [index, item] of stored[list].entries()) {
      const overruled = list === "encouraged" && stored.forbidden.some((other) => sameItem(other, item));
      output.line(
        `${index + 1}. ${oneLine(item, 1000)}${overruled ? output.style("dim", " (overruled: also forbidden)") : ""}`,
      );
    }
  }
}
