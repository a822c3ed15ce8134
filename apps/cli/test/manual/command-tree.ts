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
  const names = under(/^(?!Usage|Options|Arguments|Examples).*:\n/).match(/(?<=^ {2})[a-z][\w-]*/gm) ?? [];
  const options = under(/^Options/).replace(/\n {10,}/g, " ");
  const children: HelpPage[] = [];
  for (const name of names) children.push(await readCommandTree(project, [...path, name]));
  return {
    path,
    usage: /^Usage: (.*) \[options\]/.exec(stdout)?.[1] ?? "",
    aliases: /Also called (.*)\./.exec(stdout)?.[1]?.split(", ") ?? [],
    children,
    flags: under(/^Options:/).match(/(?<=^ {2}(?:(?:-\w, )+| {4}))--[\w-]+/gm) ?? [],
    spellings: (options.match(/^ +(?:-\w, )*--[\w-]+|also --.*\)/gm) ?? []).join(" ").match(/--?[\w-]+/g) ?? [],
    examples: under(/^Examples/).match(/(?<=^ {2})\S+(?: \S+)*/gm) ?? [],
  };
}

export const pagesIn = (page: HelpPage): HelpPage[] => [page, ...page.children.flatMap(pagesIn)];
