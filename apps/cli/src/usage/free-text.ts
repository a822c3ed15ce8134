/** A positional, or else the words after `--`, which is how text that starts with a dash gets past the parser. */
export function freeText(positional: string | undefined, args: Record<string, unknown>): string | undefined {
  const words = [positional ?? [], args["--"] ?? []].flat();
  return words.length > 0 ? words.join(" ") : undefined;
}
