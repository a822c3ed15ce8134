import { lstatSync, realpathSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { splitNul, tryGit } from "../../system/git.ts";
import type { Workspace } from "../../workspace.ts";
import { commentFinder } from "../comments.ts";
import { isConfig, LARGEST_CONFIG } from "../file-role.ts";
import { countLines } from "../read-pieces.ts";
import { type Kind, lineBefore, type Piece } from "./rule.ts";

export const MISSING_FOLDER: Kind = {
  name: "missing-folder",
  idPrefix: "structure",
  category: "rigid_structure",
  title: "Folder that a fresh checkout lacks",
  remedy: "Commit the folder, create it on demand, or list it in copy_files under [parallel].",
};

export interface FolderMention {
  file: string;
  line: number;
  value: string;
}

const MOST_FOLDERS = 2000;
const RELATIVE_PATH =
  /(?<=^|[\s"'=[,])(?:\.\/)?\.?\w[\w.-]{0,80}\/[\w./-]{0,200}|(?<=(?:dir|directory|folder|path)["']?\s?[=:]\s?["']?)\.?\w[\w-]{0,80}(?=["']|\r?$)/gim;
/** Folders that a build or an install makes again. */
const REBUILT =
  /^(?:node_modules|dist|build|out|lib|bin|obj|target|coverage|vendor|te?mp|logs?|types|esm?|cjs|generated|htmlcov|__pycache__|\.(?:git|ralph|next|nuxt|svelte-kit|turbo|output|yarn|tox|\w*cache))$/;
const NOT_NEEDED = /exclude|ignore|omit|clean|\brm\b|rimraf|mkdir/i;

/** The relative paths that a config file names. */
export function folderMentions({ file, text, line, isLink }: Piece): FolderMention[] {
  if (isLink || line > 1 || text.length > LARGEST_CONFIG || !isConfig(file)) return [];
  const inComment = commentFinder(file, text);
  const mentions: FolderMention[] = [];
  let counted = 0;
  for (const { 0: value, index } of text.matchAll(RELATIVE_PATH)) {
    if (value.includes("outputs/runs") || inComment(index) || NOT_NEEDED.test(keyOf(text, index))) continue;
    line += countLines(text, counted, index);
    counted = index;
    mentions.push({ file, line, value });
  }
  return mentions;
}

/** The line so far or, for an item on a line of its own, the line that opens its list. */
function keyOf(text: string, index: number): string {
  const before = lineBefore(text, index);
  if (/\w/.test(before)) return before;
  const above = text.slice(Math.max(0, index - 1000), index).split("\n");
  return above.findLast((line) => /[:[]$/.test(line.trimEnd())) ?? "";
}

/** The mentions that lead into a folder which git ignores, or which holds no file. */
export async function inMissingFolders(
  mentions: readonly FolderMention[],
  { root, gitDir }: Workspace,
  listedFolders: () => ReadonlySet<string>,
): Promise<FolderMention[]> {
  if (!gitDir || mentions.length === 0) return [];
  const listed = listedFolders();
  const folders = mentions.map((mention) => firstUnlisted(mention, listed));
  const missing = new Set<string>();
  const absent: string[] = [];
  for (const folder of [...new Set(folders.filter((one) => one !== null))].slice(0, MOST_FOLDERS)) {
    const kind = kindOnDisk(join(root, folder));
    if (kind === "folder") missing.add(folder);
    else if (kind === "absent") absent.push(`${folder}/`);
  }
  if (absent.length > 0) {
    const { stdout } = await tryGit(root, ["check-ignore", "--no-index", "-z", "--stdin"], {
      stdin: absent.join("\0"),
    });
    for (const folder of splitNul(stdout)) missing.add(folder.slice(0, -1));
  }
  return mentions.filter((_, index) => missing.has(folders[index] ?? ""));
}

function kindOnDisk(path: string): "folder" | "absent" | "other" {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    // One path beyond a link would make `git check-ignore` give up on all that follow it.
    if (!stats) return realpathSync(dirname(path)) === dirname(path) ? "absent" : "other";
    return stats.isDirectory() ? "folder" : "other";
  } catch {
    // What cannot be looked at is not known to be missing.
    return "other";
  }
}

/** The first folder on the way to the path that holds no listed file. */
function firstUnlisted({ file, value }: FolderMention, listed: ReadonlySet<string>): string | null {
  const base = /^\.[^/]+\//.test(file) ? "." : posix.dirname(file);
  const names = posix.join(base, value).split("/").filter(Boolean);
  if (/\w\.\w+$/.test(value)) names.pop();
  let folder = "";
  for (const name of names) {
    if (name === ".." || REBUILT.test(name)) return null;
    folder = posix.join(folder, name);
    if (!listed.has(folder)) return folder;
  }
  return null;
}
