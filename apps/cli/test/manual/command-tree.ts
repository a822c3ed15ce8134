import type { Project } from "@ralph/testkit/sandbox";

export interface HelpPage {
  /** The names after "ralph". */
  path: string[];
  /** With its operands: "ralph loops stop [id]". */
  usage: string;
  aliases: string[];
  children: HelpPage[];
  /** The long name of each flag of its own. */
  flags: string[];
  /** Every way to spell a flag that it takes. */
  spellings: string[];
  examples: string[];
}

/** The commands as the built `ralph` describes them. */
export async function readCommandTree(project: Project, path: string[] = []): Promise<HelpPage> {
  const { stdout } = await project.ralph([...path, "--help"], { env: { COLUMNS: "120" } });
  const blocks = stdout.split("\n\n");
  const under = (title: RegExp): string => blocks.filter((block) => title.test(block)).join("\n");
  const commands = under(/^Commands:/).match(/(?<=^ {2})ralph(?: [a-z]+)+/gm) ?? [];
  const names = commands.map((command) => command.replace(/.* /, ""));
  const flagsUnder = (title: RegExp): string[][] => (under(title).match(/(?<=^ {2,6})-.*/gm) ?? []).map(spellingsIn);
  const children: HelpPage[] = [];
  for (const name of names) children.push(await readCommandTree(project, [...path, name]));
  return {
    path,
    usage: /^Usage: (.*) \[options\]/.exec(stdout)?.[1] ?? "",
    aliases: /Also called (.*)\./.exec(stdout)?.[1]?.split(", ") ?? [],
    children,
    flags: flagsUnder(/^Options:/).flatMap((names) => names.find((name) => name.startsWith("--")) ?? []),
    spellings: flagsUnder(/^Options/).flat(),
    examples: under(/^Examples/).match(/(?<=^ {2})[^\s#]\S*(?: \S+)*/gm) ?? [],
  };
}

/** A switch that is on by default is described as "With --no-x, …", and the manual names it that way. */
function spellingsIn(row: string): string[] {
  return (/(?<=With )--no-[\w-]+/.exec(row) ?? /^-[\w-]+(?:, -[\w-]+)*/.exec(row))?.[0].split(", ") ?? [];
}

export const pagesIn = (page: HelpPage): HelpPage[] => [page, ...page.children.flatMap(pagesIn)];
