import { oneLine } from "@ralph/core/system/text";
import type { Context } from "../context.ts";
import { commandsBelow, nameOf } from "../usage/command-tree.ts";
import { parametersOf } from "../usage/parameters.ts";
import { parseCommandLine, strayWord } from "../usage/parse.ts";
import { type Candidate, projectValues } from "./values.ts";

const NAMES_A_FILE = /(?:^|-)(?:config|file|from|path|dir|out|output)$/;

/** Stands for the unfinished word, so that the parser shows whose value it is. No real argument can hold it. */
const CURSOR = "\0";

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
  const before = words.slice(0, -1);
  if (before.includes("--")) return "files";
  const joinedFlag = /^--[^=]+=/.exec(typed)?.[0] ?? "";
  const line = await parseCommandLine([...before, joinedFlag + CURSOR]);
  const { path, args, command } = line;
  const parameters = parametersOf(command);
  const matching = (candidates: Candidate[]): Candidate[] => candidates.filter(({ value }) => value.startsWith(typed));

  if (typed.startsWith("-") && !joinedFlag) {
    return parameters.flatMap(({ spellings, description }) =>
      matching(spellings.map((value) => ({ value, description }))).slice(0, 1),
    );
  }
  if (strayWord(line) === CURSOR) {
    return matching(commandsBelow(path).map((entry) => ({ value: nameOf(entry), description: entry.summary })));
  }
  const parameter = parameters.find(({ name }) => [args[name]].flat().includes(CURSOR));
  if (!parameter) return [];
  const { name, choices } = parameter;
  if (choices.length === 0 && NAMES_A_FILE.test(name)) return "files";
  const values =
    choices.length > 0
      ? choices.map((value) => ({ value, description: "" }))
      : await projectValues(path.map(nameOf).join(" "), name, args, context);
  return matching(values.map((candidate) => ({ ...candidate, value: joinedFlag + candidate.value })));
}
