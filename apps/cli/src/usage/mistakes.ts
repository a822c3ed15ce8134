import { RalphError } from "@ralph/core/errors";
import { oneLine } from "@ralph/core/system/text";
import { Parser } from "yargs/helpers";
import { type CommandPath, commandLineOf, commandsBelow, nameOf, namesOf } from "./command-tree.ts";
import { didYouMean, nearest } from "./nearest.ts";
import { insteadOf } from "./other-tools.ts";
import { type Parameter, parametersOf } from "./parameters.ts";
import { type CommandLine, strayWord } from "./parse.ts";

/** Says what is wrong with a command line that cannot run, and what may have been meant. */
export function explainMistake(line: CommandLine, words: readonly string[]): RalphError {
  const { path, command, mistake } = line;
  const name = commandLineOf(path);
  const seeHelp = `See ${name} --help.`;
  const listCommands = path.length > 0 ? `Its commands: ${commandsBelow(path).map(nameOf).join(", ")}.` : seeHelp;

  const parameters = parametersOf(command);
  const word = strayWord(line);
  const flag = unknownFlag(line, parameters, words);
  // The word after an unknown flag may be its value, and then the flag is the mistake.
  if (word !== undefined && (!flag || words.indexOf(word) < words.indexOf(flag))) {
    const typed = `${name} ${oneLine(word, 80)}`;
    if (commandsBelow(path).some((entry) => namesOf(entry).includes(word))) {
      return new RalphError("The command comes before its options.", { hint: `Start with: ${typed}` });
    }
    const meant = didYouMean(nearCommands(word, path).map(commandLineOf));
    return new RalphError(`Unknown command: ${typed}`, { hint: insteadOf(typed) ?? meant ?? listCommands });
  }
  if (flag) {
    const typed = oneLine(flag.replace(/=.*/s, ""), 80);
    const known = parameters.flatMap(({ name, spellings }) =>
      spellings.flatMap((one) => [name, one.slice(2)].map((key): [string, string] => [key, `${spellings[0]}`])),
    );
    return new RalphError(`Unknown option for ${name}: ${typed}`, {
      hint: insteadOf(typed) ?? didYouMean(nearest(typed.replace(/^-+/, ""), known)) ?? seeHelp,
    });
  }
  if (!mistake) return new RalphError(`${name} needs a command.`, { hint: listCommands });
  const [, workers] = /--parallel (\d+)/.exec(words.join(" ")) ?? [];
  const hint = workers && name === "ralph run" ? `Did you mean --max-workers ${workers}?` : seeHelp;
  return new RalphError(inOurWords(mistake, path), { hint });
}

/** The first word that yargs read as a flag, and that the command does not take. */
function unknownFlag({ args }: CommandLine, parameters: Parameter[], words: readonly string[]): string | undefined {
  const known = parameters.flatMap(({ name, aliases }) => [name, ...aliases]);
  const isKnown = (key: string): boolean => known.some((name) => key === name || key === Parser.camelCase(name));
  return words.find((word) => {
    const [, long, letters = ""] = /^(?:--(?:no-)?([^=]+)|-([a-z]+))/i.exec(word) ?? [];
    return (long ? [long] : [...letters]).some((name) => name in args && !isKnown(name));
  });
}

function inOurWords(parserSaid: string, path: CommandPath): string {
  const required = path.at(-1)?.usage.match(/<.*?>/g)?.join(" ");
  return parserSaid
    .replace(/^Not enough non-option arguments.*/, `${commandLineOf(path)} needs ${required}.`)
    .replace(
      /^Not enough arguments following: (.*)/,
      (_, name) => `${name.length > 1 ? "--" : "-"}${name} needs a value.`,
    )
    .replace(/^Invalid values:\s+Argument: (.*), Given: (.*), Choices: (.*)/, "The $1 must be one of $3, not $2.");
}

/** Commands further down count too: `ralph stop` means `ralph loops stop`. */
function nearCommands(word: string, start: CommandPath): CommandPath[] {
  const namesBelow = (parent: CommandPath): [string, CommandPath][] =>
    commandsBelow(parent).flatMap((entry) => {
      const path = [...parent, entry];
      return [...namesOf(entry).map((name): [string, CommandPath] => [name, path]), ...namesBelow(path)];
    });
  const found = nearest(word, namesBelow(start));
  const shallowest = Math.min(...found.map((path) => path.length));
  return found.filter((path) => path.length === shallowest);
}
