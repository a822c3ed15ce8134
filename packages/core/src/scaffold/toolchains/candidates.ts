// The commands that could be a project's gate of one kind, best first.
import { basename } from "node:path";
import { shellQuote } from "../../system/text.ts";
import type { Folder } from "./folder.ts";
import { knownCheck, withoutLaunchers } from "./programs.ts";
import type { Project } from "./projects.ts";
import { shellScriptIn } from "./read-command.ts";
import type { Step } from "./steps.ts";
import { taskCallIn, WRAPPERS } from "./task-runners.ts";
import { commandsOf, type Kind, TASK_NAMES } from "./toolchain.ts";

/** A name such as `test:e2e` or `test-api` is for a part, and `test:coverage` may ask for more than passing. */
const WHOLE_CHECK =
  /^(?:run[-_:]?)?(?:unit[-_:]?)?(?:tests?|specs?|check|verify|validate|ci|lint|type-?check)(?:[-_:](?:unit|all|ci|run|once|check|types|fast|quick|short))*$/;

/** Arguments that neither pick some of the tests nor need anything of CI's. Any other rules a command out. */
const PLAIN_ARGUMENTS = new RegExp(
  `^(?: (?:${[
    /--|-[vqxsBA]+|-ra|--(?:verbose|quiet|strict|locked|frozen|parallel|run|ci|no-fail-fast|nocapture|tb[= ]\w+|runInBand)/,
    /--watch(?:All)?[= ]false|--no-watch|--(?:batch-mode|no-transfer-progress|no-daemon|stacktrace)|-ntp|--file pom\.xml/,
    /-race|-short|-count[= ]1|-timeout[= ]\w+|-tags[= ](?!\S*(?:integration|e2e))[\w,]+|--allow-\w+|--no-fatal-\w+/,
    /--(?:workspace|all|all-features|all-targets)|--(?:features|exclude)[= ][\w,-]+|-D warnings|(?:-c|--configuration) Release/,
    /-m not [\w ]+?|--ignore[= ][\w/.-]+|-[st] (?:tests?|\.)|-p test_\*\.py|\.\/\.\.\./,
  ]
    .map(({ source }) => source)
    .join("|")}))*$`,
);
const PLAIN_VARIABLE =
  /^(?:CI|NODE_ENV|MIX_ENV|RAILS_ENV|CGO_ENABLED|PYTHONPATH|DJANGO_SETTINGS_MODULE|QT_QPA_PLATFORM)=[\w.:/-]+$/;
const ALL_TESTS = /^(?:\.|(?:[\w./-]*\/)?(?:tests?|spec|src)(?:\/unit)?)\/?$/;

const WRAPPER_SCRIPTS: Record<Kind, RegExp> = {
  typecheck: /^(?:scripts?|bin)\/type-?check(?:\.sh)?$/,
  lint: /^(?:scripts?|bin)\/lint(?:\.sh)?$/,
  test: /^(?:(?:scripts?|bin|tests?)\/)?(?:run[-_]?)?tests?(?:\.sh)?$|^tests?\/run\.sh$/,
};

export interface Candidate {
  command: string;
  /** The project says so itself, has it under a usual name, or leaves it to its toolchain. */
  source: "stated" | "task" | "script" | "toolchain";
}

/** A command that the project gives, as a gate would run it. Undefined where it is no whole check of a project. */
export function adopt(
  { words, variables, folder, isIgnored }: Step,
  projects: readonly Project[],
): { folder: Folder; command: string } | undefined {
  if (!folder || isIgnored || /[$`]/.test(words.join()) || !variables.every((each) => PLAIN_VARIABLE.test(each)))
    return undefined;
  const bare = withoutLaunchers(words);
  const [call, script, check] = [taskCallIn(bare, folder), shellScriptIn(words, folder), knownCheck(bare.join(" "))];
  const found = (command: string | false, at = folder): ReturnType<typeof adopt> =>
    command ? { folder: at, command: [...variables, command].join(" ") } : undefined;

  if (check) {
    const isWhole = (word: string): boolean =>
      (check.kind !== "test" || ALL_TESTS.test(word)) &&
      /^[\w./][\w./-]*$/.test(word) &&
      word !== "./..." &&
      folder.at(word) !== null;
    const options = check.args
      .split(" ")
      .filter((word, at, all) => !isWhole(word) || /^(?:-[st]|--ignore|--file)$/.test(all[at - 1] ?? ""));
    if (!PLAIN_ARGUMENTS.test(options.join(" "))) return undefined;
    const written = words.map(shellQuote).join(" ");
    const toolchains = projects.find((project) => project.folder === folder)?.toolchains ?? [];
    const own = toolchains.filter(({ language }) => language === check.language);
    return found(own.map(({ adapt }) => (adapt ? adapt(written, folder) : written)).find(Boolean) ?? false);
  }
  if (script)
    return found(
      words.at(-1)?.endsWith(script) === true && WHOLE_CHECK.test(basename(script, ".sh")) && folder.start(script),
    );
  const [at] = call?.folders ?? [];
  const [name = "", ...others] = call?.names ?? [];
  const isPlain =
    others.length === 0 &&
    !words.some((word) => /^\w+=/.test(word)) &&
    PLAIN_ARGUMENTS.test(["", ...(call?.args ?? [])].join(" ").replace(/(--watch\w*) /, "$1="));
  if (!call || !at || call.isForMembers || !isPlain || !WHOLE_CHECK.test(name) || !call.runner.scriptsOf(at, name))
    return undefined;
  return found(call.runner.command(at, name), at);
}

/** `stated` holds a list of commands for each place where the project gives some, the most trusted first. */
export function candidatesFor({ folder, toolchains }: Project, kind: Kind, stated: readonly string[][]): Candidate[] {
  const from = (source: Candidate["source"], commands: readonly string[]): Candidate[] =>
    commands.map((command) => ({ command, source }));
  const tasks = TASK_NAMES[kind].flatMap((name) =>
    WRAPPERS.flatMap((runner) => (runner.scriptsOf(folder, name) ? runner.command(folder, name) : [])),
  );
  const scripts = folder
    .find(WRAPPER_SCRIPTS[kind])
    .filter((file) => shellScriptIn([`./${file}`], folder))
    .map((file) => folder.start(file));
  const usual = [
    ...from("task", tasks),
    ...from("script", scripts),
    ...from(
      "toolchain",
      toolchains.flatMap((toolchain) => commandsOf(folder, toolchain[kind])),
    ),
  ];
  // Of several that one place gives, a usual one is the likeliest to be the whole check, and then the shortest.
  const rank = (command: string): number => {
    const at = usual.findIndex((each) => each.command === command);
    return at < 0 ? usual.length + command.length : at;
  };
  return [
    ...from(
      "stated",
      stated.flatMap((commands) => commands.toSorted((one, other) => rank(one) - rank(other))),
    ),
    ...usual,
  ];
}
