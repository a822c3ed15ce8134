import picomatch from "picomatch";

/**
 * As in .gitignore, a pattern with no slash matches at any depth, a folder stands for all that is in it,
 * and a leading `!` makes an exception.
 */
export function matcherOf(globs: readonly string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const expand = (some: readonly string[]): string[] =>
    some
      .map((glob) => glob.replace(/\/$/, ""))
      .map((glob) => (glob.includes("/") ? glob.replace(/^\.?\//, "") : `**/${glob}`))
      .flatMap((glob) => (glob === "**/." ? "**" : [glob, `${glob}/**`]));
  const wanted = expand(globs.filter((glob) => !glob.startsWith("!")));
  const ignore = expand(globs.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : [])));
  return picomatch(wanted.length > 0 ? wanted : "**", { dot: true, ignore });
}
