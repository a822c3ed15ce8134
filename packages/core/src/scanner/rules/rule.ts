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

export type Match = { index: number; value: string };

/** What follows a path. Nothing follows a `mention`, and `elsewhere` is a container or another machine. */
export type Purpose = "runs" | "test" | "instructions" | "unknown" | "mention" | "elsewhere";

export interface Surroundings {
  /** The main checkout, also where a linked worktree is scanned. */
  mainRoot: string;
  home: string;
  /** The accounts that the container files read so far create. */
  imageAccounts: Set<string>;
  /** True where the checkout has a file or folder of this name at any depth, with any ending. */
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

/** Matches come in the order of the text. */
export type Finder = (piece: Piece, surroundings: Surroundings) => Match[];

export interface Rule extends Kind {
  /** A purpose that is left out gives no finding. */
  severity: Partial<Record<Purpose, Severity>>;
  /** It also reads the files that hold none of `CLUES`. */
  needsNoClue?: true;
  find: Finder;
}

/** Far enough to see what a path belongs to, and near enough to keep a one-line bundle cheap. */
export const REACH = 200;

export function lineBefore(text: string, index: number): string {
  const near = text.slice(Math.max(0, index - REACH), index);
  return near.slice(near.lastIndexOf("\n") + 1);
}

/** The path that starts at `index`, of which `known` characters are already matched. */
export function pathAt(text: string, index: number, known = 0): string {
  const rest = /^[^\s"'`<>|,;:()[\]{}]*/.exec(text.slice(index + known, index + known + REACH))?.[0] ?? "";
  return text.slice(index, index + known) + rest.replace(/(?<=\w)\.$|[\\$]+$/, "");
}

export function offsetsOf(needle: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(needle); at !== -1; at = text.indexOf(needle, at + needle.length)) offsets.push(at);
  return offsets;
}
