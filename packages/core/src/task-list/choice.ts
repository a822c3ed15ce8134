// Plans also use "Model:" and "Agent:" for the things that they build, so only a value that looks like a name is one.
import { RalphError } from "../errors.ts";
import { oneLine } from "../system/text.ts";
import { withoutCodeMarks } from "./commands.ts";

/** Who is to do a task. The run's own agent and model fill in what is absent. */
export interface Choice {
  model?: string;
  agent?: string;
}

export const CHOICE_PARTS = ["model", "agent"] as const;

/** It starts with no dash, so that no program can take it for a flag. */
const WORD = /^[a-z\d][\w.:/@+-]{0,199}(?:\[\w+\])?$/i;
/** People write these with a capital, as they do a class. */
const FAMILIAR = /^(?:opus|sonnet|haiku|claude|codex|gemini|opencode|copilot|qwen|cursor|kiro|goose)$/i;
const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|swift|exs?|dart|sql|prisma|md|json|ya?ml)(?::\d+)?$/i;
const NO_CHOICE = /^(?:none|n\/a|tbd|any|default|null|true|false|yes|no|\d+)$/i;

/** The model or agent that the text names. Undefined for prose, such as "User has many posts" or "OrderItem". */
export function nameIn(text: string): string | undefined {
  const word = withoutCodeMarks(text.normalize("NFKC").trim().replace(/\.$/, ""))
    .replace(/^(\*\*|["'])(.*)\1$/, "$2")
    .replace(/^(claude|qwen) code$|^(codex|gemini|copilot) cli$/i, "$1$2");
  if (!WORD.test(word) || SOURCE_FILE.test(word) || NO_CHOICE.test(word)) return undefined;
  if (FAMILIAR.test(word)) return word.toLowerCase();
  const hasVersion = /\d/.test(word) && /[-/]/.test(word);
  return hasVersion || word === word.toLowerCase() ? word : undefined;
}

/** From a task's fields, as written. */
export function readChoice(textOf: (part: keyof Choice) => string | null | undefined): Choice {
  const names = CHOICE_PARTS.map((part) => [part, nameIn(textOf(part) ?? "")]);
  return Object.fromEntries(names.filter(([, name]) => name));
}

/** Refuses to write into a list what would not be read back as a name. */
export function requireNames(choice: Choice): void {
  const part = CHOICE_PARTS.find((each) => choice[each] && !nameIn(choice[each]));
  if (!part) return;
  throw new RalphError(`"${oneLine(choice[part] ?? "", 80)}" is no ${part}'s name.`, {
    hint: `Give one word in lower case, such as ${part === "model" ? "sonnet" : "codex"}.`,
  });
}

export const isSameChoice = (one: Choice, other: Choice): boolean =>
  CHOICE_PARTS.every((part) => one[part] === other[part]);
