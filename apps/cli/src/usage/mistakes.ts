import { RalphError } from "@ralph/core/errors";
import { oneLine } from "@ralph/core/system/text";
import type { CommandEntry } from "../command.ts";
import { didYouMean, nearest } from "./nearest.ts";
import { insteadOf } from "./other-tools.ts";
import { commandLineOf, nameOf, namesOf, type Route } from "./route.ts";
import { awaitsValue, type Flag, findFlag, positionalsIn, signatureOf } from "./signature.ts";

/** Says what is wrong with a command line that the parser refused, in `parserSaid` if nothing better is known. */
export async function explainMistake(route: Route, parserSaid: string): Promise<RalphError> {
  const { path, children, target, words, rest } = route;
  const command = commandLineOf(path);
  const seeHelp = `See ${command} --help.`;
  const { flags, positionals } = await signatureOf(target);
  const [word] = positionalsIn(flags, rest);

  if (children.length > 0 && positionals.length === 0 && (word !== undefined || (!target && rest.length === 0))) {
    const names = children.filter(({ hidden }) => !hidden).map(nameOf);
    const hint = path.length > 0 ? `Its commands: ${names.join(", ")}.` : seeHelp;
    if (word === undefined) return new RalphError(`${command} needs a command.`, { hint });
    const meant = nearCommands(word, children).map((found) => commandLineOf([...path, ...found]));
    const typed = `${command} ${oneLine(word, 80)}`;
    return new RalphError(`Unknown command: ${typed}`, { hint: insteadOf(typed) ?? didYouMean(meant) ?? hint });
  }

  const stranger = words.find((typed, index) => isUnknownFlag(typed, flags) && !awaitsValue(flags, words[index - 1]));
  if (stranger === undefined) {
    const [, workers] = /--parallel (\d+)/.exec(words.join(" ")) ?? [];
    const hint = workers && findFlag(flags, "--max-workers") ? `Did you mean --max-workers ${workers}?` : seeHelp;
    return new RalphError(inOurWords(parserSaid, route), { hint });
  }
  const typed = oneLine(stranger.replace(/=.*/s, ""), 80);
  const known = flags
    .filter(({ hidden }) => !hidden)
    .flatMap(({ name, spellings }) => {
      const long = spellings.filter((spelling) => spelling.startsWith("--"));
      return [name, ...long.map((spelling) => spelling.slice(2))].map((one): [string, string] => [one, `${long[0]}`]);
    });
  return new RalphError(`Unknown option for ${command}: ${typed}`, {
    hint: insteadOf(typed) ?? didYouMean(nearest(typed.replace(/^-+/, ""), known)) ?? seeHelp,
  });
}

function inOurWords(parserSaid: string, { path, target }: Route): string {
  const required = target?.usage.match(/<.*?>/g)?.join(" ");
  return parserSaid
    .replace(/^Not enough non-option arguments.*/, `${commandLineOf(path)} needs ${required}.`)
    .replace(
      /^Not enough arguments following: (.*)/,
      (_, name) => `${name.length > 1 ? "--" : "-"}${name} needs a value.`,
    )
    .replace(/^Invalid values:\s+Argument: (.*), Given: (.*), Choices: (.*)/, "The $1 must be one of $3, not $2.");
}

function isUnknownFlag(word: string, flags: readonly Flag[]): boolean {
  if (word.startsWith("--")) return !findFlag(flags, word);
  const letters = /^-([a-z]+)/i.exec(word)?.[1] ?? "";
  return [...letters].some((letter) => !findFlag(flags, `-${letter}`));
}

/** Commands further down count too: `ralph stop` means `ralph loops stop`. */
function nearCommands(word: string, entries: readonly CommandEntry[]): CommandEntry[][] {
  const below = (level: readonly CommandEntry[]): CommandEntry[][] =>
    level
      .filter(({ hidden }) => !hidden)
      .flatMap((entry) => [
        [entry],
        ...below("subcommands" in entry ? entry.subcommands : []).map((path) => [entry, ...path]),
      ]);
  const known = below(entries).flatMap((path) =>
    namesOf(path.at(-1) as CommandEntry).map((name): [string, CommandEntry[]] => [name, path]),
  );
  const found = nearest(word, known);
  const shallowest = Math.min(...found.map((path) => path.length));
  return found.filter((path) => path.length === shallowest);
}
