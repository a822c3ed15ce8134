// ralph-orchestrator's `-c key=value`.
import { isTable } from "../source-text/document.ts";
import type { Fields } from "../system/fields.ts";
import type { Settings } from "./settings.ts";
import { readYamlSettings } from "./yaml-file.ts";

const ASSIGNMENT = /^([\w-]+(?:\.[\w-]+)*)=(.*)$/s;

export const isAssignment = (word: string): boolean => ASSIGNMENT.test(word);

function parseValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Read as a ralph.yml with those keys, so that both tools' names work, and a mistake gets the same message. */
export function readAssignments(words: readonly string[]): Settings {
  const top: Fields = Object.create(null);
  for (const word of words) {
    const [, name = "", value = ""] = ASSIGNMENT.exec(word) ?? [];
    const path = name.split(".");
    let table = top;
    for (const key of path.slice(0, -1)) {
      if (!Object.hasOwn(table, key) || !isTable(table[key])) table[key] = Object.create(null);
      table = table[key] as Fields;
    }
    table[path.at(-1) as string] = parseValue(value);
  }
  return readYamlSettings("--config", JSON.stringify(top));
}
