import { createRequire } from "node:module";
import type * as Yaml from "yaml";
import { RalphError } from "../errors.ts";
import { DEEPEST_NESTING } from "../system/fields.ts";
import { lineAt } from "./splice.ts";
import { syntaxError } from "./syntax-error.ts";
import { type Entry, type SourceNode, scalar, tooDeep } from "./tree.ts";

/** In characters, were every alias written out. A few lines can stand for gigabytes. */
const LARGEST_EXPANSION = 10_000_000;

/** Loading the library takes longer than the rest of `ralph status`. A bundler follows only a bare `require`. */
export function loadYaml(): typeof Yaml {
  return typeof require === "function" ? require("yaml") : createRequire(import.meta.url)("yaml");
}

/** Null for a text that holds no value. */
export function parseYamlTree(file: string, text: string): SourceNode | null {
  const yaml = loadYaml();
  const anchors = new Map<string, { target: SourceNode; length: number }>();
  let expansion = 0;
  const invalid = (offset: number, problem: string): RalphError =>
    syntaxError({ file, text, language: "YAML" }, lineAt(text, offset), problem);

  function convert(node: Yaml.ParsedNode | null, at: number, depth: number): SourceNode {
    if (depth > DEEPEST_NESTING) throw tooDeep(file, lineAt(text, at));
    if (!node) return scalar(null, text, at, at);
    const [start, end] = node.range;
    if (yaml.isAlias(node)) {
      const anchor = anchors.get(node.source);
      if (!anchor) throw invalid(start, `no anchor is named ${node.source}; put a value that starts with * in quotes`);
      expansion += anchor.length;
      if (expansion <= LARGEST_EXPANSION) return { ...anchor.target, start, end };
      throw new RalphError(
        `${file}:${lineAt(text, start)}: the aliases stand for more than ${LARGEST_EXPANSION / 1e6} MB.`,
        {
          hint: "Use fewer aliases, or smaller anchors.",
        },
      );
    }
    const expansionBefore = expansion;
    let result: SourceNode;
    if (yaml.isScalar(node)) {
      // A block scalar's range takes in the line ends after it.
      result = scalar(node.value, text, start, start + text.slice(start, end).trimEnd().length);
    } else if (yaml.isSeq(node)) {
      const items = node.items.map((item) => convert(item as Yaml.ParsedNode, start, depth + 1));
      result = { kind: "list", flow: !!node.flow, start, end: node.flow ? end : (items.at(-1)?.end ?? end), items };
    } else {
      const own = convertPairs(node, depth);
      const entries = [...own.flatMap(inheritedEntries), ...own.filter(({ key }) => key !== "<<")];
      const first = node.flow ? start : (own[0]?.start ?? start);
      result = {
        kind: "map",
        flow: !!node.flow,
        start: first,
        end: node.flow ? end : (own.at(-1)?.end ?? end),
        entries,
      };
    }
    if (node.anchor) anchors.set(node.anchor, { target: result, length: end - start + expansion - expansionBefore });
    return result;
  }

  function convertPairs(map: Yaml.YAMLMap.Parsed, depth: number): Entry[] {
    const seen = new Set<string>();
    return map.items.map((pair) => {
      const name = convert(pair.key, map.range[0], depth + 1);
      const key = name.kind === "scalar" ? name.text : text.slice(name.start, name.end);
      if (seen.has(key)) throw invalid(name.start, `the key "${key}" is there twice`);
      seen.add(key);
      const value = convert(pair.value, name.end, depth + 1);
      // On a line of its own, `key:` and a no-break space is valid YAML, and reads as text.
      if (
        value.kind === "scalar" &&
        /^[\w-]+:\u00a0/.test(text.slice(value.start, value.end)) &&
        text.slice(name.end, value.start).includes("\n")
      ) {
        throw invalid(value.start, "a no-break space");
      }
      return { key, start: name.start, keyEnd: name.end, end: value.end, value };
    });
  }

  try {
    // The library's own search for repeated keys takes quadratic time.
    const document = yaml.parseDocument(text, { uniqueKeys: false, prettyErrors: false });
    const [error] = document.errors;
    if (error?.code === "RESOURCE_EXHAUSTION") throw tooDeep(file, lineAt(text, error.pos[0]));
    if (error) throw invalid(error.pos[0], error.code === "MULTIPLE_DOCS" ? "a second document" : error.message);
    const root = convert(document.contents, 0, 0);
    return root.kind === "scalar" && root.value === null ? null : root;
  } catch (error) {
    throw error instanceof RangeError ? tooDeep(file, 1) : error;
  }
}

function inheritedEntries({ key, value }: Entry): Entry[] {
  if (key !== "<<") return [];
  const maps = value.kind === "list" ? value.items.toReversed() : [value];
  const entries = maps.flatMap((map) => (map.kind === "map" ? map.entries : []));
  return [...new Map(entries.map((entry) => [entry.key, { ...entry, inherited: true }])).values()];
}
