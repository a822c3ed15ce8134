import { RalphError } from "@ralph/core/errors";
import { appendTask } from "@ralph/core/operations/edit-tasks";
import { oneLine } from "@ralph/core/system/text";
import type { NewTask } from "@ralph/core/task-list/task";
import { taskJson } from "@ralph/core/task-list/task-json";
import { fillTemplate, listTemplates } from "@ralph/core/templates/templates";
import type { InferredOptionTypes } from "yargs";
import { defineCommand } from "../../command.ts";
import { projectConfig } from "../../project/config.ts";
import { withListFlags } from "../../project/ledger.ts";
import { listRequest } from "../../project/list-access.ts";
import { partsOf, TASK_FLAGS } from "../../project/task-flags.ts";
import { repeatableFlag, textFlag, wantsJson, withJsonFlags } from "../../usage/flags.ts";
import { freeText } from "../../usage/free-text.ts";
import { taskCard } from "../../views/task.ts";

const FLAGS = {
  title: textFlag("The title, or the template's {title}"),
  template: { ...textFlag("Start from this template"), alias: "t" },
  var: repeatableFlag("name=value, for the template"),
  ...TASK_FLAGS,
} as const;

type Flags = InferredOptionTypes<typeof FLAGS>;

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(withListFlags(parser))
      .positional("text", { type: "string", array: true, describe: "The title" })
      .options(FLAGS),
  examples: [
    ['$0 task add "Export as CSV" --verify "npm test -- csv"', "A task with its own check"],
    ['$0 task add -t bug-fix --title "Totals round down"', "A task from a template"],
  ],

  async run(args, context) {
    const { output } = context;
    const typed = freeText(args.text, args);
    if (typed && args.title) {
      throw new RalphError(`There are two titles: "${oneLine(args.title)}" and "${oneLine(typed)}".`, {
        hint: "Put a title of several words in quotes.",
      });
    }
    const task = describeTask(context.workspace().root, { ...args, title: args.title ?? typed });
    const { config } = projectConfig(context, args);
    const { task: added, file } = await appendTask(listRequest(context, args, config), task);
    if (wantsJson(args)) output.json({ ...taskJson(added), task_list: file });
    else output.line(`Added task ${oneLine(added.id)} to ${oneLine(file)}:\n${taskCard(output, added)}`);
  },
});

function describeTask(root: string, flags: Flags): NewTask {
  if (flags.var && flags.template === undefined) {
    throw new RalphError("--var fills in a template, and none was named.", { hint: "Add --template <name>." });
  }
  const start: NewTask =
    flags.template === undefined ? { title: flags.title ?? "" } : fromTemplate(root, flags.template, flags);
  const parts = partsOf(flags);
  const all = (key: "criteria" | "verify" | "dependsOn"): string[] => [...(start[key] ?? []), ...(parts[key] ?? [])];
  return {
    title: start.title,
    description: parts.description,
    criteria: all("criteria"),
    verify: all("verify"),
    dependsOn: all("dependsOn"),
    priority: parts.priority ?? start.priority,
    group: parts.group ?? start.group,
    model: parts.model ?? start.model,
    agent: parts.agent ?? start.agent,
  };
}

function fromTemplate(root: string, name: string, { title, var: pairs = [] }: Flags): NewTask {
  const templates = listTemplates(root);
  const template =
    templates.find((each) => each.name === name) ??
    templates.find((each) => each.name.toLowerCase() === name.toLowerCase());
  if (!template) {
    throw new RalphError(`There is no template "${oneLine(name)}".`, {
      hint: `Choose one of: ${templates.map((each) => each.name).join(", ")}`,
    });
  }
  const vars = pairs.map((pair) => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (key) return [key.trim(), value];
    throw new RalphError(`--var needs name=value, not "${oneLine(pair)}".`, { hint: "For example: --var url=/cart" });
  });
  return fillTemplate(template, { ...Object.fromEntries(vars), ...(title === undefined ? {} : { title }) });
}
