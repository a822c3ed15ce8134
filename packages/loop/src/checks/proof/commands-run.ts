// Follows a check's command through package scripts, make targets and shell scripts, to the files that it runs.
import { basename, dirname, join } from "node:path";
import { isFields, parseJson } from "@ralph/core/system/fields";
import { isFile, readBytes } from "@ralph/core/system/files";
import { insideRoot } from "@ralph/core/system/paths";
import { commandsIn, type SimpleCommand } from "@ralph/core/system/shell-syntax";

export interface Reach {
  /** Scripts and test files that are run for their verdict, by path from the root. */
  scripts: Set<string>;
  /** The names of the package.json scripts on the way. */
  packageScripts: Set<string>;
  /** The make targets on the way, and the variables in their recipes. */
  makeNames: Set<string>;
}

const WRAPPER =
  /^(?:env|time|timeout|nice|exec|command|npx|bunx|cross-env|xvfb-run|c8|nyc|uv|poetry|pipenv|bundle|run|\w+=.*|-.*|\d+[smh]?)$/;
const INTERPRETER =
  /^(?:(?:ba|z|da)?sh|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|lua|tclsh|Rscript)$/;
const TEST_RUNNER = /^(?:pytest|mocha|jest|vitest|ava|tap|tape|bats|prove|rspec|--test)$/;
/** With these, an interpreter only reads the file, or runs no file. */
const RUNS_NO_FILE = /^(?:-[cenp]|--check|--eval|-m|lint|fmt|check)$/;
const SHELL = /^(?:ba|z|da)?sh$/;
const CHECKER = /^(?:eslint|biome|prettier|stylelint|ruff|mypy|pylint|flake8|golangci-lint|rubocop)$/;
const PRELOADS = /^(?:-r|--require|--import|--loader)$/;
const CONFIGURES = /^(?:--config(?:-file)?|--rcfile)$/;
const CHANGES_FOLDER = /^(?:-C|--prefix|--dir(?:ectory)?|--cwd|--workspace|-w)$/;
/** As in `"$(dirname "$0")/unit.sh"`. */
const COMPUTED_FOLDER = /^\$(?:\(.*\)|\{.*\}|\w+)\//;
const INSPECTS = /^(?:[ef]?grep|rg|test|\[|cat|ls|wc|head|tail|jq|find|stat|echo|true|cd)$/;

const NAMED_AS_CHECK = /(?:^|[/_.-])(?:tests?|checks?|verify|validate|lint|ci|gates?|smoke|scripts?)(?:[/_.-]|$)/i;
const NAMED_AS_PRODUCT =
  /(?:^|\/)(?:src|lib|bin|app|cmd)\/|(?:^|\/)(?:index|main|__main__|cli|app|server|manage)\.\w+$/;

/** An inline program is a word too, and the system refuses to look for a file of so long a name. */
const mayBePath = (word: string): boolean => !/[^/]{200}|.{1000}|[\n\0]/s.test(word);

const LARGEST_SCRIPT_BYTES = 2 ** 18;
const readScript = (path: string): string => (isFile(path) ? readBytes(path, 0, LARGEST_SCRIPT_BYTES).toString() : "");

/** Such a command has no checks of its own to compare: all that it reads is its subject. */
export const onlyInspects = (command: string): boolean =>
  commandsIn(command).every(({ words: [program = ""] }) => INSPECTS.test(program));

export function reachOf(root: string, commands: readonly string[]): Reach {
  const reach: Reach = { scripts: new Set(), packageScripts: new Set(), makeNames: new Set() };
  const seen = new Set<string>();

  function follow(script: string, start: string): void {
    if (seen.has(`${start}\0${script}`)) return;
    seen.add(`${start}\0${script}`);
    let cwd = start;
    for (const command of commandsIn(script)) {
      if (command.words[0] === "cd")
        cwd = join(cwd, command.words.slice(1).find((word) => /^[^$-]/.test(word) && mayBePath(word)) ?? "");
      else followCommand(command, cwd);
    }
  }

  function followCommand({ words, isRead }: SimpleCommand, cwd: string): void {
    const [program = "", ...rest] = words.slice(words.findIndex((word) => !WRAPPER.test(word)));
    const name = basename(program);
    const args = rest.flatMap((arg) => arg.match(/^(--[\w-]+)=(.*)/s)?.slice(1) ?? arg);
    const valuesOf = (option: RegExp): string[] => args.filter((_, at) => option.test(args[at - 1] ?? ""));
    const filesAt = (names: readonly string[]): string[] =>
      names
        .filter(mayBePath)
        .map((each) => join(cwd, each.replace(COMPUTED_FOLDER, "").replace(/::.*/, "")))
        .filter(isFile);
    const [folder = ""] = valuesOf(CHANGES_FOLDER).filter(mayBePath);
    const operands = args.filter((arg) => !arg.startsWith("-") && arg !== folder);

    if (/^(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all)$/.test(name)) followPackageScripts(operands, join(cwd, folder));
    if (name === "make") followMake(operands, join(cwd, folder));
    if (SHELL.test(name)) for (const script of valuesOf(/^-\w*c$/)) follow(script, cwd);

    const isTestRunner = [name, ...args].some((word) => TEST_RUNNER.test(word));
    const loaded = filesAt([
      ...(isTestRunner || name === "node" ? valuesOf(PRELOADS) : []),
      ...(isTestRunner || CHECKER.test(name) ? valuesOf(CONFIGURES) : []),
    ]);
    const modules = name.startsWith("python") ? valuesOf(/^-m$/).map((module) => module.replaceAll(".", "/")) : [];
    const run = [...loaded, ...filesAt(modules.flatMap((module) => [`${module}.py`, `${module}/__main__.py`]))];
    if (isTestRunner) {
      // Doctests are in the code that they test.
      if (!args.includes("--doctest-modules")) for (const file of filesAt(operands)) noteIfCheck(file, cwd, false);
    } else if (INTERPRETER.test(name)) {
      const at = args.findIndex((arg) => filesAt([arg]).some((file) => !loaded.includes(file)));
      const runsNoFile = SHELL.test(name) ? /^-\w*[cn]$/ : RUNS_NO_FILE;
      if (!args.slice(0, at).some((arg) => runsNoFile.test(arg))) run.push(...filesAt(args.slice(at, at + 1)));
    } else if (program.includes("/")) run.push(...filesAt([program]));
    for (const file of run) noteIfCheck(file, cwd, isRead);
  }

  /** A program whose output another command judges is the thing under test, as is one named like a product. */
  function noteIfCheck(file: string, cwd: string, isRead: boolean): void {
    const path = insideRoot(root, file) ?? "";
    if (!isRead && (NAMED_AS_CHECK.test(path) || !NAMED_AS_PRODUCT.test(path))) note(file, cwd);
    else if (isRead && NAMED_AS_CHECK.test(basename(path))) note(file, cwd);
  }

  function note(file: string, cwd: string): void {
    const path = insideRoot(root, file);
    if (!path) return;
    reach.scripts.add(path);
    const text = readScript(file);
    if (!/\.(?:ba)?sh$/.test(file) && !/^#!.*sh\b/.test(text)) return;
    for (const folder of [cwd, dirname(file)]) follow(text, folder);
  }

  function followPackageScripts(words: readonly string[], cwd: string): void {
    const manifest = parseJson(readScript(join(cwd, "package.json")));
    const scripts = isFields(manifest) && isFields(manifest.scripts) ? manifest.scripts : {};
    for (const name of words.flatMap((word) => [`pre${word}`, word === "t" ? "test" : word, `post${word}`])) {
      reach.packageScripts.add(name);
      if (typeof scripts[name] === "string") follow(scripts[name], cwd);
    }
  }

  function followMake(words: readonly string[], cwd: string): void {
    const targets = words.filter((word) => !/=|^\d+$/.test(word));
    for (const { target, recipe } of rulesFor(cwd, targets)) {
      for (const name of [target, ...(recipe.match(/(?<=\$[({])\w+/g) ?? [])]) reach.makeNames.add(name);
      follow(recipe.replace(/^\t[@+-]*/gm, "").replace(/\$[({](PYTHON|NODE|SHELL|MAKE)\w*[)}]/g, asProgram), cwd);
    }
  }

  for (const command of commands) follow(command, root);
  return reach;
}

/** The rules of these targets and of what they depend on, as far as can be told without running make. */
function rulesFor(cwd: string, targets: readonly string[]): { target: string; recipe: string }[] {
  const makefile = ["GNUmakefile", "makefile", "Makefile"].map((name) => readScript(join(cwd, name))).join("\n");
  const rules = [...makefile.matchAll(/^([\w-][^:=\n]*):(?!=)(.*)((?:\r?\n\t.*)*)/gm)];
  const wanted = new Set(targets.length > 0 ? targets : rules[0]?.[1]?.split(/\s+/));
  const found = [];
  for (const target of wanted) {
    for (const [, names = "", needs = "", recipe = ""] of rules) {
      if (!names.split(/\s+/).includes(target)) continue;
      for (const needed of needs.trim().split(/\s+/)) wanted.add(needed);
      found.push({ target, recipe });
    }
  }
  return found;
}

const asProgram = (_: string, variable: string): string => (variable === "SHELL" ? "sh" : variable.toLowerCase());
