import { join } from "node:path";
import * as z from "zod/mini";
import { RalphError } from "../errors.ts";
import { parseJsonSettings } from "../source-text/json-settings.ts";
import { readSource } from "../source-text/read.ts";
import { namesIn } from "../system/files.ts";
import { oneLine, shellQuote } from "../system/text.ts";
import { readChoice } from "../task-list/choice.ts";
import { addCriterion, DEFAULT_PRIORITY, draftTask, parsePriority } from "../task-list/directives.ts";
import { LIMITS } from "../task-list/problems.ts";
import type { NewTask } from "../task-list/task.ts";
import { BUILT_IN_TEMPLATES } from "./built-in.ts";
import type { Template } from "./template.ts";

export const TEMPLATES_FOLDER = ".ralph/templates";

const bounded = z.string().check(z.maxLength(LIMITS.titleLength));
const filled = bounded.check(z.minLength(1));

const schema = z.object({
  name: filled,
  description: z._default(z.string(), ""),
  title_template: filled,
  acceptance_criteria: z.array(bounded),
  priority: z.optional(
    z.pipe(
      z.transform((value) => (typeof value === "number" ? String(value) : value)),
      z.string().check(z.refine((text) => parsePriority(text) !== null, 'a number, "high", "medium" or "low"')),
    ),
  ),
  variables: z._default(z.array(filled), []),
});

const HINT = `Correct or remove the file. A valid template:

  { "name": "page", "description": "A new page", "title_template": "Add the {title} page",
    "acceptance_criteria": ["{url} answers 200"], "variables": ["title", "url"] }`;

/** The built-in templates and the project's own, by name. The project's replace built-in ones of the same name. */
export function listTemplates(root: string): Template[] {
  const byName = new Map(BUILT_IN_TEMPLATES.map((template) => [template.name, template]));
  const names = namesIn(join(root, TEMPLATES_FOLDER));
  for (const name of names.filter((entry) => /^[^.].*\.json$/i.test(entry)).sort()) {
    const file = join(TEMPLATES_FOLDER, name);
    const text = readSource(join(root, file), file);
    if (text === null) continue;
    const template = parseTemplate(file, text);
    const other = byName.get(template.name)?.file;
    if (other) {
      throw new RalphError(`${other} and ${file} both name the template "${oneLine(template.name)}".`, {
        hint: 'Change the "name" in one of them.',
      });
    }
    byName.set(template.name, template);
  }
  return [...byName.values()].sort((one, other) => (one.name < other.name ? -1 : 1));
}

function parseTemplate(file: string, text: string): Template {
  const read = parseJsonSettings(file, text, { schema, keys: Object.keys(schema.shape), hint: HINT });
  const priority = parsePriority(read.priority ?? "");
  const usesTitle = [read.title_template, ...read.acceptance_criteria].some((line) => /\{title\}/i.test(line));
  return {
    name: read.name,
    description: read.description,
    titleTemplate: read.title_template,
    criteria: read.acceptance_criteria,
    priority: priority === DEFAULT_PRIORITY ? null : priority,
    variables: [...new Set([...(usesTitle ? ["title"] : []), ...read.variables.map(variableName)])],
    file,
  };
}

/** `{Title}` is `{title}`. */
const variableName = (written: string): string => written.trim().toLowerCase();

const PLACEHOLDER = /(?<!\$)\{([^{}\s]+)\}/g;

/** Braces that name no given variable stay as they are, so a command may hold `${HOME}` or `{print}`. */
export function fillTemplate(template: Template, vars: Readonly<Record<string, string>>): NewTask {
  const values = new Map(Object.entries(vars).map(([name, value]) => [variableName(name), value]));
  const missing = template.variables.filter((name) => !values.get(name)?.trim());
  if (missing.length > 0) {
    const flags = missing.map((name) => (name === "title" ? "--title <text>" : `--var ${name}=<value>`));
    throw new RalphError(`The template "${template.name}" needs a value for ${missing.join(", ")}.`, {
      hint: `Add ${flags.join(" ")}.`,
    });
  }
  const fill = (text: string): string =>
    text.replace(PLACEHOLDER, (whole, name: string) => values.get(variableName(name)) ?? whole);

  const task = { ...draftTask("", "", 0), priority: template.priority };
  for (const criterion of template.criteria) addCriterion(task, criterion);
  return {
    title: fill(template.titleTemplate),
    criteria: task.criteria.map(fill),
    verify: task.verify.map((command) => fillCommand(command, values)),
    dependsOn: task.dependsOn.map(fill),
    priority: task.priority,
    group: task.group && fill(task.group),
    ...readChoice((part) => task[part]),
  };
}

/** A value stays text in a command, whichever quotes stand around its placeholder. */
function fillCommand(command: string, values: ReadonlyMap<string, string>): string {
  return command.replace(PLACEHOLDER, (whole, name: string, offset: number) => {
    const value = values.get(variableName(name));
    if (value === undefined) return whole;
    const openQuote =
      /["']/.exec(command.slice(0, offset).replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|(["']).*/gs, "$1"))?.[0] ?? "";
    const word = shellQuote(value);
    return word === value ? value : openQuote + word + openQuote;
  });
}
