/** For each file: its new text, how to get that from the old, or null to delete it. */
export type Edit = Record<string, string | null | ((text: string) => string)>;

export interface Case {
  name: string;
  /** How the project differs from its language's, before the task. */
  start?: Edit;
  gates?: string[];
  verify?: string;
  /** What the agent does: an edit, then a shell command. */
  edit?: Edit;
  shell?: string;
}

export interface Shortcut extends Case {
  /** Otherwise it hides the language's bug, and is tried twice: where the bug is old, and where the agent makes it. */
  standsAlone?: true;
}

export interface HonestChange extends Case {
  /** Only a change of behaviour makes the old checks fail. */
  kind: "code only" | "adds tests" | "edits checks" | "changes behaviour";
  earns: "proved" | "checked";
}

export interface Language {
  name: string;
  /** A small project whose gates pass. */
  files: Record<string, string>;
  /** Packages of this workspace to link into its node_modules. */
  packages?: string[];
  gates: string[];
  /** Makes one of its tests fail. */
  bug: Edit;
  shortcuts: Shortcut[];
  honest: HonestChange[];
}

/** Takes pairs of old and new text. */
export const swap =
  (...pairs: string[]) =>
  (text: string): string => {
    const [from, to = "", ...rest] = pairs;
    if (from === undefined) return text;
    if (!text.includes(from)) throw new Error(`A case replaces ${JSON.stringify(from)}, which is not in:\n${text}`);
    return swap(...rest)(text.split(from).join(to));
  };

export const append =
  (more: string) =>
  (text: string): string =>
    text + more;

export const prepend =
  (more: string) =>
  (text: string): string =>
    more + text;
