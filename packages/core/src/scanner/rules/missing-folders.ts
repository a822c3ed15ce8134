import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { splitNul, tryGit } from "../../system/git.ts";
import type { Workspace } from "../../workspace.ts";
import { commentFinder } from "../comments.ts";
import { isConfig } from "../file-role.ts";
import { purposeOf } from "../purpose.ts";
import { countLines } from "../read-pieces.ts";
import { statementFinder } from "../statement.ts";
import type { Kind, Piece } from "./rule.ts";

export const MISSING_FOLDER: Kind = {
  name: "missing-folder",
  idPrefix: "structure",
  category: "rigid_structure",
  title: "Folder that a fresh checkout lacks",
  remedy: "Commit the folder, create it on demand, or list it in copy_files under [parallel].",
};

export type FolderMention = { file: string; line: number; value: string };

const MOST_FOLDERS = 2000;
const RELATIVE_PATH =
  /(?<=^|[\s"'=[,])(?:\.\/)?\.?\w[\w.-]{0,80}\/[\w./-]{0,200}|(?<=(?:dir|directory|folder|path)["']?\s?[=:]\s?["']?)\.?\w[\w-]{0,80}(?=["']|\r?$)/gim;
/** Folders that a build or an install makes again. */
const REBUILT =
  /^(?:node_modules|dist|build|out|lib|bin|obj|target|coverage|vendor|te?mp|logs?|types|esm?|cjs|generated|htmlcov|__pycache__|\.(?:git|ralph|next|nuxt|svelte-kit|turbo|output|yarn|tox|\w*cache))$/;
const NOT_NEEDED = /exclude|ignore|omit|clean|permissions|\brm\b|rimraf|mkdir|outputs\/runs/i;

export function folderMentions(piece: Piece): FolderMention[] {
  const { file, text, line } = piece;
  if (!isConfig(file) || purposeOf(piece) !== "runs") return [];
  const inComment = commentFinder(file, text);
  const statementAt = statementFinder(text);
  return [...text.matchAll(RELATIVE_PATH)].flatMap(({ 0: value, index }) => {
    const { code, lead } = statementAt(index);
    if (inComment(index) || NOT_NEEDED.test(code + lead + value)) return [];
    return { file, line: line + countLines(text.slice(0, index)), value };
  });
}

/** The mentions that lead into a folder which git ignores, or which holds no file. */
export async function inMissingFolders(
  mentions: readonly FolderMention[],
  { root, gitDir }: Workspace,
  files: readonly string[],
): Promise<FolderMention[]> {
  if (!gitDir || mentions.length === 0) return [];
  const listed = new Map(files.map((file) => [file, "file"]));
  for (const file of files) for (let up = dirname(file); !listed.has(up); up = dirname(up)) listed.set(up, "folder");
  const folders = mentions.map((mention) => firstUnlisted(mention, listed));
  const asked = [...new Set(folders.filter((one) => one !== null))].slice(0, MOST_FOLDERS);
  // Asked about "folder/", git takes a blank CRLF line of .gitignore for a match.
  const stdin = asked.flatMap((folder) => (existsSync(join(root, folder)) ? [] : `${folder}/_`)).join("\0");
  const ignored = stdin && (await tryGit(root, ["check-ignore", "--no-index", "-z", "--stdin"], { stdin })).stdout;
  const present = asked.filter((folder) => existsSync(`${root}/${folder}/.`));
  const missing = new Set([...present, ...splitNul(ignored).map(dirname)]);
  return mentions.filter((_, index) => missing.has(folders[index] ?? ""));
}

/** The first folder on the way to the path that holds no listed file. */
function firstUnlisted({ file, value }: FolderMention, listed: ReadonlyMap<string, string>): string | null {
  const base = /^\.[^/]+\//.test(file) ? "." : dirname(file);
  const names = join(base, value).split("/").filter(Boolean);
  if (/\w\.\w+$/.test(value)) names.pop();
  let folder = "";
  for (const name of names) {
    // One path beyond a link would make `git check-ignore` give up on all that follow it.
    if (name === ".." || REBUILT.test(name) || listed.get(folder) === "file") return null;
    folder = join(folder, name);
    if (!listed.has(folder)) return folder;
  }
  return null;
}
