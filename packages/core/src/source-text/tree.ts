import { RalphError } from "../errors.ts";
import { DEEPEST_NESTING } from "../system/fields.ts";
import type { Span } from "./splice.ts";

/** A value of a JSON or YAML file, and where it stands. `flow` means in brackets, as all of JSON is. */
export type SourceNode = ScalarNode | ListNode | MapNode;

export interface ScalarNode extends Span {
  kind: "scalar";
  value: unknown;
  /** A string's value; anything else as it was typed, so that the id 1.10 is not 1.1. "" for null. */
  text: string;
}

export interface ListNode extends Span {
  kind: "list";
  flow: boolean;
  items: SourceNode[];
}

export interface MapNode extends Span {
  kind: "map";
  flow: boolean;
  entries: Entry[];
}

export interface Entry extends Span {
  key: string;
  keyEnd: number;
  value: SourceNode;
  /** It came through a YAML merge key, and stands in another map. */
  inherited?: boolean;
}

export function tooDeep(file: string, line: number): RalphError {
  return new RalphError(`${file}:${line}: values are nested more than ${DEEPEST_NESTING} deep.`, {
    hint: "Flatten that value.",
  });
}

export function scalar(value: unknown, source: string, start: number, end: number): ScalarNode {
  const text = typeof value === "string" ? value : value === null ? "" : source.slice(start, end);
  return { kind: "scalar", value, text, start, end };
}
