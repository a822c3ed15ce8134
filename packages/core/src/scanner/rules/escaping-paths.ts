import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { isConfig, SCRIPT } from "../file-role.ts";
import {
  type Finder,
  lineBefore,
  type Match,
  offsetsOf,
  type Piece,
  pathAt,
  REACH,
  type Surroundings,
} from "./rule.ts";

/** The tools that read these take their paths from the checkout's top. */
const READ_FROM_TOP = /^\.(?:claude|vscode|ralph|husky|cursor|cargo)\/[^/]+$/;
/** CI services and Autotools work in folders of their own. */
const STARTS_ELSEWHERE =
  /^\.?(?:git(?:hub|lab)|circle|travis|buildkite|woodpecker|cirrus|drone|appveyor|\w+-pipelines|buildspec|cloudbuild|bitrise|codemagic)(?:-?ci)?(?:\/|\.ya?ml$)|Jenkinsfile|(?:configure|Makefile)\.(?:a[cm]|in)$/;
const DELIMITER = /(?:^|[\s"'`=(>[,]|\b(?:file|link|portal):|\s-[A-Za-z])$/;
/** Variables that mean the checkout's top, or the folder of the file itself. */
const ANCHOR =
  /(?:\$\{?(?:workspaceFolder|CLAUDE_PROJECT_DIR|CMAKE_CURRENT_SOURCE_DIR)\}?|<rootDir>|\$\(dirname "?\$0"?\)"?)\/$/;
/** These are resolved from the file that holds them, whatever the working directory is. */
const FROM_FILE =
  /(?:\b(?:from|import|require(?:_relative)?)\s*\(?\s*["']|\b(?:file|link|portal):|\b(?:extends|path)["']?\s*[=:]\s*["']|\b(?:__dirname|import\.meta\.dirname),\s*["'`]|^replace .*=>\s*)$/;
/** An assignment, a call that opens a file, or a shell command. */
const USES = [
  /^\s*(?:[\w:<>*&]+ ){0,4}[\w$.*&[\]-]+(?:: ?[\w&]+)?\s*[?:+]?=\s*["'`]?$/,
  /(?:open|read|load|write|path|dir|resolve|join)\w*\(\s*(?:\w+=)?["'`]$/i,
  /(?:^|[;&|])\s*(?:source|\.|cd|pushd|cat|cp|bash|sh|node|python3?|-?include)\s+(?:-\w+\s+)*["']?$/,
];
/** Folders that a build makes, and the system's, which only tests of path traversal climb to. */
const NO_NEIGHBOUR = /^(?:lib|bin|include|build|dist|out|obj|target|etc|dev|proc|windows)$/i;
const CHANGES_FOLDER = /\b(?:cd|pushd|chdir|setwd)\b[ ("']+(?!\.\.\/)[\w$./`]|baseUrl"\s*:\s*"(?!\.\/?")/i;
const FOLDER_SETTING = /\b(?:working[-_]?dir(?:ectory)?|cwd)["']?\s*[:=]/i;
const FOLDER_FLAG = /\s(?:--(?:cwd|chdir|directory)[ =]|-C )(?!\.\.\/)[^\s;&|]+\s[^;&|]*$/;
const STATEMENT_END = /;\r?\n|\n\s*\n/;

const climbs: RegExp[] = [];

export const findEscapes: Finder = (piece, surroundings) => {
  const { file, text, isLink } = piece;
  const depth = READ_FROM_TOP.test(file) && !isLink ? 0 : offsetsOf("/", file).length;
  // Twice as quick as `includes`, which stops at every full stop.
  climbs[depth] ??= new RegExp(String.raw`\.\./`.repeat(depth + 1));
  if (!climbs[depth].test(text) || STARTS_ELSEWHERE.test(file)) return [];
  return [...text.matchAll(/(?:\.\.\/)+/g)]
    .map(({ 0: climb, index }) => ({ index, value: pathAt(text, index, climb.length), steps: climb.length / 3 }))
    .filter(({ value, steps }) => steps > depth && /^\.?[\w@]/.test(value.slice(steps * 3)))
    .filter((match) => (isLink ? match.index === 0 : leaves(piece, match, depth, surroundings)));
};

/** True where the path may start from a working directory that the file chose. */
function isMoved({ file, text }: Piece, index: number): boolean {
  const earlier = text.slice(0, index);
  if (CHANGES_FOLDER.test(earlier) || FOLDER_FLAG.test(lineBefore(text, index))) return true;
  // In config and scripts a setting holds for all that follows. In a program it is an option of one call.
  if (isConfig(file) || SCRIPT.test(file)) return FOLDER_SETTING.test(earlier);
  const [rest] = text.slice(index, index + REACH).split(STATEMENT_END);
  return FOLDER_SETTING.test(`${earlier.slice(-REACH).split(STATEMENT_END).at(-1)}${rest}`);
}

/** A path counts where its start is certain, where its target is there, or where nothing inside could be meant. */
function leaves(piece: Piece, { index, value }: Match, depth: number, { mainRoot, hasName }: Surroundings): boolean {
  const { file, text } = piece;
  const inside = value.replace(/^(?:\.\.\/)+/, "");
  const [first = ""] = inside.split("/");
  // An installed package reaches for its siblings this way.
  if (first === "node_modules" && !isConfig(file)) return false;
  const before = lineBefore(text, index).replace(/(?<![\w./])\.\/$/, "");
  if (ANCHOR.test(before)) return true;
  if (!DELIMITER.test(before) || /(?:\+|"\$schema":)\s*["'`]$/.test(before)) return false;
  if (FROM_FILE.test(before)) return true;
  // What a script sources is there before it runs, so the checkout would have its name.
  if (!/^\s*(?:source|\.) "?$/.test(before) && isMoved(piece, index)) return false;
  if (existsSync(join(mainRoot, depth === 0 ? "." : posix.dirname(file), value))) return true;
  if (depth === 0 && /\.(?:json|ya?ml|toml)$/.test(file))
    return first !== "dist" && !existsSync(join(mainRoot, inside));
  const used = isConfig(file) || USES.some((use) => use.test(before)) || (!before.trim() && SCRIPT.test(file));
  return used && !NO_NEIGHBOUR.test(first) && !hasName(first);
}
