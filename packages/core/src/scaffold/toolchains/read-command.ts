// Tells what a command would do, by following it through the project's scripts and targets. It runs nothing.

import { basename, join } from "node:path";
import { shellQuote } from "../../system/text.ts";
import type { Folder } from "./folder.ts";
import { compilesNothing, hasEslintSettings } from "./node.ts";
import {
  CHECKS_NOTHING,
  DEMANDING,
  FAULTS,
  type KnownCheck,
  knownCheck,
  NEEDS_TESTS,
  REWRITES,
  WATCHES_WITHOUT_CI,
  withoutLaunchers,
} from "./programs.ts";
import { ruffFixes } from "./python.ts";
import { type Step, stepsIn } from "./steps.ts";
import { type TaskCall, taskCallIn } from "./task-runners.ts";
import { type Kind, type Language, TEST_FILE } from "./toolchain.ts";

/** A check that a command runs. */
export interface Run {
  /** Null where neither the program nor the name of its task tells. */
  kind: Kind | null;
  language: Language | null;
  folder: Folder;
  /** The program is known, and the kind is not just taken from a name. */
  isKnown: boolean;
  /** The program is left to be found on PATH. */
  isBare: boolean;
}

export interface Reading {
  runs: Run[];
  /** Why it cannot be a gate, as the rest of a sentence. */
  fault: string | null;
  /** It needs more than the project's packages. */
  isDemanding: boolean;
  watchesWithoutCi: boolean;
}

/** What the names on the way say that an unknown program is for. */
interface Purpose {
  kind: Kind | "preparing" | null;
  language: Language | null;
  /** A launcher or `activate` has put the project's packages on PATH. */
  isLaunched: boolean;
}

const PURPOSES: [Purpose["kind"], RegExp][] = [
  ["test", /and[-_:]test|^(?:build|lint)[-_]test$/],
  ["preparing", /^(?:pre|post)(?:test|lint)|build|compile|clean|install|setup|deps|generate|prepare|venv/],
  ["typecheck", /type|tsc|mypy/],
  ["lint", /lint|format|fmt|style/],
  ["test", /test|spec|^unit/],
];

const MOST_SCRIPTS = 500;
/** A project with fewer has yet to be written, and its tests with it. */
const FEW_FILES = 5;
const SOURCE = /\.(?:[cm]?[jt]sx?|vue|svelte|py)$/;

