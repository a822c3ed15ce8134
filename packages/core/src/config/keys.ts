import * as z from "zod/mini";
import { configSchema } from "./schema.ts";

/** What a key of a config file may hold, and which setting it becomes. */
export interface KeyRule {
  schema: z.ZodMiniType;
  /** The dotted name in `Config`, or a name that the file's own reader picks up. */
  target: string;
}

export type KeyRules = ReadonlyMap<string, KeyRule>;

function leavesOf(schema: z.ZodMiniType, name: string): [string, KeyRule][] {
  const inner = schema instanceof z.ZodMiniPrefault ? schema.def.innerType : schema;
  if (!(inner instanceof z.ZodMiniObject)) return [[name, { schema, target: name }]];
  return Object.entries(inner.shape).flatMap(([key, child]) =>
    leavesOf(child as z.ZodMiniType, name ? `${name}.${key}` : key),
  );
}

/** Every setting by its dotted name, but for `runners`, whose names are the user's. */
export const CONFIG_KEYS: KeyRules = new Map(leavesOf(configSchema, "").filter(([name]) => name !== "runners"));

/** A key that is another tool's name for `target`. */
export function aliasOf(target: string): KeyRule {
  return CONFIG_KEYS.get(target) as KeyRule;
}

/** The dotted names of the tables that hold the keys. */
export function sectionsOf(rules: KeyRules): Set<string> {
  const sections = new Set(["runners"]);
  for (const name of rules.keys()) {
    for (let dot = name.indexOf("."); dot > 0; dot = name.indexOf(".", dot + 1)) sections.add(name.slice(0, dot));
  }
  return sections;
}
