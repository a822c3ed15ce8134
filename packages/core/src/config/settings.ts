import { distance } from "fastest-levenshtein";
import { RalphError } from "../errors.ts";
import { checkValue, isTable, type SourceDocument } from "../source-text/document.ts";
import { oneLine } from "../system/text.ts";
import { isSafeguard, type KeyRule, type KeyRules } from "./keys.ts";
import { runnerSchema } from "./schema.ts";

/** What one file says. */
export interface Settings {
  file: string;
  /** By dotted name. A runner is one value, under `runners.<name>`. */
  values: Map<string, unknown>;
  /** Keys with no effect; a whole section as `[name]`. */
  unused: string[];
  /** One warning for each key that looks misspelt. */
  slips: string[];
}

const HINT = "Mend that value, or remove the line to get the default.";

/** The older tools' own keys that happen to look like ours. */
const FOREIGN = /^(?:stats|hats|events|templates|cli\.idle_timeout_secs|event_loop\.idle_timeout_secs|core\.\w+dir)$/;

/** `maxIterations` and `Max-Iterations` are `max_iterations`. */
function snakeCase(key: string): string {
  return key.replace(/(?<=[a-z])(?=[A-Z])|-/g, "_").toLowerCase();
}

/** Checks the table at `start` against `rules`, whose names begin with `prefix` there. Every key is accounted for. */
export function readSettings(document: SourceDocument, rules: KeyRules, start: string[] = [], prefix = ""): Settings {
  const settings: Settings = { file: document.file, values: new Map(), unused: [], slips: [] };
  const sections = new Set(
    [...rules.keys()].flatMap((name) => name.split(".").map((_, i, all) => all.slice(0, i).join("."))),
  );
  sections.add("runners");

  function entriesAt(value: unknown, path: string[]): [string, unknown][] {
    // In YAML, a key with nothing after it says nothing.
    if (value === null) return [];
    if (isTable(value)) return Object.entries(value).filter(([, child]) => child !== null);
    throw new RalphError(
      `${document.file}:${document.lineOf(path)}: ${path.join(".") || "the file"} must hold keys, not a value or a list.`,
      {
        hint: "Mend that line. `ralph config` lists the keys.",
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

  function unknownKey(section: string, value: unknown, path: string[]): void {
    const written = oneLine(path.join("."), 80);
    const meant = likelyMeant(section, snakeCase(path.at(-1) ?? ""), rules, isTable(value) ? sections : null);
    if (!meant) {
      settings.unused.push(isTable(value) ? `[${written}]` : written);
      return;
    }
    const message = `${document.file}:${document.lineOf(path)}: unknown key ${written}. Did you mean ${meant}?`;
    const guarded = [...rules].some(([name, { target }]) => `${name}.`.startsWith(`${meant}.`) && isSafeguard(target));
    if (guarded)
      throw new RalphError(message, {
        hint: "Mend or remove it: Ralph does not run without a limit or a gate that you meant to set.",
      });
    settings.slips.push(message);
  }

  function visit(table: unknown, section: string, parent: string[]): void {
    for (const [key, value] of entriesAt(table, parent)) {
      const name = section ? `${section}.${snakeCase(key)}` : snakeCase(key);
      const path = [...parent, key];
      const rule = rules.get(name);
      if (section === "runners") readRunner(key, value, path);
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

/** The known name that `key` in `section` is a slip for. `sections` is given where the key holds a table. */
function likelyMeant(section: string, key: string, rules: KeyRules, sections: Set<string> | null): string | undefined {
  const prefix = section ? `${section}.` : "";
  if (FOREIGN.test(prefix + key) || key.length > 80) return undefined;
  const near = [...(sections ?? rules.keys())]
    .filter((name) => name !== "" && name.startsWith(prefix) && !name.includes(".", prefix.length))
    .map((name) => ({ name, gap: gapBetween(key, name.slice(prefix.length)) }))
    .filter(({ gap }) => gap <= (key.length < 4 ? 1 : key.length < 12 ? 2 : 3))
    .sort((one, other) => one.gap - other.gap)[0]?.name;
  if (near || sections) return near;
  // A line added at the end of a file lands in whichever table comes last.
  const misplaced = ([name, { target }]: [string, KeyRule]): boolean =>
    name.endsWith(`.${key}`) && (isSafeguard(target) || section === "");
  return [...rules].find(misplaced)?.[0];
}

/** `max_cost` for `max_cost_usd` is as near as a slip of two letters. */
function gapBetween(key: string, known: string): number {
  const sharesStart =
    key.includes("_") && (known.startsWith(key) || (key.startsWith(`${known}_`) && known.includes("_")));
  return Math.min(distance(key, known), sharesStart ? 2 : Infinity);
}
