import { oneLine } from "@ralph/core/system/text";
import type { Context } from "../context.ts";
import { findRoute, nameOf } from "../usage/route.ts";
import { awaitsValue, type Parameter, positionalsIn, signatureOf } from "../usage/signature.ts";
import { type Candidate, projectValues } from "./values.ts";

const NAMES_A_FILE = /(?:^|-)(?:config|file|from|path|dir|out|output)$/;

/** Answers a shell's script: "files" or "words", and then a value, a tab and a description on each line. */
export async function printCompletions(words: readonly string[], context: Context): Promise<void> {
  const found = await complete(words, context);
  if (found === "files") return context.output.line("files");
  const lines = found
    .filter(({ value }) => !/\p{Cc}/u.test(value))
    .map(({ value, description }) => `${value}\t${oneLine(description, 80)}`);
  context.output.line(["words", ...lines].join("\n"));
}

/** What could stand for the last of `words`, which follow `ralph`. "files" leaves it to the shell. */
async function complete(words: readonly string[], context: Context): Promise<Candidate[] | "files"> {
  const typed = words.at(-1) ?? "";
  const before = words.slice(words[0] === "help" ? 1 : 0, -1);
  if (before.includes("--")) return "files";
  const { path, children, target, rest } = findRoute(before);
  const { flags, positionals } = await signatureOf(target);
  const matching = (candidates: Candidate[]): Candidate[] => candidates.filter(({ value }) => value.startsWith(typed));

  async function valuesOf({ name, choices }: Parameter, lead = ""): Promise<Candidate[] | "files"> {
    if (choices.length === 0 && NAMES_A_FILE.test(name)) return "files";
    const values =
      choices.length > 0
        ? choices.map((value) => ({ value, description: "" }))
        : await projectValues(path.map(nameOf).join(" "), name, rest, context);
    return matching(values.map((candidate) => ({ ...candidate, value: lead + candidate.value })));
  }

  const [, joinedName] = /^(--[^=]+)=/.exec(typed) ?? [];
  const flag = awaitsValue(flags, joinedName ?? before.at(-1));
  if (flag) return valuesOf(flag, joinedName ? `${joinedName}=` : "");
  if (typed.startsWith("-")) {
    return matching(
      flags.flatMap(({ spellings, description, hidden }) => {
        const long = spellings.filter((spelling) => spelling.startsWith("--"));
        const value = long.find((spelling) => spelling.startsWith(typed));
        return value && !hidden ? { value, description } : [];
      }),
    );
  }
  const position = positionalsIn(flags, rest).length;
  if (children.length > 0 && position === 0) {
    const shown = children.filter(({ hidden }) => !hidden);
    return matching(shown.map((entry) => ({ value: nameOf(entry), description: entry.summary })));
  }
  const positional = positionals[position] ?? (target?.usage.includes("..") ? positionals.at(-1) : undefined);
  return positional ? valuesOf(positional) : [];
}
