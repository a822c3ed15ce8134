import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { RalphError } from "../errors.ts";
import { isTable } from "../source-text/document.ts";
import { readSource } from "../source-text/read.ts";
import { splitBom } from "../source-text/splice.ts";
import type { HeldSettings } from "../state/held-settings.ts";
import { insideRoot } from "../system/paths.ts";
import { listSome, oneLine } from "../system/text.ts";
import { readAssignments } from "./assignments.ts";
import { checkGatePlaces } from "./gate-places.ts";
import { CONFIG_KEYS } from "./keys.ts";
import { type Config, configSchema } from "./schema.ts";
import { type FileSettings, readTomlSettings } from "./toml-file.ts";
import { readYamlSettings } from "./yaml-file.ts";

type DeepPartial<T> = T extends readonly unknown[] ? T : T extends object ? { [K in keyof T]?: DeepPartial<T[K]> } : T;

/** Values from flags. Undefined ones are ignored. */
export type ConfigOverrides = DeepPartial<Config>;

export interface LoadOptions {
  /** A file that beats the project's own: TOML, or YAML by its ending. Default: `RALPH_CONFIG` in `env`. */
  file?: string;
  /** Words of the form `key=value`, which beat every file. */
  assignments?: readonly string[];
  /** The `[loop.modes.*]` table to apply. */
  mode?: string;
  overrides?: ConfigOverrides;
  env?: NodeJS.ProcessEnv;
  /** A file of the project's to leave unread, because it is about to be replaced. */
  without?: string;
  /** Texts to use in place of files that changed during a run. */
  held?: HeldSettings;
}

export interface LoadedConfig {
  config: Config;
  warnings: string[];
  /** The absolute path of each file read, weakest first. */
  files: string[];
  /** For each dotted key that is not at its default: the file from the root that set it, or "flag". */
  origins: Map<string, string>;
  /** Every key with no effect. The warning names only the first few. */
  unused: { file: string; key: string }[];
  /** A check's `cwd` that is not there. Not thrown here, because `status` must work while a task moves that folder. */
  missingFolder: RalphError | null;
}

export const CONFIG_FILE = ".ralph/ralph.toml";

/** Every file that is read where it exists, weakest first. */
export const CONFIG_FILES = ["ralph.yaml", "ralph.yml", CONFIG_FILE, "ralph.toml"];

const STOCK_MODES = ["speed", "quality", "exploration"];

/** These describe one agent, and would be wrong for another. */
const AGENT_DETAILS = ["loop.model", "loop.model_ladder", "loop.agent_command", "loop.agent_args"];

const isYaml = (path: string): boolean => /\.ya?ml$/i.test(path);

/** Flags, assignments, the named file, ./ralph.toml, .ralph/ralph.toml, ralph.yml and the defaults. A broken file is an error. */
export function loadConfig(root: string, options: LoadOptions = {}): LoadedConfig {
  const read = readFiles(root, options);
  const files: FileSettings[] = [...read.values()];
  if (options.assignments?.length) files.push(readAssignments(options.assignments));
  const warnings = files.flatMap(({ slips }) => slips);
  const mode = chooseMode(files, options.mode, warnings);

  const values = new Map<string, unknown>();
  const origins = new Map<string, string>();
  function apply(layer: Map<string, unknown> | undefined, origin: string): void {
    const [before, after] = [values.get("loop.agent"), layer?.get("loop.agent")];
    for (const key of before && after && before !== after ? AGENT_DETAILS : []) {
      values.delete(key);
      origins.delete(key);
    }
    for (const [key, value] of layer ?? []) {
      values.set(key, value);
      origins.set(key, origin);
    }
  }
  for (const { file, values: own, modes } of files) {
    apply(own, file);
    apply(modes?.get(mode)?.values, `${file} (mode ${mode})`);
  }
  apply(new Map(flagValues(options.overrides ?? {}, "")), "flag");

  // ralph-gold's `init` names a specs folder that it never makes.
  const specs = values.get("files.specs_dir");
  if (typeof specs === "string" && !existsSync(resolve(root, specs)) && existsSync(join(root, ".ralph/specs"))) {
    values.delete("files.specs_dir");
    origins.delete("files.specs_dir");
  }

  const unused = files.flatMap(({ file, unused: keys }) => keys.map((key) => ({ file, key })));
  if (unused.length > 0) warnings.push(noEffectWarning(files));
  const config = configSchema.parse(nested(values));
  if (config.proof.require === "proved" && !config.proof.new_checks) {
    throw new RalphError(
      `${origins.get("proof.new_checks")}: with proof.new_checks off, no task can meet proof.require.`,
      {
        hint: 'Switch new_checks on, or set require = "checked".',
      },
    );
  }
  const placeOf = files.findLast(({ placeOfCheck }) => placeOfCheck)?.placeOfCheck ?? (() => "gates.check");
  const { missingFolder, warnings: strayPaths } = checkGatePlaces(root, config.gates.check, placeOf);
  return { config, warnings: [...warnings, ...strayPaths], files: [...read.keys()], origins, unused, missingFolder };
}

