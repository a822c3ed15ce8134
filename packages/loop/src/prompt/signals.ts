import { oneLine } from "@ralph/core/system/text";

/** The last line that is not blank, without the Markdown emphasis that models like to add. */
export function lastLine(text: string): string {
  const trimmed = text.trimEnd();
  return trimmed
    .slice(trimmed.lastIndexOf("\n") + 1)
    .trim()
    .replace(/^(\*\*|`)(.+)\1$/, "$2");
}

/** The promise counts only as the whole last line, so that a mention of it does not. */
export function endsWithPromise(finalText: string, promise: string): boolean {
  const untagged = (text: string): string => text.replace(/^<promise>\s*(.*?)\s*<\/promise>$/, "$1");
  return untagged(lastLine(finalText)) === untagged(promise.trim());
}

const HANDOFF_LENGTH = 1500;
const QUESTION_LENGTH = 2000;

/** What follows `NAME:` at the start of a line, bare or in Markdown emphasis. */
function afterMarker(name: string, line: string): string | null {
  const words = new RegExp(`^[*_\`]*${name}[*_]*:(?:\\*\\*|__)?(.*)`).exec(lastLine(line))?.[1]?.trim();
  return words === undefined ? null : words.replace(/^`([^`]*)`$/, "$1");
}

/** The agent's words, where its last line says that it cannot go on without a person. */
export function questionIn(finalText: string): string | null {
  const words = afterMarker("BLOCKED", finalText);
  return words === null ? null : oneLine(words, QUESTION_LENGTH) || "the agent is blocked, and did not say why";
}

/** What an agent's last message holds for others: the commit subject that it proposes, and its notes without the markers. */
export function notesIn(finalText: string, promise: string): { subject: string | undefined; handoff: string } {
  const lines = finalText.slice(-4 * HANDOFF_LENGTH).split("\n");
  const subject = lines.map((line) => afterMarker("COMMIT", line)).findLast(Boolean);
  const isMarker = (line: string): boolean =>
    afterMarker("(?:COMMIT|BLOCKED|Evidence)", line) !== null || endsWithPromise(line, promise);
  const notes = lines
    .filter((line) => !isMarker(line))
    .join("\n")
    .trim();
  const handoff = notes.length > HANDOFF_LENGTH ? `…${notes.slice(-HANDOFF_LENGTH).replace(/^\S*/, "")}` : notes;
  return { subject: subject ? oneLine(subject, 200) : undefined, handoff };
}
