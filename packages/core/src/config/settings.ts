import * as z from "zod/mini";
import { RalphError } from "../errors.ts";
import { checkValue, isTable, type SourceDocument } from "../source-text/document.ts";
import { oneLine } from "../system/text.ts";
import type { PlaceOfCheck } from "./gate-places.ts";
import { type KeyRules, sectionsOf } from "./keys.ts";
import { checkSchema, runnerSchema } from "./schema.ts";
import { checkKeySlip, keySlip, sectionSlip } from "./slips.ts";

/** What one file says. */
export interface Settings {
  file: string;
  /** By dotted name. A runner is one value, under `runners.<name>`. */
  values: Map<string, unknown>;
  /** Keys with no effect; a whole section as `[name]`. */
  unused: string[];
  /** One warning for each key that looks misspelt. */
  slips: string[];
  placeOfCheck?: PlaceOfCheck;
}

const HINT = "Correct that value, or remove the line to get the default.";

/** `maxIterations` and `Max-Iterations` are `max_iterations`. */
function snakeCase(key: string): string {
  return key.replace(/(?<=[a-z])(?=[A-Z])|-/g, "_").toLowerCase();
}

/** Checks the table at `start` against `rules`, whose names begin with `prefix` there. Every key is accounted for. */
export function readSettings(document: SourceDocument, rules: KeyRules, start: string[] = [], prefix = ""): Settings {
  const settings: Settings = { file: document.file, values: new Map(), unused: [], slips: [] };
  const sections = sectionsOf(rules);

  function entriesAt(value: unknown, path: string[]): [string, unknown][] {
    // In YAML, a key with nothing after it says nothing.
    if (value === null) return [];
    if (isTable(value)) return Object.entries(value).filter(([, child]) => child !== null);
    throw new RalphError(
      `${document.file}:${document.lineOf(path)}: ${path.join(".") || "the file"} must hold keys, not a value or a list.`,
      {
        hint: "Correct that line. `ralph config` lists the keys.",
      },
    );
  }

  function readRunner(name: string, value: unknown, path: string[]): void {
    const entries = entriesAt(value, path);
    for (const [key, child] of entries) {
      if (!Object.hasOwn(runnerSchema.shape, snakeCase(key))) unknownKey("runners", child, [...path, key]);
    }
    const runner = Object.fromEntries(entries.map(([key, child]) => [snakeCase(key), child]));
    const hint = 'A runner is a command in words, as in argv = ["./agent.sh", "{prompt}"].';
    settings.values.set(`runners.${name}`, checkValue(runnerSchema, runner, { document, path, hint }));
  }

  /** Any unknown key is an error here: without the one that was meant, the wrong thing would be checked. */
  function readChecks(value: unknown, path: string[]): void {
    const hint = 'Each check is a [[gates.check]] table, with command = "…", and optionally cwd and paths.';
    const tables = checkValue(z.array(z.unknown()), value, { document, path, hint });
    const placeOf: PlaceOfCheck = (index, key) => `${document.file}:${document.lineOf([...path, index, key])}`;
    const checks = tables.map((table, index) => {
      const entries = isTable(table) ? entriesAt(table, path) : null;
      for (const [key] of entries ?? []) {
        if (Object.hasOwn(checkSchema.shape, snakeCase(key))) continue;
        const meant = checkKeySlip(snakeCase(key), rules);
        const problem = `unknown key ${oneLine(key, 80)} in gates.check.${meant ? ` Did you mean ${meant}?` : ""}`;
        throw new RalphError(`${placeOf(index, key)}: ${problem}`, { hint });
      }
      const check = entries ? Object.fromEntries(entries.map(([key, child]) => [snakeCase(key), child])) : table;
      return checkValue(checkSchema, check, { document, path: [...path, index], hint });
    });
    settings.values.set("gates.check", checks);
    settings.placeOfCheck = placeOf;
  }

  function unknownKey(section: string, value: unknown, path: string[]): void {
    const written = oneLine(path.join("."), 80);
    const key = snakeCase(path.at(-1) ?? "");
    const slip = isTable(value)
      ? sectionSlip(section, key, Object.keys(value).map(snakeCase), rules)
      : keySlip(section, key, rules);
    if (!slip) {
      settings.unused.push(isTable(value) ? `[${written}]` : written);
      return;
    }
    const message = `${document.file}:${document.lineOf(path)}: unknown key ${written}. Did you mean ${slip.meant}?`;
    if (slip.serious) {
      throw new RalphError(message, {
        hint: "Correct or remove it: Ralph does not run without a limit or a gate that you meant to set.",
      });
    }
    settings.slips.push(message);
  }

  function visit(table: unknown, section: string, parent: string[]): void {
    for (const [key, value] of entriesAt(table, parent)) {
      const name = section ? `${section}.${snakeCase(key)}` : snakeCase(key);
      const path = [...parent, key];
      const rule = rules.get(name);
      if (section === "runners") readRunner(key, value, path);
      else if (name === "gates.check") readChecks(value, path);
      else if (rule) settings.values.set(rule.target, checkValue(rule.schema, value, { document, path, hint: HINT }));
      else if (sections.has(name)) visit(value, name, path);
      else unknownKey(section, value, path);
    }
  }

  visit(
    start.reduce((table, key) => (table as Record<string, unknown>)[key], document.value),
    prefix,
    start,
  );
  return settings;
}
