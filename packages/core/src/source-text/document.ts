import type * as z from "zod/mini";
import { RalphError } from "../errors.ts";
import { type Fields, isFields } from "../system/fields.ts";
import { clip, oneLine } from "../system/text.ts";
import { lineAt } from "./splice.ts";
import type { SourceNode } from "./tree.ts";

export type KeyPath = readonly PropertyKey[];

/** A settings file's data, and the way from a value back to its line. */
export interface SourceDocument {
  file: string;
  value: unknown;
  /** The line of the deepest part of `path` that the file has. */
  lineOf(path: KeyPath): number;
}

/** TOML has dates, which are objects but hold no keys. */
export function isTable(value: unknown): value is Fields {
  return isFields(value) && !(value instanceof Date);
}

export function documentOf(file: string, text: string, root: SourceNode | null): SourceDocument {
  // Aliases share their contents, so that a few lines of YAML cannot grow to fill the memory.
  const converted = new Map<object, unknown>();
  function convert(node: SourceNode): unknown {
    if (node.kind === "scalar") return node.value;
    const contents = node.kind === "list" ? node.items : node.entries;
    const value =
      converted.get(contents) ??
      (node.kind === "list"
        ? node.items.map(convert)
        : Object.fromEntries(node.entries.map((entry) => [entry.key, convert(entry.value)])));
    converted.set(contents, value);
    return value;
  }
  return {
    file,
    value: root && convert(root),
    lineOf(path) {
      let node = root ?? undefined;
      let offset = node?.start ?? 0;
      for (const step of path) {
        const entry = node?.kind === "map" ? node.entries.findLast(({ key }) => key === step) : undefined;
        node = node?.kind === "list" ? node.items[Number(step)] : entry?.value;
        offset = (entry ?? node)?.start ?? offset;
      }
      return lineAt(text, offset);
    },
  };
}

/** Checks `value`, which stands at `path` in the document, and reports the first mistake in plain words. */
export function checkValue<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  place: { document: SourceDocument; path: KeyPath; hint: string },
): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  const path = [...place.path, ...issue.path];
  const name = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`)).join("");
  const problem = issue.input === undefined ? "is missing" : `must be ${expectation(issue)}, not ${shown(issue.input)}`;
  const { file, lineOf } = place.document;
  throw new RalphError(`${file}:${lineOf(path)}: ${oneLine(name.slice(1)) || "the file"} ${problem}.`, {
    hint: place.hint,
  });
}

const TYPE_NAMES: Record<string, string> = {
  string: "text in quotes",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list in [ ]",
  object: "a set of keys",
};

function expectation(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return TYPE_NAMES[issue.expected] ?? issue.expected;
    case "invalid_value":
      return issue.values.map((value) => JSON.stringify(value)).join(" or ");
    case "too_small":
      if (issue.origin === "string" || issue.origin === "array") return "filled in";
      return issue.inclusive ? `${issue.minimum} or more` : `above ${issue.minimum}`;
    case "too_big":
      return issue.origin === "string" ? `at most ${issue.maximum} characters long` : `${issue.maximum} or less`;
    case "invalid_format":
      return issue.format === "url" ? "an http or https URL" : `a valid ${issue.format}`;
    case "custom":
    case "invalid_union":
      return issue.message;
    default:
      return "something else";
  }
}

function shown(value: unknown): string {
  if (Array.isArray(value)) return value.length === 0 ? "an empty list" : "a list";
  if (isTable(value)) return "a set of keys";
  return typeof value === "string" ? JSON.stringify(clip(value, 60)) : String(value);
}
