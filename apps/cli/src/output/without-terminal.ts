import { plainText } from "@ralph/core/system/text";
import type { Context } from "../context.ts";
import type { Output } from "./output.ts";

/** For a server on standard input and output: what shared code would print or ask must not get between its messages. */
export function withoutTerminal(context: Context, say: (text: string, tone: "plain" | "warning") => void): Context {
  const output: Output = {
    columns: null,
    line: (text = "") => say(plainText(text), "plain"),
    json: (value) => say(JSON.stringify(value), "plain"),
    warn: (text) => say(plainText(text), "warning"),
    error: (message, hint = "") => say(plainText(`${message} ${hint}`.trim()), "warning"),
    style: (_, text) => plainText(text),
  };
  return { ...context, interactive: false, output };
}
