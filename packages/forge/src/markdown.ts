// Words that are not Ralph's must mention nobody, close nothing and link nowhere once they are on a forge.
import { clip, oneLine, plainText } from "@ralph/core/system/text";

const CLOSING =
  /\b(clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|reopen(?:s|ed)?):?\s*(?=(?:[\w.-]+\/[\w.-]+)?[#!]\d|GH-\d|https?:\/\/\S+\/(?:issues|pulls?)\/\d)/gi;

/** "Fixes #7" becomes "Fixes issue #7", which closes nothing. For commit messages, where nothing can be escaped. */
export const withoutClosing = (text: string): string => text.replace(CLOSING, "$1 issue ");

/** A space of no width breaks a mention or a reference, even for a forge that looks into code. */
export const inert = (text: string): string =>
  withoutClosing(plainText(text)).replace(/@(?=\w)|[#!](?=\d)|\bGH-(?=\d)|<(?=!--)/gi, "$&\u200b");

/** One line of running text. */
export const inline = (text: string, maxLength = 300): string =>
  inert(oneLine(text, maxLength))
    .replace(/[\\`*_[\]<>|~&$]/g, "\\$&")
    .replace(/:(?=\/\/)|\bwww(?=\.)/gi, "$&\u200b");

/** A block that nothing in the text can close. */
export function block(text: string, maxLength = 4000): string {
  const content = inert(clip(text.trim(), maxLength));
  const fence = "`".repeat(Math.max(2, ...(content.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return content && `${fence}text\n${content}\n${fence}`;
}
