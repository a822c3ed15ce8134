import type { Project } from "@ralph/testkit/sandbox";

export interface HelpPage {
  /** The names after "ralph". */
  path: string[];
  aliases: string[];
  children: HelpPage[];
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
  const children: HelpPage[] = [];
  for (const name of names) children.push(await readCommandTree(project, [...path, name]));
  return {
    path,
    aliases: /Also called (.*)\./.exec(stdout)?.[1]?.split(", ") ?? [],
    children,
    spellings: (under(/^Options/).match(/(?<=^ {2,6})-.*/gm) ?? []).flatMap(spellingsIn),
    examples: under(/^Examples/).match(/(?<=^ {2})[^\s#]\S*(?: \S+)*/gm) ?? [],
  };
}

/** A switch that is on by default is described as "With --no-x, …", and the manual names it that way. */
function spellingsIn(row: string): string[] {
  return (/(?<=With )--no-[\w-]+/.exec(row) ?? /^-[\w-]+(?:, -[\w-]+)*/.exec(row))?.[0].split(", ") ?? [];
}

export const pagesIn = (page: HelpPage): HelpPage[] => [page, ...page.children.flatMap(pagesIn)];
