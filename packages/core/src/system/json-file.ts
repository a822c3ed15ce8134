import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { RalphError } from "../errors.ts";

/** The 1-based line that holds `offset`. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** Parses JSON that a person may have typed. A mistake is reported as `file:line`. */
export function parseUserJson(text: string, file: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return value;
  const problem = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  throw new RalphError(`${file}:${lineAt(text, first.offset)}: not valid JSON (${problem}).`, {
    hint: "Mend that line. Ralph has not changed the file.",
  });
}