export function readCommand(command: string, start: Folder): Reading {
  const reading: Reading = { runs: [], fault: null, isDemanding: false, watchesWithoutCi: false };
  const seen = new Set<string>();
  const named = (name: string, purpose: Purpose): Purpose => ({
    ...purpose,
    kind: PURPOSES.find(([, pattern]) => pattern.test(name))?.[0] ?? purpose.kind,
  });

  function follow(script: string, folder: Folder, purpose: Purpose): void {
    const key = `${folder.path}\0${script}`;
    if (seen.has(key) || seen.size > MOST_SCRIPTS) return;
    seen.add(key);
    if (/no test specified.*exit 1/.test(script)) reading.fault ??= "runs npm's placeholder for a test script";
    const isLaunched = purpose.isLaunched || script.includes("bin/activate");
    for (const step of stepsIn(script, folder)) {
      const before = reading.runs.length;
      followStep(step, step.folder ?? folder, { ...purpose, isLaunched });
      if (step.isIgnored) reading.runs.length = before;
    }
  }

  function followStep({ words: written, variables }: Step, folder: Folder, outer: Purpose): void {
    const words = withoutLaunchers(written);
    const [program = "", ...args] = words;
    const line = words.join(" ");
    const purpose = {
      ...outer,
      isLaunched: outer.isLaunched || /^(?:uvx?|poetry|pdm|pipenv|hatch|\$.*|.*bin\/.*)$/.test(written[0] ?? ""),
    };
    const call = CHECKS_NOTHING.test(line) ? undefined : taskCallIn(words, folder);
    if (!/^(?:echo|printf)$/.test(program))
      reading.fault ??= FAULTS.find(([, pattern]) => pattern.test(line))?.[0] ?? null;
    reading.isDemanding ||= DEMANDING.test(line);
    reading.watchesWithoutCi ||=
      WATCHES_WITHOUT_CI.test(line) && ![...variables, ...written].some((word) => word.startsWith("CI="));

    const check = knownCheck(line);
    const script = shellScriptIn(written, folder);
    if (check) noteCheck(check, line, folder, purpose);
    else if (call) followCall(call, words, purpose);
    else if (script) follow(folder.read(script), folder, named(basename(script), purpose));
    else if (/^(?:ba|z)?sh$/.test(program) && /^(?:-c|\S*(?:mvn|gradle)w)$/.test(args[0] ?? ""))
      follow(args[0] === "-c" ? (args[1] ?? "") : args.map(shellQuote).join(" "), folder, purpose);
    else if (program === "concurrently")
      for (const arg of args.filter((each) => /^\w+[ :]/.test(each)))
        follow(arg.replace(/^(\w+):/, "$1 run "), folder, purpose);
    else if (!CHECKS_NOTHING.test(line)) noteUnknown(folder, purpose);
  }

  function noteUnknown(folder: Folder, { kind, language }: Purpose): void {
    if (kind !== "preparing") reading.runs.push({ kind, language, folder, isKnown: false, isBare: false });
  }

  function noteCheck({ kind, language, args }: KnownCheck, line: string, folder: Folder, purpose: Purpose): void {
    if (/^(?:vue-)?tsc(?!.* (?:-b|--build)\b)/.test(line)) {
      const project = / (?:-p|--project) (\S+)/.exec(args)?.[1] ?? ".";
      if (compilesNothing(folder, project.endsWith(".json") ? project : join(project, "tsconfig.json"))) return;
    }
    const sources = NEEDS_TESTS.test(line) ? folder.find(SOURCE) : [];
    if (sources.length >= FEW_FILES && !sources.some((file) => TEST_FILE.test(file)))
      reading.fault ??= "has no test file to run";
    if (/^ruff check(?!.* --(?:no-fix|diff))/.test(line) && ruffFixes(folder)) reading.fault ??= REWRITES;
    if (line.startsWith("next lint") && !folder.upwards.some(hasEslintSettings))
      reading.fault ??= "asks how to set up ESLint";
    reading.runs.push({
      kind,
      language: language ?? purpose.language,
      folder,
      isKnown: true,
      isBare: !purpose.isLaunched,
    });
  }

  function followCall({ runner, folders, isForMembers, names, args }: TaskCall, words: string[], outer: Purpose): void {
    if (folders.length === 0 || names.length === 0) noteUnknown(folders[0] ?? start, outer);
    for (const folder of folders) {
      for (const name of names) {
        const scripts = runner.scriptsOf(folder, name);
        const purpose = named(name, { ...outer, language: runner.language });
        for (const [index, script] of scripts?.entries() ?? [])
          follow([script, ...(index + 1 === scripts?.length ? args.map(shellQuote) : [])].join(" "), folder, purpose);
        if (scripts || isForMembers) continue;
        // These also run a package's program or a file, by its name.
        if (/^(?:pnpm|yarn|bun)$/.test(words[0] ?? ""))
          follow([name, ...args].map(shellQuote).join(" "), folder, purpose);
        else if (words[0] === "npm" && /^(?:run|test)$/.test(words[1] ?? "") && !words.includes("--if-present"))
          reading.fault ??= `calls the script "${name}", which is missing`;
        else noteUnknown(folder, purpose);
      }
    }
  }

  follow(command, start, { kind: null, language: null, isLaunched: false });
  return reading;
}

/** The project's shell script that these words start, if they do. */
export function shellScriptIn(written: readonly string[], folder: Folder): string | undefined {
  const words = written.slice(written.length - withoutLaunchers(written).length);
  const isGiven = /^(?:ba|z)?sh$/.test(words[0] ?? "");
  const file = (isGiven ? words.slice(1).find((word) => !word.startsWith("-")) : words[0]) ?? "";
  if ((!isGiven && !file.includes("/")) || /(?:mvn|gradle)w$/.test(file) || !folder.files.includes(join(file)))
    return undefined;
  return file.endsWith(".sh") || /^#!.*sh\b/.test(folder.read(file)) ? join(file) : undefined;
}
