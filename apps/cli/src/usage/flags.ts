import type { Argv, Options } from "yargs";

/** Adds `--json` and `--format`, which every command that reports takes. */
export function withJsonFlags<T>(parser: Argv<T>): Argv<T & { json: boolean | undefined; format: string | undefined }> {
  return parser
    .option("json", { type: "boolean", describe: "Print JSON" })
    .option("format", { type: "string", choices: ["text", "table", "json"], describe: "Output format" });
}

export function wantsJson(args: { json?: boolean; format?: string }): boolean {
  return args.json === true || args.format === "json";
}

/** Given twice, the later value wins. */
export function textFlag(describe: string): Options & { coerce(value: string | string[]): string } {
  return { type: "string", requiresArg: true, describe, coerce: (value) => [value].flat().at(-1) ?? "" };
}

type NumberFlag = Options & { coerce(value: unknown): number };

function numberFlag(name: string, describe: string, pattern: RegExp, expected: string): NumberFlag {
  return {
    // yargs's own number type turns "two" into NaN without a word.
    type: "string",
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
