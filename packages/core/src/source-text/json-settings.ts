import { distance } from "fastest-levenshtein";
import type * as z from "zod/mini";
import { RalphError } from "../errors.ts";
import { checkValue, isTable, type KeyPath } from "./document.ts";
import { parseJsonDocument } from "./json.ts";
import { plainKey } from "./keys.ts";
import { splitBom } from "./splice.ts";

export interface JsonShape<Schema> {
  schema: Schema;
  /** The keys at the top, and in the items of lists. They may be written in any letter case. */
  keys: readonly string[];
  /** Shows a valid file. */
  hint: string;
}

/** Reads a small JSON file that a person wrote. Other keys are let through, unless they look like a slip for one of ours. */
export function parseJsonSettings<Schema extends z.ZodMiniType>(
  file: string,
  source: string,
  { schema, keys, hint }: JsonShape<Schema>,
): z.output<Schema> {
  const [, text] = splitBom(source);
  const document = parseJsonDocument(file, text);
  if (document.value === null) throw new RalphError(`${file}:1: the file is empty.`, { hint });

  function respell(value: unknown, path: KeyPath): unknown {
    if (!isTable(value)) return value;
    const entries = Object.entries(value).map(([key, child]) => {
      const known = keys.find((name) => plainKey(name) === plainKey(key));
      const meant = known ? undefined : keys.find((name) => key.length > 5 && distance(name, key.slice(0, 40)) <= 2);
      if (meant) {
        const problem = `unknown key "${key}". Did you mean "${meant}"?`;
        throw new RalphError(`${file}:${document.lineOf([...path, key])}: ${problem}`, { hint });
      }
      const items = known && Array.isArray(child) && child.map((item, index) => respell(item, [...path, key, index]));
      return [known ?? key, items || child];
    });
    return Object.fromEntries(entries.filter(([, child]) => child !== null));
  }
  return checkValue(schema, respell(document.value, []), { document, path: [], hint });
}
