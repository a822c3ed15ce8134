import { effectiveSettings } from "@ralph/core/config/effective";
import { configSchema } from "@ralph/core/config/schema";
import { code, prose } from "./markdown.ts";

/** Every key with its default, under the name of its table. */
export function configReference(): string {
  const tables = new Map<string, string[]>();
  for (const { key, value, description } of effectiveSettings({ config: configSchema.parse({}), origins: new Map() })) {
    const table = key.replace(/\..*/, "");
    const fallback = value === null ? "" : ` (${code(JSON.stringify(value))})`;
    tables.set(table, [...(tables.get(table) ?? []), `- ${code(key)}${fallback}: ${prose(description)}`]);
  }
  return [...tables].map(([table, lines]) => `### ${table}\n\n${lines.join("\n")}`).join("\n\n");
}
