import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { isConfig, isGenerated, LARGEST_CONFIG } from "../file-role.ts";
import { type Finder, lineBefore, type Match, type Piece, pathAt, type Surroundings } from "./rule.ts";

/** The tools that read these take their paths from the checkout's top. */
const READ_FROM_TOP = /^\.(?:claude|vscode|ralph|husky|cursor|cargo)\/[^/]+$/;
/** A CI service lays out folders of its own, and never works in a worktree. */
const CI_FILE =
  /^\.(?:github|gitlab|circleci|travis|buildkite|woodpecker|semaphore|azure-pipelines|ci)\/|^\.?(?:travis|circle|cirrus|drone|appveyor|gitlab-ci|(?:azure|bitbucket)-pipelines|buildspec|cloudbuild|bitrise|codemagic|woodpecker)\.ya?ml$|(?:^|\/)Jenkinsfile[^/]*$/;
const CLIMB = /(?:\.\.\/)+/g;
const DELIMITER = /(?:^|[\s"'`=(>[,]|\b(?:file|link|portal):|\s-[A-Za-z])$/;
/** Variables that mean the checkout's top, or the folder of the file itself. */
const ANCHOR =
  /(?:\$\{?(?:workspaceFolder|CLAUDE_PROJECT_DIR|CMAKE_CURRENT_SOURCE_DIR)\}?|<rootDir>|\$\(dirname "?\$0"?\)"?)\/$/;
/** These are resolved from the file that holds them, whatever the working directory is. */
const FROM_FILE =
  /(?:\b(?:from|import|require(?:_relative)?)\s*\(?\s*["']|\b(?:file|link|portal):|\b(?:extends|path)["']?\s*[=:]\s*["']|\b(?:__dirname|import\.meta\.dirname),\s*["'`]|^replace .*=>\s*)$/;
/** An assignment, a call that opens a file, or a shell command: the path is used, not just listed or compared. */
const USES = [
  /^\s*(?:[\w:<>*&]+ ){0,4}[\w$.*&[\]-]+(?:: ?[\w&]+)?\s*[?:+]?=\s*["'`]?$/,
  /(?:open|read|load|write|path|dir|resolve|join)\w*\(\s*(?:\w+=)?["'`]$/i,
  /(?:^|[;&|])\s*(?:source|\.|cd|pushd|cat|cp|bash|sh|node|python3?|-?include)\s+(?:-\w+\s+)*["']?$/,
];
/** Autotools run these in a build folder. */
const AUTOTOOLS = /(?:^|\/)(?:configure(?:\.ac|\.in)?|Makefile\.(?:am|in))$|\.m4$/;
/** Folders that a build makes, and the system's, which only tests of path traversal climb to. */
const NO_NEIGHBOUR = /^(?:lib|bin|include|build|dist|out|obj|target|etc|dev|proc|windows)$/i;
/** Formats whose paths start wherever their reader likes. */
const HOME_MADE = /\.(?:conf|cfg|ini|properties)$/;
const SCRIPT = /(?:^|\/)[^./]+$|\.(?:sh|bash|zsh|mk)$/;
const CHANGES_FOLDER =
  /\b(?:cd|pushd|chdir)\b[ ("']+(?!\.\.\/)[\w$./`]|\bworking[-_]?dir(?:ectory)?"?\s*[:=]|\bcwd"?\s*[:=]|baseUrl"\s*:\s*"(?!\.\/?")/i;

/** Relative paths that lead out of the checkout. */
export function escapeFinder(surroundings: Surroundings): Finder {
  return (piece) => {
    const { file, text } = piece;
    if (!text.includes("../") || CI_FILE.test(file)) return [];
    const base = READ_FROM_TOP.test(file) && !piece.isLink ? "." : posix.dirname(file);
    const depth = base === "." ? 0 : base.split("/").length;
    if (!text.includes("../".repeat(depth + 1)) || isGenerated(file, text)) return [];
    const movesAt = text.search(CHANGES_FOLDER);
    const matches: Match[] = [];
    for (const { 0: climb, index } of text.matchAll(CLIMB)) {
      const end = index + climb.length;
      if (climb.length / 3 <= depth || !/^\.?[\w@]/.test(text.slice(end, end + 2))) continue;
      const match = { index, value: pathAt(text, index, climb.length) };
      // What an earlier piece of a long script did is not known.
      const moved = (piece.line > 1 && SCRIPT.test(file)) || (movesAt !== -1 && movesAt < index);
      if (leavesCheckout(piece, match, { base, moved }, surroundings)) matches.push(match);
    }
    return matches;
  };
}

/**
 * Most `../` in scripts start from a build folder or some other working directory, and stay inside. So a
 * path counts where its start is certain, where its target is there, or where nothing inside could be meant.
 */
function leavesCheckout(
  { file, text, isLink }: Piece,
  { index, value }: Match,
  { base, moved }: { base: string; moved: boolean },
  { mainRoot, hasName }: Surroundings,
): boolean {
  if (isLink) return index === 0;
  // An installed package reaches for its siblings this way, and looks further up where it finds none.
  if (/^(?:\.\.\/)+node_modules\//.test(value) && !isConfig(file)) return false;
  const before = lineBefore(text, index).replace(/(?<![\w./])\.\/$/, "");
  if (ANCHOR.test(before)) return true;
  if (!DELIMITER.test(before) || /(?:\+|"\$schema":)\s*["'`]$/.test(before)) return false;
  if (FROM_FILE.test(before)) return true;
  // What a script sources is there before it runs, so the checkout would have its name.
  if (moved && !/^\s*(?:source|\.) "?$/.test(before)) return false;
  const config = isConfig(file) && text.length <= LARGEST_CONFIG;
  if (existsSync(join(mainRoot, base, value))) return true;
  if (/^(?:\.\.\/)+dist\//.test(value)) return false;
  if (config && base === "." && !HOME_MADE.test(file)) return !existsSync(join(mainRoot, value.replace(CLIMB, "")));
  const used = config || USES.some((use) => use.test(before)) || (!before.trim() && SCRIPT.test(file));
  const first = value.replace(/^(?:\.\.\/)+|\/.*/g, "");
  return used && !AUTOTOOLS.test(file) && !NO_NEIGHBOUR.test(first) && !hasName(first);
}
