import { type Node as JsonNode, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { DEEPEST_NESTING } from "../system/fields.ts";
import { documentOf, type SourceDocument } from "./document.ts";
import { lineAt } from "./splice.ts";
import { syntaxError } from "./syntax-error.ts";
import { type SourceNode, scalar, tooDeep } from "./tree.ts";

/** Parses JSON that a person may have typed, comments and last commas included. A mistake is reported as `file:line`. */
export function parseJsonDocument(file: string, text: string): SourceDocument {
  return documentOf(file, text, parseJsonTree(file, text));
}

/** Null for a text that holds no value. */
export function parseJsonTree(file: string, text: string): SourceNode | null {
  function convert(node: JsonNode, depth: number): SourceNode {
    if (depth > DEEPEST_NESTING) throw tooDeep(file, lineAt(text, node.offset));
    const start = node.offset;
    const end = start + node.length;
    const children = node.children ?? [];
    if (node.type === "array") {
      return { kind: "list", flow: true, start, end, items: children.map((child) => convert(child, depth + 1)) };
    }
    if (node.type !== "object") return scalar(node.value, text, start, end);
    const entries = children.map((property) => {
      const [key, child] = property.children as [JsonNode, JsonNode];
      const value = convert(child, depth + 1);
      return { key: key.value, start: key.offset, keyEnd: key.offset + key.length, end: value.end, value };
    });
    return { kind: "map", flow: true, start, end, entries };
  }

  try {
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [error] = errors;
    if (error) {
      const problem = printParseErrorCode(error.error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase();
      throw syntaxError({ file, text, language: "JSON" }, lineAt(text, error.offset), problem);
    }
    return root ? convert(root, 0) : null;
  } catch (error) {
    throw error instanceof RangeError ? tooDeep(file, 1) : error;
  }
}