function readFiles(root: string, options: LoadOptions): Map<string, FileSettings> {
  const named = options.file ?? (options.env?.RALPH_CONFIG || undefined);
  const chosen = named === undefined ? undefined : resolve(root, named);
  // As in ralph-orchestrator, a named YAML file takes the place of ralph.yml.
  const usual = CONFIG_FILES.filter((file) => file !== options.without && !(chosen && isYaml(chosen) && isYaml(file)))
    .map((file) => join(root, file))
    .filter((path) => path !== chosen);
  const read = new Map<string, FileSettings>();
  for (const path of chosen ? [...usual, chosen] : usual) {
    const file = insideRoot(root, path) ?? path;
    const text = options.held?.has(path) ? (options.held.get(path) ?? null) : readSource(path, file);
    if (text !== null) read.set(path, (isYaml(path) ? readYamlSettings : readTomlSettings)(file, splitBom(text)[1]));
    else if (path === chosen) {
      throw new RalphError(`The config file ${file} does not exist.`, { hint: "Check --config and RALPH_CONFIG." });
    }
  }
  return read;
}

function chooseMode(files: readonly FileSettings[], flag: string | undefined, warnings: string[]): string {
  const fromFile = files.findLast(({ mode }) => mode)?.mode;
  const name = (flag ?? fromFile?.name ?? "speed").toLowerCase();
  const defined = [...new Set(files.flatMap(({ modes }) => [...(modes?.keys() ?? [])]))];
  if (defined.includes(name)) return name;
  const problem = `there is no [loop.modes.${oneLine(name, 40)}] in the config`;
  if (!STOCK_MODES.includes(name)) {
    throw new RalphError(`${flag === undefined ? fromFile?.place() : "--mode: "}${problem}.`, {
      hint: defined.length > 0 ? `The modes are ${listSome(defined)}.` : `Add that table to ${CONFIG_FILE}.`,
    });
  }
  if (flag !== undefined) warnings.push(`--mode has no effect: ${problem}.`);
  return name;
}

function flagValues(table: object, section: string): [string, unknown][] {
  return Object.entries(table).flatMap(([key, value]): [string, unknown][] => {
    const name = section ? `${section}.${key}` : key;
    if (value === undefined) return [];
    if (isTable(value) && section !== "runners") return flagValues(value, name);
    const schema = CONFIG_KEYS.get(name)?.schema;
    if (!schema || schema.safeParse(value).success) return [[name, value]];
    throw new RalphError(`The command line sets ${name} to ${oneLine(JSON.stringify(value))}, which it cannot be.`, {
      hint: "Add --help to see what each option takes.",
    });
  });
}

function nested(values: ReadonlyMap<string, unknown>): Record<string, unknown> {
  const top: Record<string, unknown> = {};
  for (const [name, value] of values) {
    const path = name.startsWith("runners.") ? ["runners", name.slice("runners.".length)] : name.split(".");
    let table = top;
    for (const key of path.slice(0, -1)) {
      table[key] ??= Object.create(null);
      table = table[key] as Record<string, unknown>;
    }
    table[path.at(-1) as string] = value;
  }
  return top;
}

function noEffectWarning(files: readonly FileSettings[]): string {
  const parts = files
    .filter(({ unused }) => unused.length > 0)
    .map(({ file, unused }) => {
      const sections = unused.filter((name) => name.startsWith("["));
      const keys = unused.filter((name) => !name.startsWith("["));
      const room = Math.min(20, Math.max(sections.length, 8));
      return `${file}: ${listSome([...sections, ...keys], room)}`;
    });
  return `These have no effect in ${parts.join("; nor in ")}.`;
}
