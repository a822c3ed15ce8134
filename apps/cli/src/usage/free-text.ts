/** The words after `--`, which the parser leaves alone. */
export const wordsAfterDashes = (args: object): string[] => ("--" in args ? [args["--"]].flat().map(String) : []);

/** A positional and the words after `--` as one text. That is how text that starts with a dash gets past the parser. */
export function freeText(positional: string | string[] | undefined, args: object): string | undefined {
  const words = [positional ?? [], wordsAfterDashes(args)].flat();
  return words.length > 0 ? words.join(" ") : undefined;
}
