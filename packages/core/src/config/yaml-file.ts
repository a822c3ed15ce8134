import * as z from "zod/mini";
import { RalphError } from "../errors.ts";
import { documentOf } from "../source-text/document.ts";
import type { Entry } from "../source-text/tree.ts";
import { parseYamlTree } from "../source-text/yaml.ts";
import { aliasOf, CONFIG_KEYS, type KeyRule, type KeyRules } from "./keys.ts";
import { readSettings, type Settings } from "./settings.ts";

const ALIASES = {
  "cli.backend": "loop.agent",
  "cli.command": "loop.agent_command",
  "event_loop.prompt": "loop.prompt",
  "event_loop.prompt_file": "loop.prompt_file",
  "event_loop.completion_promise": "loop.completion_promise",
  "event_loop.max_iterations": "loop.max_iterations",
  "event_loop.max_runtime_seconds": "loop.max_runtime_seconds",
  "event_loop.max_cost_usd": "loop.max_cost_usd",
  "event_loop.max_consecutive_failures": "loop.no_progress_limit",
  "event_loop.cooldown_delay_seconds": "loop.sleep_seconds_between_iters",
  "core.specs_dir": "files.specs_dir",
  "features.parallel": "parallel.second_run",
};

/** From before the file had sections. These beat the nested keys. */
const OLD_ALIASES = {
  agent: "loop.agent",
  prompt_file: "loop.prompt_file",
  completion_promise: "loop.completion_promise",
  max_iterations: "loop.max_iterations",
  max_runtime: "loop.max_runtime_seconds",
  max_cost: "loop.max_cost_usd",
};

function yamlRules(): KeyRules {
  // YAML reads the 3 of `args: [--retries, 3]` as a number.
  const word = z.pipe(
    z.transform((value) => (typeof value === "number" || typeof value === "boolean" ? String(value) : value)),
    z.string(),
  );
  return new Map<string, KeyRule>([
    ...Object.entries({ ...ALIASES, ...OLD_ALIASES }).map(([name, target]) => [name, aliasOf(target)] as const),
    ...CONFIG_KEYS,
    ["cli.args", { schema: z.array(word), target: "loop.agent_args" }],
    ["cli.prompt_mode", { schema: z.enum(["arg", "stdin"]), target: "prompt_mode" }],
    ["cli.prompt_flag", { schema: z.string(), target: "prompt_flag" }],
    ["memories.inject", { schema: z.enum(["auto", "manual", "none"]), target: "inject" }],
    ["features.auto_merge", { schema: z.boolean(), target: "auto_merge" }],
  ]);
}

/** ralph-orchestrator has a `hooks` key too, of another shape. */
function isForeignHooks({ key, value }: Entry): boolean {
  const isOurs = (entry: Entry): boolean => /^(?:before|after|timeout.?seconds$)/i.test(entry.key);
  if (key.toLowerCase() !== "hooks") return false;
  return value.kind === "map" ? !value.entries.some(isOurs) : value.kind === "list" || value.value !== null;
}

/** Reads ralph-orchestrator's ralph.yml. The sections of ralph.toml work there too. */
export function readYamlSettings(file: string, text: string): Settings {
  const root = parseYamlTree(file, text);
  // The last value read for a setting is the one kept.
  const isOld = (key: string): number => Number(Object.hasOwn(OLD_ALIASES, key));
  if (root?.kind === "map") root.entries.sort((one, other) => isOld(one.key) - isOld(other.key));
  const document = documentOf(file, text, root);
  const ignoresHooks = root?.kind === "map" && root.entries.some(isForeignHooks);
  const settings = readSettings(
    document,
    new Map([...yamlRules()].filter(([name]) => !(ignoresHooks && name.startsWith("hooks.")))),
  );
  const { values } = settings;
  function take<T>(name: string): T | undefined {
    const value = values.get(name) as T | undefined;
    values.delete(name);
    return value;
  }

  const autoMerge = take<boolean>("auto_merge");
  if (autoMerge !== undefined) values.set("parallel.merge_policy", autoMerge ? "auto_merge" : "manual");
  if ((take("inject") ?? "auto") !== "auto") values.set("memories.enabled", false);

  const [promptMode, promptFlag] = [take<string>("prompt_mode"), take<string>("prompt_flag")];
  if (values.get("loop.agent") === "auto") values.delete("loop.agent");
  if (values.get("loop.agent") === "custom" && !values.has("runners.custom")) {
    const command = take<string>("loop.agent_command");
    if (!command) {
      throw new RalphError(`${file}:${document.lineOf(["cli", "backend"])}: the custom backend needs cli.command.`, {
        hint: "Name the program to run, as in `command: ./agent.sh`.",
      });
    }
    const prompt = promptMode === "stdin" ? [] : [...(promptFlag ? [promptFlag] : []), "{prompt}"];
    values.set("runners.custom", { argv: [command, ...(take<string[]>("loop.agent_args") ?? []), ...prompt] });
  }
  return settings;
}
