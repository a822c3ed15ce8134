import { plainText } from "@ralph/core/system/text";
import type { Output } from "./output.ts";

const NARROWEST = 30;

/** Text that starts at `column`, with its further lines below its first. On a terminal it breaks between words. */
export function hanging({ columns }: Output, column: number, text: string): string {
  const width = Math.max(NARROWEST, (columns ?? Infinity) - column);
  return plainText(text)
    .split("\n")
    .flatMap((line) => (line.length > width ? wrap(line, width) : line))
    .join("\n")
    .replace(/\n(?=.)/g, `\n${" ".repeat(column)}`);
}

/** Breaks at spaces only. A word that is wider than `width` gets a line of its own. */
function wrap(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, "g")) ?? [];
}
