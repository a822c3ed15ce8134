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
