import { DESCRIPTIONS } from "../config/descriptions.ts";
import { effectiveSettings } from "../config/effective.ts";
import { CONFIG_FILE, type LoadedConfig } from "../config/load.ts";
import type { Config } from "../config/schema.ts";
import { RalphError } from "../errors.ts";
import { appendLines, splitBom } from "../source-text/splice.ts";
import { addToTable, parseToml } from "../source-text/toml.ts";
import { orRalphError } from "../system/problems.ts";

const HEADER = "# Ralph's settings for this project. `ralph config` lists them all, with the value in force.\n";

/** The settings that a new file shows, in order. One with no value appears as a comment, with this example. */
const SHOWN: Record<string, unknown> = {
  "loop.agent": "claude",
  "loop.max_iterations": null,
  "loop.max_runtime_seconds": null,
  "loop.max_cost_usd": 20,
  "loop.max_attempts_per_task": null,
  "loop.max_iterations_per_task": null,
  "loop.no_progress_limit": null,
  "loop.runner_timeout_seconds": null,
  "files.prd": "docs/PRD.md",
  "parallel.setup_command": "npm ci",
  "parallel.copy_files": [".env"],
  "gates.commands": ["npm test"],
};

/**
 * Adds the settings that no config file has yet to `existing`, or to a new file: with what `found` holds for them,
 * else their defaults. A key that ralph.yml sets is left out, because this file would override it.
 */
export function completeConfig(
  existing: string | null,
  loaded: Pick<LoadedConfig, "config" | "origins">,
  found: Record<string, unknown>,
): { text: string; added: string[] } {
  const defaults = new Map(effectiveSettings(loaded).map(({ key, value }) => [key, value]));
  let [bom, text] = splitBom(existing ?? HEADER);
  const added: string[] = [];
  for (const [key, example] of Object.entries(SHOWN)) {
    const value = found[key] ?? defaults.get(key);
    const isSet = Array.isArray(value) ? value.length > 0 : value !== null;
    if (loaded.origins.has(key) || (!isSet && existing !== null)) continue;
    const [table, name] = key.split(".") as [string, string];
    const line = isSet ? `${name} = ${tomlValue(value)}` : `# ${name} = ${tomlValue(example)}`;
    const longer = addToTable(text, table, [`# ${DESCRIPTIONS[key]}`, line]);
    if (!isToml(longer)) continue;
    text = longer;
    if (isSet) added.push(key);
  }
  const checks = (found["gates.check"] ?? []) as Config["gates"]["check"];
  const tables = checks.flatMap((check) => [
    "",
    "[[gates.check]]",
    ...Object.entries(check).map(([key, value]) => `${key} = ${tomlValue(value)}`),
  ]);
  const withChecks =
    checks.length > 0 && appendLines(text, ["", `# ${DESCRIPTIONS["gates.check"]}`, ...tables.slice(1)]);
  if (!withChecks || !isToml(withChecks)) return { text: bom + text, added };
  return { text: bom + withChecks, added: [...added, "gates.check"] };
}

/** A table that the user wrote inline, or with dotted keys, cannot be added to. */
const isToml = (text: string): boolean => !(orRalphError(() => parseToml(CONFIG_FILE, text)) instanceof RalphError);

/** A JSON string is a TOML string too. */
function tomlValue(value: unknown): string {
  return Array.isArray(value) ? `[${value.map(tomlValue).join(", ")}]` : JSON.stringify(value);
}
