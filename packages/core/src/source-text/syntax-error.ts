import { RalphError } from "../errors.ts";
import { oneLine } from "../system/text.ts";

/** Mistakes that are hard to see, and for which a parser's own words mislead. */
const HIDDEN_CAUSES: [inLine: RegExp, cause: string][] = [
  [/\r./, "its lines end in CR alone; save it with LF or CRLF"],
  [/^\s*(?:```|~~~)/, "it holds a Markdown code fence"],
  [/^(?:<{7}|={7}|>{7})/, "it holds the marks of a merge conflict"],
  [/\u00a0/, "the line holds a no-break space; type an ordinary one"],
  [/[“”]/, "the line holds curly quotes; type straight ones"],
];

/** Any character may stand in these. */
const TEXT_OR_COMMENT = /"(?:[^"\\]|\\.)*"|'[^']*'|(?:#|\/\/).*/g;

export function syntaxError(
  source: { file: string; text: string; language: string },
  line: number,
  problem: string,
  hint = "Correct that line. Ralph has not changed the file.",
): RalphError {
  const written = source.text.split("\n", line).at(-1)?.slice(0, 500) ?? "";
  const syntax = written.replace(TEXT_OR_COMMENT, "x");
  const cause = HIDDEN_CAUSES.find(([pattern]) => pattern.test(syntax))?.[1] ?? oneLine(problem);
  return new RalphError(`${source.file}:${line}: not valid ${source.language} (${cause}).`, { hint });
}
