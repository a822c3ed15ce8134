// Follows a check's command through package scripts, make targets and shell scripts, to the files that it runs.
import { basename, dirname, join } from "node:path";
import { isFields, parseJson } from "@ralph/core/system/fields";
import { isFile, readBytes } from "@ralph/core/system/files";
import { insideRoot } from "@ralph/core/system/paths";
import { commandsIn, type SimpleCommand } from "../../exec/shell/syntax.ts";

export interface Reach {
  /** Scripts and test files that are run for their verdict, by path from the root. */
  scripts: Set<string>;
  /** The names of the package.json scripts on the way. */
  packageScripts: Set<string>;
}

const WRAPPER =
  /^(?:env|time|timeout|nice|exec|command|npx|bunx|cross-env|xvfb-run|c8|nyc|uv|poetry|pipenv|bundle|run|\w+=.*|-.*|\d+[smh]?)$/;
const INTERPRETER =
  /^(?:(?:ba|z|da)?sh|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|lua|tclsh|Rscript)$/;
const TEST_RUNNER = /^(?:pytest|mocha|jest|vitest|ava|tap|tape|bats|prove|rspec|--test)$/;
/** With these, an interpreter only reads the file, or runs no file. */
const RUNS_NO_FILE = /^(?:-[cenp]|--check|--eval|-m|lint|fmt|check)$/;
const INSPECTS = /^(?:[ef]?grep|rg|test|\[|cat|ls|wc|head|tail|jq|find|stat|echo|true|cd)$/;

const NAMED_AS_CHECK = /(?:^|[/_.-])(?:tests?|checks?|verify|validate|lint|ci|gates?|smoke|scripts?)(?:[/_.-]|$)/i;
const NAMED_AS_PRODUCT =
  /(?:^|\/)(?:src|lib|bin|app|cmd)\/|(?:^|\/)(?:index|main|__main__|cli|app|server|manage)\.\w+$/;

const LARGEST_SCRIPT_BYTES = 2 ** 18;
const textOf = (path: string): string => (isFile(path) ? readBytes(path, 0, LARGEST_SCRIPT_BYTES).toString() : "");

/** Such a command has no checks of its own to compare: all that it reads is its subject. */
export const onlyInspects = (command: string): boolean =>
  commandsIn(command).every(({ words: [program = ""] }) => INSPECTS.test(program));

export function reachOf(root: string, commands: readonly string[]): Reach {
  const reach: Reach = { scripts: new Set(), packageScripts: new Set() };
  const seen = new Set<string>();

  function follow(script: string, start: string): void {
    if (seen.has(`${start}\0${script}`)) return;
    seen.add(`${start}\0${script}`);
    let cwd = start;
    for (const command of commandsIn(script)) {
      if (command.words[0] === "cd") cwd = join(cwd, command.words[1] ?? "");
      else followCommand(command, cwd);
    }
  }

  function followCommand({ words, isRead }: SimpleCommand, cwd: string): void {
    const [program = "", ...args] = words.slice(words.findIndex((word) => !WRAPPER.test(word)));
    const name = basename(program);
    const operands = args.filter((arg) => !arg.startsWith("-"));
    if (/^(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all)$/.test(name)) followPackageScripts(operands, cwd);
    if (name === "make") for (const recipe of recipesFor(cwd, operands)) follow(recipe, cwd);
    if (/sh$/.test(name) && args[0] === "-c") follow(args[1] ?? "", cwd);

    const files = operands.map((operand) => join(cwd, operand.replace(/::.*/, ""))).filter(isFile);
    if ([name, ...args].some((word) => TEST_RUNNER.test(word))) for (const file of files) note(file, cwd);
    else if (INTERPRETER.test(name)) {
      const at = args.findIndex((arg) => join(cwd, arg) === files[0]);
      if (files[0] && !args.slice(0, at).some((arg) => RUNS_NO_FILE.test(arg))) noteIfCheck(files[0], cwd, isRead);
    } else if (program.includes("/")) noteIfCheck(join(cwd, program), cwd, isRead);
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
    const text = textOf(file);
    if (!/\.(?:ba)?sh$/.test(file) && !/^#!.*sh\b/.test(text)) return;
    for (const folder of [cwd, dirname(file)]) follow(text, folder);
  }

  function followPackageScripts(words: readonly string[], cwd: string): void {
    const manifest = parseJson(textOf(join(cwd, "package.json")));
    const scripts = isFields(manifest) && isFields(manifest.scripts) ? manifest.scripts : {};
    for (const name of words.flatMap((word) => [`pre${word}`, word === "t" ? "test" : word, `post${word}`])) {
      reach.packageScripts.add(name);
      if (typeof scripts[name] === "string") follow(scripts[name], cwd);
    }
  }

  for (const command of commands) follow(command, root);
  return reach;
}

/** The recipes of these targets and of what they depend on, as far as can be told without running make. */
function recipesFor(cwd: string, targets: readonly string[]): string[] {
  const makefile = ["GNUmakefile", "makefile", "Makefile"].map((name) => textOf(join(cwd, name))).join("\n");
  const rules = [...makefile.matchAll(/^([\w-][^:=\n]*):(?!=)(.*)((?:\r?\n\t.*)*)/gm)];
  const wanted = new Set(targets.length > 0 ? targets : rules[0]?.[1]?.split(/\s+/));
  const recipes: string[] = [];
  for (const target of wanted) {
    for (const [, names = "", needs = "", recipe = ""] of rules) {
      if (!names.split(/\s+/).includes(target)) continue;
      for (const needed of needs.trim().split(/\s+/)) wanted.add(needed);
      recipes.push(recipe.replace(/^\t[@+-]*/gm, "").replace(/\$[({](PYTHON|NODE|SHELL|MAKE)\w*[)}]/g, asProgram));
    }
  }
  return recipes;
}

const asProgram = (_: string, variable: string): string => (variable === "SHELL" ? "sh" : variable.toLowerCase());
