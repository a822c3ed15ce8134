import { lineBefore, REACH } from "./rules/rule.ts";

/** What stands in front of a path, less all that ended before it. */
interface Statement {
  /** The lines that open the blocks around it, then its own line up to its string. */
  code: string;
  /** The start of the string that holds it, with the quote. Empty outside a string. */
  lead: string;
}

const CLOSED_STRING = /(["'`])(?:\\.|(?!\1)[^\\])*\1/g;
const CLOSED_BRACKETS = /\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\}/g;
/** Earlier commands, and earlier keys with their values. */
const FINISHED = /^.*(?:&&|;|\|\|)|[\w-]+ ?[:=] ?\w*(?:,| (?=[\w-]+=))/g;

function reduce(line: string): Statement {
  // A key keeps its name.
  const bare = line.replace(CLOSED_STRING, (string) => /^.([\w-]+).$/.exec(string)?.[1] ?? "_");
  const lead = /(?<!\\)["'`].*/.exec(bare)?.[0] ?? "";
  const code = bare.slice(0, bare.length - lead.length);
  return { code: code.replace(CLOSED_BRACKETS, "").replace(CLOSED_BRACKETS, "").replace(FINISHED, ""), lead };
}

/** Indentation shows the nesting in nearly every language. Ask in rising order. */
export function statementFinder(text: string): (offset: number) => Statement {
  const lines = text.matchAll(/^([ \t]*(?:- )?)(?!# |\/\/)\S.*/gm);
  let next = lines.next().value;
  let open: { depth: number; line: string }[] = [];
  return (offset) => {
    for (; next && next.index <= offset; next = lines.next().value) {
      const depth = next[1]?.length ?? 0;
      open = [...open.filter((outer) => outer.depth < depth), { depth, line: next[0].slice(0, REACH) }];
    }
    const { code, lead } = reduce(lineBefore(text, offset));
    return { code: [...open.slice(0, -1).map(({ line }) => reduce(line).code), code].join("\n"), lead };
  };
}
