import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { isConfig, isGenerated, LARGEST_CONFIG } from "../file-role.ts";
import { type Finder, lineBefore, type Match, offsetsOf, type Piece, pathAt, type Surroundings } from "./rule.ts";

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
const CHANGES_FOLDER = /\b(?:cd|pushd|chdir|setwd)\b[ ("']+(?!\.\.\/)[\w$./`]|baseUrl"\s*:\s*"(?!\.\/?")/i;
/** In config and scripts this holds for all that follows. In a program it is an option of one call. */
const FOLDER_SETTING = /\b(?:working[-_]?dir(?:ectory)?|cwd)["']?\s*[:=]/i;
/** A flag that moves the rest of its own command. */
const FOLDER_FLAG = /\s(?:--(?:cwd|chdir|directory)[ =]|-C )(?!\.\.\/)[^\s;&|]+\s[^;&|]*$/;
const STATEMENT_END = /;\r?\n|\n\s*\n/;
const LONGEST_STATEMENT = 300;
/** Browserify and webpack keep each module's imports as written, and look them up in a table. */
const MODULE_TABLE = /:\[function\(\w+,module,exports\)\{|\bfunction __webpack_require__\(/;
/** Some modules give this name to the file itself, so that their paths start one level lower. */
const MISNAMED_DIRNAME = /\b__dirname = (?:\w+\.)?fileURLToPath\(import\.meta\.url\)[;\r\n]/;

const climbs: RegExp[] = [];

/** Twice as quick as `includes`, which stops at every full stop. */
function climbPast(depth: number): RegExp {
  climbs[depth] ??= new RegExp(String.raw`\.\./`.repeat(depth + 1));
  return climbs[depth];
}

/** Relative paths that lead out of the checkout. */
export function escapeFinder(surroundings: Surroundings): Finder {
  return (piece) => {
    const { file, text } = piece;
    const depth = READ_FROM_TOP.test(file) && !piece.isLink ? 0 : offsetsOf("/", file).length;
    if (!climbPast(depth).test(text)) return [];
    if (CI_FILE.test(file) || isGenerated(file, text) || MODULE_TABLE.test(text)) return [];
    const base = depth === 0 ? "." : posix.dirname(file);
    const isMoved = moveFinder(piece);
    const startsLower = MISNAMED_DIRNAME.test(text);
    const matches: Match[] = [];
    for (const { 0: climb, index } of text.matchAll(CLIMB)) {
      const end = index + climb.length;
      if (climb.length / 3 <= depth || !/^\.?[\w@]/.test(text.slice(end, end + 2))) continue;
      if (startsLower && climb.length / 3 === depth + 1 && lineBefore(text, index).includes("__dirname")) continue;
      const match = { index, value: pathAt(text, index, climb.length) };
      if (leavesCheckout(piece, match, { base, moved: isMoved(index) }, surroundings)) matches.push(match);
    }
    return matches;
  };
}

/** Gives a test of whether the path at an offset may start from a working directory that the file chose. */
function moveFinder({ file, text, line }: Piece): (index: number) => boolean {
  // What an earlier piece of a long script did is not known.
  if (line > 1 && SCRIPT.test(file)) return () => true;
  const isProgram = !isConfig(file) && !SCRIPT.test(file);
  const lasting = isProgram ? [CHANGES_FOLDER] : [CHANGES_FOLDER, FOLDER_SETTING];
  const moves = lasting.map((move) => text.search(move)).filter((at) => at !== -1);
  return (index) =>
    moves.some((at) => at < index) ||
    FOLDER_FLAG.test(lineBefore(text, index)) ||
    (isProgram && FOLDER_SETTING.test(statementAround(text, index)));
}

function statementAround(text: string, index: number): string {
  const before = text.slice(Math.max(0, index - LONGEST_STATEMENT), index).split(STATEMENT_END);
  const after = text.slice(index, index + LONGEST_STATEMENT).split(STATEMENT_END);
  return `${before.at(-1)}${after[0]}`;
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
