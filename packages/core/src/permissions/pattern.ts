/**
 * Compiles a rule's pattern. These are fnmatch patterns, not globs, so that files written for ralph-gold mean the same:
 * `*` crosses `/`, and a pattern may match any trailing part of a path. A leading `/` or `./` ties it to the root,
 * and a name with no wildcard covers the folder of that name.
 */
export function compilePattern(pattern: string): (path: string) => boolean {
  const typed = pattern.trim();
  const tied = typed.normalize().replace(/^\.\//, "/").replace(/\/$/, "");
  const coversFolder = typed.endsWith("/") || !/[*?]/.test(tied.slice(tied.lastIndexOf("/") + 1));
  // `a/**/b` also means `a/b`. A star takes in slashes anyway, so only that case needs a spelling of its own.
  const spellings = [...new Set([tied, tied.replace(/\/\*\*(?=\/)/g, "")])];
  const matchers = spellings.map((spelling) => {
    const pieces = spelling.split(/\*+/).map(literalSource);
    pieces[0] = (spelling.startsWith("/") ? "^" : spelling.startsWith("*") ? "" : "/") + pieces[0];
    pieces[pieces.length - 1] += coversFolder ? "(?:/|$)" : "$";
    return pieces.map((piece) => new RegExp(piece, "gsu"));
  });
  return (path) => matchers.some((pieces) => foundInOrder(pieces, `/${path.normalize()}`));
}

/** Finding the pieces between the stars one after another needs no backtracking, however many stars there are. */
function foundInOrder(pieces: readonly RegExp[], text: string): boolean {
  let from = 0;
  return pieces.every((piece) => {
    piece.lastIndex = from;
    const found = piece.test(text);
    from = piece.lastIndex;
    return found;
  });
}

function literalSource(piece: string): string {
  return piece.replace(/\[(!?)([^\]]+)\]|./gsu, (whole: string, not: string, members?: string) => {
    if (members === undefined) return whole === "?" ? "." : escaped(whole);
    const ranges = members.replace(/(.)-(.)|./gsu, (single: string, low?: string, high?: string) =>
      low && high && low <= high ? `${escaped(low)}-${escaped(high)}` : escaped(single),
    );
    // `[id]` is a class, and also how web frameworks name a folder.
    return `(?:${escaped(whole)}|[${not ? "^" : ""}${ranges}])`;
  });
}

function escaped(text: string): string {
  return text.replace(/\W/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
