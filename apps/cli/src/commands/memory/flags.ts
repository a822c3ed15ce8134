import { RalphError } from "@ralph/core/errors";
import { MEMORY_TYPES, type MemoryType, splitTags } from "@ralph/core/memories/format";
import type { Argv, Options } from "yargs";
import type { Context } from "../../context.ts";
import { agentWorkspace, refuseGlobal, type ScopeArgs } from "../../project/scope.ts";
import { type JsonArgs, withJsonFlags } from "../../usage/flags.ts";

export function withFormatFlags<T>(parser: Argv<T>): Argv<T & JsonArgs> {
  return withJsonFlags(parser, ["markdown", "quiet"], "Output format; quiet prints ids");
}

/** Takes `a,b` as well as the flag twice. */
const listOf = (value: unknown): string[] => [...new Set(splitTags([value].flat().join(",")))];

export function tagsFlag(describe: string): Options & { coerce(value: unknown): string[] } {
  return { type: "string", requiresArg: true, describe, coerce: listOf };
}

export function typesFlag(describe: string): Options & { coerce(value: unknown): MemoryType[] } {
  function toType(word: string): MemoryType {
    const type = MEMORY_TYPES.find((name) => [name, `${name}s`, `${name}es`].includes(word.toLowerCase()));
    if (!type) throw new Error(`--type needs one of ${MEMORY_TYPES.join(", ")}, not "${word}".`);
    return type;
  }
  return {
    alias: "t",
    type: "string",
    requiresArg: true,
    describe: `${describe}: ${MEMORY_TYPES.join(", ")}`,
    coerce: (value) => listOf(value).map(toType),
  };
}

/** The root for a command that is about one project's memories. */
export async function oneProject(
  args: ScopeArgs,
  context: Context,
  reason = "each memory belongs to one project",
): Promise<string> {
  refuseGlobal(args, reason);
  return (await agentWorkspace(args, context)).projectRoot;
}

export function noSuchMemory(id: string, project: string): RalphError {
  return new RalphError(`${project} has no memory ${id}.`, { hint: "`ralph tools memory list` shows the ids." });
}
