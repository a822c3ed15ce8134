import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { type Finder, lineBefore, type Match, type Piece, pathAt, type Surroundings } from "./rule.ts";

/** The tools that read these take their paths from the checkout's top. */
const READ_FROM_TOP = /^\.(?:claude|vscode|ralph|husky|cursor|cargo)\/[^/]+$/;
const CLIMB = /(?:\.\.\/)+(?=[\w@]|\.\w)/g;
/** Variables that mean the checkout's top, or the folder of the file itself. */
const ANCHOR =
  /(?:\$\{?(?:workspaceFolder|CLAUDE_PROJECT_DIR|PWD|CMAKE_(?:CURRENT_)?SOURCE_DIR)\}?|\$\(CURDIR\)|<rootDir>|(?<![\w./])\.)\/$/;
const DELIMITER = /(?:^|[\s"'`=(>[,]|\b(?:file|link|portal):|\s-[A-Za-z])$/;
/** These are resolved from the file that holds them, whatever the working directory is. */
const FROM_FILE =
  /(?:\b(?:from|import|require(?:_relative)?)\s*\(?\s*["']|\b(?:file|link|portal):|["']?\b(?:extends|path)["']?\s*[=:]\s*["']|=>\s*)$/;
const CHANGES_FOLDER = /\b(?:cd|pushd|chdir)\b[ ("']+(?!\.\.\/)|working[-_]?dir|\bcwd\b|baseUrl"\s*:\s*"(?!\.\/?")/i;

/** Relative paths that lead out of the checkout. */
export function escapeFinder(surroundings: Surroundings): Finder {
  return (piece) => {
    const { file, text } = piece;
    if (!text.includes("../")) return [];
    const base = READ_FROM_TOP.test(file) && !piece.isLink ? "." : posix.dirname(file);
    const depth = base === "." ? 0 : base.split("/").length;
    if (!text.includes("../".repeat(depth + 1))) return [];
    const movesAt = text.search(CHANGES_FOLDER);
    const matches: Match[] = [];
    for (const { 0: climb, index } of text.matchAll(CLIMB)) {
      if (climb.length / 3 <= depth) continue;
      const match = { index, value: pathAt(text, index, climb.length) };
      const moved = movesAt !== -1 && movesAt < index;
      if (leavesCheckout(piece, match, { base, moved }, surroundings)) matches.push(match);
    }
    return matches;
  };
}

/**
 * Most `../` in scripts start from a build folder or some other working directory, and stay inside.
 * So a path counts where its starting point is certain, or where nothing in the checkout could be meant.
 */
function leavesCheckout(
  { text, isLink }: Piece,
  { index, value }: Match,
  { base, moved }: { base: string; moved: boolean },
  { mainRoot, hasName }: Surroundings,
): boolean {
  if (isLink) return index === 0;
  const before = lineBefore(text, index);
  if (ANCHOR.test(before)) return true;
  if (!DELIMITER.test(before) || /\+\s*["'`]$/.test(before)) return false;
  if (FROM_FILE.test(before)) return true;
  if (moved) return false;
  const [first = ""] = value.replace(/^(?:\.\.\/)+/, "").split("/");
  return !hasName(first) || existsSync(join(mainRoot, base, value));
}
