import type { Argv, Options } from "yargs";

export interface JsonArgs {
  json?: boolean;
  format?: string;
}

/** Adds `--json` and `--format`, which every command that reports takes. */
export function withJsonFlags<T>(
  parser: Argv<T>,
  moreFormats: string[] = [],
  describe = "Output format",
): Argv<T & JsonArgs> {
  return parser
    .option("json", switchFlag("Print JSON"))
    .option("format", { ...textFlag(describe), choices: ["text", "table", "json", ...moreFormats] });
}

export function wantsJson(args: JsonArgs): boolean {
  return args.json === true || args.format === "json";
}

export const switchFlag = (describe: string): { type: "boolean"; describe: string } => ({ type: "boolean", describe });

export const YES_FLAG = { alias: "y", type: "boolean", describe: "Do not ask" } as const;

/** Given twice, the later value wins. */
export function textFlag(describe: string): Options & { coerce(value: string | string[]): string } {
  return { type: "string", requiresArg: true, describe, coerce: (value) => [value].flat().at(-1) ?? "" };
}

/** Given twice, both values count. */
export function repeatableFlag(describe: string): { type: "string"; array: true; requiresArg: true; describe: string } {
  return { type: "string", array: true, requiresArg: true, describe: `${describe}; repeatable` };
}

type NumberFlag = Options & { coerce(value: unknown): number };

function numberFlag(name: string, describe: string, pattern: RegExp, expected: string): NumberFlag {
  return {
    // yargs's own number type turns "two" into NaN without a word. With both, it keeps the text and shows [number].
    type: "string",
    number: true,
    requiresArg: true,
    describe,
    coerce(value: unknown): number {
      const text = String(Array.isArray(value) ? value.at(-1) : value);
      if (pattern.test(text)) return Number(text);
      throw new Error(`--${name} needs ${expected}, not "${text}".`);
    },
  };
}

export const countFlag = (name: string, describe: string, least: 0 | 1 = 1): NumberFlag =>
  numberFlag(name, describe, least ? /^0*[1-9]\d{0,14}$/ : /^\d{1,15}$/, `a whole number of ${least} or more`);

export const amountFlag = (name: string, describe: string): NumberFlag =>
  numberFlag(name, describe, /^(?=.*[1-9])\d*\.?\d+$/, "a number above 0");
