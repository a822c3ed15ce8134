import type { Folder } from "./folder.ts";

/** In the order to run them: the quick ones first. */
export const KINDS = ["typecheck", "lint", "test"] as const;

export type Kind = (typeof KINDS)[number];

/** Maven and Gradle share one, so that a project with both gets the gates of one. */
export type Language =
  "node" | "deno" | "python" | "go" | "rust" | "jvm" | "dotnet" | "swift" | "dart" | "ruby" | "php" | "elixir" | "c";

/** A command, or a way to find some. What does not apply is false. */
export type Choice = string | ((folder: Folder) => string | string[] | false | undefined);

/** Each list is in the order of preference. */
export interface Toolchain extends Partial<Record<Kind | "setup", Choice[]>> {
  language: Language;
  /** The name of the file that makes a folder a project. */
  manifest: RegExp;
  source: RegExp;
  /** Whether a folder with no manifest is a project all the same. Asked of the root, if it has no other. */
  isImplied?(root: Folder): boolean;
  /** The folders below that have such a manifest are its modules, and its own commands cover them. */
  hasModules?: boolean;
  /** The folder at or above this one that holds its lock file, and where its packages are installed. */
  workspaceOf?(folder: Folder): Folder;
  /** How to run here a command that CI or the notes for agents give. Default: as it is written. */
  adapt?(command: string, folder: Folder): string | false;
}

export const has =
  (pattern: RegExp) =>
  (folder: Folder): boolean =>
    folder.files.some((file) => pattern.test(file));

export const says =
  (file: string, pattern: RegExp) =>
  (folder: Folder): boolean =>
    pattern.test(folder.read(file));

export const when =
  (command: string, ...conditions: ((folder: Folder) => boolean)[]): Choice =>
  (folder) =>
    conditions.every((holds) => holds(folder)) && command;

export const commandsOf = (folder: Folder, choices: readonly Choice[] = []): string[] =>
  choices.flatMap((choice) => (typeof choice === "string" ? choice : choice(folder) || []));

export const TEST_FILE = /(?:^|[/._-])(?:tests?|specs?|__tests__)[/._-]|(?:Tests?|Spec)[/.]/;

/** The names under which projects keep a whole check as a script or a target, best first. */
export const TASK_NAMES: Record<Kind, string[]> = {
  typecheck: [
    "typecheck",
    "type-check",
    "check-types",
    "check:types",
    "test:types",
    "types",
    "tsc",
    "ts:check",
    "mypy",
    "check",
    "lint",
  ],
  lint: ["lint:check", "lint-check", "lint", "lint:ci", "eslint", "check", "test"],
  test: [
    "test",
    "tests",
    "test:run",
    "test:ci",
    "test:once",
    "test:unit",
    "test-unit",
    "unit-test",
    "unit-tests",
    "unit",
    "test:all",
    "test-all",
    "spec",
    "check",
  ],
};
