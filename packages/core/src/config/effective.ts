import { DESCRIPTIONS } from "./descriptions.ts";
import { CONFIG_KEYS } from "./keys.ts";
import type { LoadedConfig } from "./load.ts";

export interface EffectiveSetting {
  key: string;
  /** Null where the setting has no value. */
  value: unknown;
  /** A file, "flag" or "default". */
  source: string;
  description: string;
}

/** Every setting in the schema's order, then the runners. */
export function effectiveSettings({ config, origins }: Pick<LoadedConfig, "config" | "origins">): EffectiveSetting[] {
  const settings = [...CONFIG_KEYS.keys()].map((key) => ({
    key,
    value: key.split(".").reduce<unknown>((table, name) => (table as Record<string, unknown>)[name], config) ?? null,
    source: origins.get(key) ?? "default",
    description: DESCRIPTIONS[key] ?? "",
  }));
  const runners = Object.entries(config.runners).flatMap(([name, runner]) =>
    Object.entries(runner).map(([field, value]) => ({
      key: `runners.${name}.${field}`,
      value,
      source: origins.get(`runners.${name}`) ?? "default",
      description: field === "argv" ? "The runner's command, in words." : "How to read the runner's output.",
    })),
  );
  return [...settings, ...runners];
}
