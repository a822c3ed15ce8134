import { type CommandPath, commandLineOf, commandsBelow, loadCommand, nameOf } from "../../src/usage/command-tree.ts";
import { type Parameter, parametersOf } from "../../src/usage/parameters.ts";
import { code, prose } from "./markdown.ts";

interface Described {
  path: CommandPath;
  flags: Parameter[];
}

/** A flag that this many commands describe in the same words is explained once, above them all. */
const SHARED_BY = 3;

const pathsBelow = (path: CommandPath): CommandPath[] =>
  commandsBelow(path).flatMap((entry) => ("load" in entry ? [[...path, entry]] : pathsBelow([...path, entry])));

function lineOf({ spellings, aliases, description, choices }: Parameter): string {
  const names = [...spellings, ...aliases.filter(({ length }) => length === 1).map((letter) => `-${letter}`)];
  const meaning = description.replace(/^With --no-[\w-]+, (.)/, (_, first: string) => first.toUpperCase());
  const values = choices.length > 0 ? ` (${choices.map(code).join(", ")})` : "";
  return `- ${names.map(code).join(", ")}${values}: ${prose(meaning)}`;
}

const spellingOf = ({ spellings }: Parameter): string => code(spellings[0] ?? "");

function introductionOf(path: CommandPath): string {
  const entry = path.at(-1);
  if (!entry) return "";
  const otherNames = [
    ...(entry.aliases ?? []).map((alias) => `${commandLineOf(path.slice(0, -1))} ${alias}`),
    ...(entry.isDefault ? [commandLineOf(path.slice(0, -1))] : []),
  ];
  const usage = code(commandLineOf(path) + entry.usage.slice(nameOf(entry).length));
  const also = otherNames.length > 0 ? ` (or ${otherNames.map(code).join(", ")})` : "";
  return `**${usage}**${also}: ${prose(entry.summary)}`;
}

/** Every command with its flags, in the order and the words of the help. */
export async function commandReference(): Promise<string> {
  const everywhere = parametersOf(undefined).map(lineOf);
  const commands: Described[] = [];
  for (const path of pathsBelow([])) {
    const shown = parametersOf(await loadCommand(path)).filter(({ spellings }) => spellings.length > 0);
    commands.push({ path, flags: shown.filter((flag) => !everywhere.includes(lineOf(flag))) });
  }
  const lines = commands.flatMap(({ flags }) => flags.map(lineOf));
  const shared = new Set(lines.filter((line) => lines.filter((other) => other === line).length >= SHARED_BY));

  const sections = commands.map(({ path, flags }) => {
    // As `step` is to `run`.
    const wider = commands.find(
      (other) => flags.length > 10 && other.flags.length > flags.length && lacking(flags, other.flags).length === 0,
    );
    if (wider) {
      const others = lacking(wider.flags, flags).map(spellingOf).join(", ");
      return `${introductionOf(path)} Takes the flags of ${code(commandLineOf(wider.path))}, except ${others}.`;
    }
    const named = flags.filter((flag) => shared.has(lineOf(flag))).map(spellingOf);
    const own = flags.map(lineOf).filter((line) => !shared.has(line));
    const takes = named.length > 0 ? ` Takes ${named.join(", ")}.` : "";
    return [introductionOf(path) + takes, ...(own.length > 0 ? [own.join("\n")] : [])].join("\n\n");
  });
  return [
    "## Shared flags",
    "Every command takes these:",
    everywhere.join("\n"),
    "Several commands take these:",
    [...shared].join("\n"),
    "## All commands",
    ...sections,
  ].join("\n\n");
}

const lacking = (flags: Parameter[], among: Parameter[]): Parameter[] =>
  flags.filter((flag) => !among.some((other) => lineOf(other) === lineOf(flag)));
