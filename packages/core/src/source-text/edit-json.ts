import { isDeepStrictEqual } from "node:util";
import { applyEdits, type FormattingOptions, modify } from "jsonc-parser";
import { type Fields, isFields, parseJson } from "../system/fields.ts";
import { lineEnding } from "./splice.ts";

/** The line ends and indentation that a JSON text uses. */
export function jsonLayout(text: string): Required<Pick<FormattingOptions, "eol" | "insertSpaces" | "tabSize">> {
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? "  ";
  return { eol: lineEnding(text), insertSpaces: indent[0] === " ", tabSize: indent.length };
}

/** Makes `text`, which spells `before`, spell `after`. Its layout stays. */
export function rewriteJson(text: string, before: Fields, after: Fields): string {
  const layout = jsonLayout(text);
  if (text.trim() === "" || parseJson(text) !== undefined) {
    const printed = JSON.stringify(after, null, layout.insertSpaces ? layout.tabSize : "\t");
    return `${printed}\n`.replaceAll("\n", layout.eol);
  }
  // It may hold comments, so only what differs is touched.
  return differences(before, after, []).reduce(
    (edited, { path, value }) => applyEdits(edited, modify(edited, path, value, { formattingOptions: layout })),
    text,
  );
}

type Path = (string | number)[];

function differences(before: unknown, after: unknown, path: Path): { path: Path; value: unknown }[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (isFields(before) && isFields(after) && Object.keys(before).every((key) => key in after)) {
    return Object.keys(after).flatMap((key) => differences(before[key], after[key], [...path, key]));
  }
  if (Array.isArray(before) && Array.isArray(after) && isDeepStrictEqual(before, after.slice(0, before.length))) {
    return after.slice(before.length).map((value) => ({ path: [...path, -1], value }));
  }
  return [{ path, value: after }];
}
