// Plans also use "Model:" and "Agent:" for the things that they build, so only a value that looks like a name is one.
import { RalphError } from "../errors.ts";
import { oneLine } from "../system/text.ts";
import { withoutCodeMarks } from "./commands.ts";
import type { Task } from "./task.ts";

/** Who is to do a task. The run's own agent and model fill in what is absent. */
export interface Choice {
  model?: string;
  agent?: string;
}

export const CHOICE_PARTS = ["model", "agent"] as const;

/** It starts with no dash, so that no program can take it for a flag. */
const WORD = /^[a-z\d][\w.:/@+-]{0,199}(?:\[\w+\])?$/i;
/** People write these with a capital, as they do a class. */
const FAMILIAR = /^(?:opus|opusplan|sonnet|haiku|auto|flash|pro)(?:\[\w+\])?$|^(?:claude|gpt|gemini|codex)\b[^/]*$/i;
const CLASS_NAME = /^(?!OpenCode$)\w*(?:[a-z\d][A-Z][a-z]|[A-Z]{2}[a-z])\w*$|::/;
const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|swift|exs?|dart|sql|prisma|md|json|ya?ml)(?::\d+)?$/i;
const NO_CHOICE = /^(?:none|n\/a|tbd|any|default|null|true|false|yes|no|\d+)$/i;

/** The model or agent that the text names. Undefined for prose, such as "User has many posts" or "OrderItem". */
export function nameIn(part: keyof Choice, text: string): string | undefined {
  const word = withoutCodeMarks(text.normalize("NFKC").trim().replace(/\.$/, ""))
    .replace(/^(\*\*|["'])(.*)\1$/, "$2")
    .replace(/^(claude|qwen) code$|^(codex|gemini|copilot) cli$/i, "$1$2");
  if (!WORD.test(word) || SOURCE_FILE.test(word) || NO_CHOICE.test(word)) return undefined;
  if (CLASS_NAME.test(word)) return undefined;
  if (part === "agent" || FAMILIAR.test(word)) return word.toLowerCase();
  return /[\d/]/.test(word) || word === word.toLowerCase() ? word : undefined;
}

/** From a task's fields, as written. */
export function readChoice(textOf: (part: keyof Choice) => string | null | undefined): Choice & Pick<Task, "unread"> {
  const choice: ReturnType<typeof readChoice> = {};
  for (const part of CHOICE_PARTS) {
    const text = textOf(part);
    const name = text && nameIn(part, text);
    if (name) choice[part] = name;
    else if (text) choice.unread = [...(choice.unread ?? []), `${part}: ${text}`];
  }
  return choice;
}

const CHOICE_LINE = /^[-*_ ]{0,4}(model|agent)[*_ ]{0,3}[:：][*_ ]*(\S.*)$/gim;
const NEARLY_A_NAME = /^\S+$|^[`"']?(?:claude|opus|sonnet|haiku|gpt|gemini|codex|-)/i;

/** Whether a line that was read as text may have been meant as a choice, such as "Model: Claude Opus 4". */
export function hasDoubtfulChoice(task: Task): boolean {
  const text = [task.description, ...task.criteria, ...(task.unread ?? [])].join("\n");
  return [...text.matchAll(CHOICE_LINE)].some(
    ([, part = "", value = ""]) =>
      !task[part.toLowerCase() as keyof Choice] && NEARLY_A_NAME.test(value.trim()) && !NO_CHOICE.test(value.trim()),
  );
}

/** Refuses to write into a list what would not be read back as a name. */
export function requireNames(choice: Choice): void {
  const part = CHOICE_PARTS.find((each) => choice[each] && !nameIn(each, choice[each]));
  if (!part) return;
  throw new RalphError(`"${oneLine(choice[part] ?? "", 80)}" is no ${part}'s name.`, {
    hint: `Give one word in lower case, such as ${part === "model" ? "sonnet" : "codex"}.`,
  });
}

export const isSameChoice = (one: Choice, other: Choice): boolean =>
  CHOICE_PARTS.every((part) => one[part] === other[part]);
