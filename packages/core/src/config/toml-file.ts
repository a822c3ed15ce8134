import * as z from "zod/mini";
import { isTable } from "../source-text/document.ts";
import { parseToml } from "../source-text/toml.ts";
import { CONFIG_KEYS, type KeyRules } from "./keys.ts";
import { readSettings, type Settings } from "./settings.ts";

export interface FileSettings extends Settings {
  /** The mode that the file chooses, and where it does. */
  mode?: { name: string; place(): string };
  /** `[loop.modes.*]`, whose values beat the file's `[loop]`. */
  modes?: Map<string, Settings>;
}

const RULES: KeyRules = new Map([
  ...CONFIG_KEYS,
  ["loop.mode", { schema: z.string(), target: "mode" }],
  ["loop.modes", { schema: z.record(z.string(), z.unknown()), target: "modes" }],
]);

export function readTomlSettings(file: string, text: string): FileSettings {
  const document = parseToml(file, text);
  const settings: FileSettings = readSettings(document, RULES);
  const { values } = settings;

  const top = document.value as Record<string, unknown>;
  const loopKey = spelling(top, "loop");
  const modesPath = [loopKey, spelling(top[loopKey], "modes")];
  settings.modes = new Map();
  for (const name of Object.keys(values.get("modes") ?? {})) {
    const mode = readSettings(document, CONFIG_KEYS, [...modesPath, name], "loop");
    settings.modes.set(name.toLowerCase(), mode);
    settings.unused.push(...mode.unused);
    settings.slips.push(...mode.slips);
  }
  const name = values.get("mode") as string | undefined;
  if (name) settings.mode = { name, place: () => `${file}:${document.lineOf([loopKey, "mode"])}: ` };
  values.delete("mode");
  values.delete("modes");
  return settings;
}

function spelling(table: unknown, key: string): string {
  return Object.keys(isTable(table) ? table : {}).find((written) => written.toLowerCase() === key) ?? key;
}
