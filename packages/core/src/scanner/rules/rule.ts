import type { FileRole } from "../file-role.ts";
import type { Severity } from "../finding.ts";

/** A file's text, or a part of a large one. A link's text is its target. */
export interface Piece {
  /** Relative to the checkout. */
  file: string;
  text: string;
  /** The line on which `text` starts. */
  line: number;
  isLink: boolean;
}

export interface Match {
  index: number;
  value: string;
  /** It is spoken of and not used, so it counts as a comment. */
  inProse?: boolean;
}

/** What rules may know besides the text. */
export interface Surroundings {
  root: string;
  /** Equal to `root`, unless that is a linked worktree. */
  mainRoot: string;
  home: string;
  /** True where the checkout has a file or folder of this name at any depth, or the source of one (`configure.ac`). */
  hasName(name: string): boolean;
}

/** What is said of a finding. */
export interface Kind {
  /** Part of each finding's identity: renaming it undoes users' acknowledgements. */
  name: string;
  idPrefix: string;
  category: string;
  title: string;
  remedy: string;
}

export type Finder = (piece: Piece) => Match[];

export interface Rule extends Kind {
  /** By where the match is. A place that is left out gives no finding. */
  severity: Partial<Record<FileRole | "comment", Severity>>;
  /** Texts of which every match holds one. All rules' clues are looked for in one pass, which spares most files the rest. */
  clues?(surroundings: Surroundings): string[];
  /** Called once for each scan. Matches come in the order of the text. */
  finder(surroundings: Surroundings): Finder;
}

/** Far enough to see what a path belongs to, and near enough to keep a one-line bundle cheap. */
const REACH = 200;

/** The text of the line in front of `index`. */
export function lineBefore(text: string, index: number): string {
  const near = text.slice(Math.max(0, index - REACH), index);
  return near.slice(near.lastIndexOf("\n") + 1);
}

/** The path that starts at `index`, of which `known` characters are already matched. */
export function pathAt(text: string, index: number, known: number): string {
  const rest = /^[^\s"'`<>|,;:()[\]{}]*/.exec(text.slice(index + known, index + known + REACH))?.[0] ?? "";
  return text.slice(index, index + known) + rest.replace(/(?<=\w)\.$|[\\$]+$/, "");
}

/** Each place where `needle` stands in `text`. */
export function offsetsOf(needle: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(needle); at !== -1; at = text.indexOf(needle, at + needle.length)) offsets.push(at);
  return offsets;
}
