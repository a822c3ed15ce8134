import { parse, TomlError } from "smol-toml";
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import type { SourceDocument } from "./document.ts";
import { appendLines, lineEnding } from "./splice.ts";
import { syntaxError } from "./syntax-error.ts";

export function parseToml(file: string, text: string): SourceDocument {
  try {
    let places: Place[] | undefined;
    return {
      file,
      // The parser keeps the CR in a string of several lines, where a shell would take it for part of a word.
      value: parse(text.replaceAll("\r\n", "\n")),
      lineOf(path) {
        places ??= placesIn(text);
        const within = places.filter((place) => place.path.every((step, index) => step === path[index]));
        const below = places.find((place) => path.every((step, index) => step === place.path[index]));
        return (below ?? within.sort((one, other) => other.path.length - one.path.length)[0])?.line ?? 1;
      },
    };
  } catch (cause) {
    if (!(cause instanceof TomlError)) throw cause;
    const problem = cause.message.split("\n")[0]?.replace("Invalid TOML document: ", "") ?? "";
    const hint =
      'Correct that line. Text needs quotes, as in agent = "claude", and each key and [table] may appear once.';
    throw syntaxError({ file, text, language: "TOML" }, cause.line, problem, hint);
  }
}

/** Puts `lines` at the end of a top-level table, which is begun if need be. Nothing else moves. */
export function addToTable(text: string, table: string, lines: readonly string[]): string {
  const headers = placesIn(text).filter((place) => place.isHeader);
  const index = headers.findIndex(({ path }) => path.length === 1 && String(path[0]).toLowerCase() === table);
  if (index < 0) return appendLines(text, [...(text.trim() === "" ? [] : [""]), `[${table}]`, ...lines]);
  const eol = lineEnding(text);
  const all = text.split(/(?<=\n)/);
  let end = (headers[index + 1]?.line ?? all.length + 1) - 1;
  // Comments just above the next table are that table's.
  while (headers[index + 1] && /^\s*#/.test(all[end - 1] ?? "")) end--;
  while (all[end - 1]?.trim() === "") end--;
  const before = all.slice(0, end).join("");
  return before + (before.endsWith("\n") ? "" : eol) + lines.join(eol) + eol + all.slice(end).join("");
}

interface Place {
  path: (string | number)[];
  line: number;
  isHeader: boolean;
}

/** Where each table and key of valid TOML starts. smol-toml, which reads the values, keeps no positions. */
function placesIn(text: string): Place[] {
  function placesOf(node: AST.TOMLTable | AST.TOMLKeyValue, table: Place["path"]): Place[] {
    const { line } = node.loc.start;
    if (node.type === "TOMLKeyValue")
      return [{ path: [...table, ...getStaticTOMLValue(node.key)], line, isHeader: false }];
    const path = node.resolvedKey;
    return [{ path, line, isHeader: true }, ...node.body.flatMap((pair) => placesOf(pair, path))];
  }
  try {
    const [top] = parseTOML(text.replace(/^\ufeff/, ""), { tomlVersion: "1.1" }).body;
    return top.body.flatMap((node) => placesOf(node, []));
  } catch (error) {
    // This parser is the stricter one, as about February 30. A missing line number must not hide the real message.
    if (error instanceof ParseError) return [];
    throw error;
  }
}
