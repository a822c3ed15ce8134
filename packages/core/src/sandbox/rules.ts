// What a confined command may do with each part of the disk. Without a rule, it may read.
import { realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";

/** A `private` folder starts empty, and what is written there goes when the command ends. */
export type Access = "write" | "read" | "hide" | "private";

/** The rule for the longest path wins, and of two for one path, the later. */
export interface Rule {
  path: string;
  access: Access;
  /** It applies only where one of these would hold without it. */
  within?: Access[];
  /** What the file is to hold, in place of its own text. */
  text?: string;
  /** If it is not there, a command may not make it. */
  forbidden?: boolean;
}

export interface SettledRule extends Rule {
  isFolder: boolean;
}

export const writable = (path: string): Rule => ({ path, access: "write" });
export const readOnly = (path: string): Rule => ({ path, access: "read", within: ["write"] });
export const forbidden = (path: string): Rule => ({ ...readOnly(path), forbidden: true });
export const hidden = (path: string): Rule => ({ path, access: "hide", within: ["read", "write"] });
/** Shows a path in a private folder. */
export const shown = (path: string): Rule => ({ path, access: "read", within: ["private"] });

export const holds = (folder: string, path: string): boolean =>
  folder === "/" || path === folder || path.startsWith(`${folder}/`);

/** Null for whatever this user cannot reach. */
export function realPath(path: string): string | null {
  try {
    return statSync(path, { throwIfNoEntry: false }) ? realpathSync.native(path) : null;
  } catch {
    return null;
  }
}

/** The rules that have an effect on the disk as it is now, outermost first; and the forbidden paths that are absent. */
export function settle(wanted: readonly Rule[]): { rules: SettledRule[]; absent: string[] } {
  const found = wanted.flatMap((rule) => {
    const real = realPath(rule.path);
    // A link that a command has made must not lend its target the right to be written.
    if (real === null) return rule.forbidden ? { ...rule, isFolder: null } : [];
    if (rule.access === "write" && real !== rule.path) return [];
    const path = rule.within?.includes("private") ? rule.path : real;
    return { ...rule, path, isFolder: statSync(real, { throwIfNoEntry: false })?.isDirectory() ?? false };
  });
  const [rules, absent]: [SettledRule[], string[]] = [[], []];
  for (const { isFolder, ...rule } of found.sort((a, b) => a.path.length - b.path.length)) {
    const around = rules.findLast(({ path }) => holds(path, rule.path));
    if (rule.within && !rule.within.includes(around?.access ?? "read")) continue;
    if (isFolder === null) {
      absent.push(rule.path);
      continue;
    }
    // A folder with a rule of its own cannot be renamed, which would take a protected file out of the way.
    const between: SettledRule[] = [];
    if (around?.access === "write" && rule.access !== "write")
      for (let path = dirname(rule.path); path.length > around.path.length; path = dirname(path))
        if (!rules.some((other) => other.path === path)) between.unshift({ path, access: "write", isFolder: true });
    rules.push(...between, { ...rule, isFolder });
  }
  return { rules, absent };
}
