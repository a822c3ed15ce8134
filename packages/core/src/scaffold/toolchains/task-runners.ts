// The files in which projects give names to commands.
import { isFields } from "../../system/fields.ts";
import { shellQuote } from "../../system/text.ts";
import { type Folder, fieldsOf, textsOf } from "./folder.ts";
import { membersOf, scriptCommand } from "./node.ts";
import type { Language } from "./toolchain.ts";

export interface TaskRunner {
  /** The words that start one of its tasks. */
  call: RegExp;
  /** Null for one that serves any language. */
  language: Language | null;
  /** The task's shell scripts, each of which starts in the folder. Arguments go to the last. Null for no such task. */
  scriptsOf(folder: Folder, name: string): string[] | null;
  command(folder: Folder, name: string): string;
}

const packageScripts: TaskRunner = {
  call: /^(?:p?npm|yarn|bun|turbo|lerna|run-[sp]|npm-run-all)$/,
  language: "node",
  scriptsOf(folder, name) {
    const scripts = folder.table("package.json", "scripts");
    if (!Object.hasOwn(scripts, name)) return null;
    const around = (prefix: string): string[] =>
      scripts[prefix + name] ? [`npm run ${shellQuote(prefix + name)}`] : [];
    return [...around("post"), ...around("pre"), ...textsOf(scripts[name])];
  },
  command: scriptCommand,
};

/** For files of `name: needs` lines, each followed by its indented recipe. */
function recipesIn(text: string, name: string, program: string, header: RegExp): string[] | null {
  const rules = [...text.replace(/\\\n\s*/g, " ").matchAll(header)].map(([, names = "", needs = "", recipe = ""]) => ({
    names: names
      .trim()
      .split(/\s+/)
      .slice(0, program === "make" ? undefined : 1),
    needs,
    recipe,
  }));
  const own = rules.filter(({ names, needs }) => names.includes(name) && !/^[^;#]*=/.test(needs));
  if (own.length === 0) return null;
  return own.flatMap(({ needs, recipe }) => {
    const [wanted = "", ...inline] = needs.replace(/#.*/, "").split(";");
    // What has no rule of its own is built by one that cannot be followed.
    const before = (wanted.match(/[^\s|&()]+/g) ?? []).map((need) =>
      rules.some(({ names }) => names.includes(need)) ? `${program} ${shellQuote(need)}` : "unknown",
    );
    const lines = recipe.includes("#!") ? [recipe] : [inline.join(";"), ...recipe.split("\n")];
    return [
      ...before,
      ...lines.map((line) => line.replace(/^\s*[@+]*-[@+]*(.*)/, "{ $1; } || true").replace(/^\s*[@+]+/, "")),
    ];
  });
}

const MOST_EXPANSIONS = 4;

/** With its own variables filled in, as far as can be told without running make. */
function makefileIn(folder: Folder): string {
  const main = folder.read(...folder.find(/^(?:GNUm|M|m)akefile$/).slice(0, 1));
  const included = [...main.matchAll(/^-?include +([\w./-]+\.(?:mk|make))$/gm)].map(([, file = ""]) => file);
  let text = `${main}\n${folder.read(...included)}`.replace(/\\\n\s*/g, " ");
  const assignments = [...text.matchAll(/^(?:export +)? *(\w+) *[:?]*= *([^#\n]{0,200})/gm)];
  const values = new Map([
    ...assignments.map(([, name = "", value = ""]) => [name, value.trim()] as const),
    ["MAKE", "make"],
    ["CURDIR", "."],
  ]);
  for (let round = 0; round < MOST_EXPANSIONS && text.length < 2 ** 20; round++)
    text = text.replace(/(?<!\$)\$[({](\w+)[)}]/g, (all, name: string) => values.get(name) ?? all);
  return text.replace(/(?<!\$)\$[({](\w+)[)}]/g, "$$$1").replaceAll("$$", "$");
}

const make: TaskRunner = {
  call: /^g?make$/,
  language: null,
  scriptsOf(folder, name) {
    const text = makefileIn(folder);
    const scripts = recipesIn(
      text,
      name,
      "make",
      /^([\w.-][^:=#\n]*)::?(?![:=])(.*)((?:\n(?:\t.*|#.*|if.*|else.*|endif|(?=\n)))*)/gm,
    );
    // Make finds the folder of that name up to date, and does nothing.
    const isShadowed =
      folder.has(name) && !text.includes(".PHONY") && new RegExp(`^${name.replace(/\W/g, ".")}: *$`, "m").test(text);
    return isShadowed ? [] : (scripts?.filter((line) => !/^(?:ifn?(?:eq|def)|else$|endif)/.test(line)) ?? null);
  },
  command: (_, name) => `make ${shellQuote(name)}`,
};

const just: TaskRunner = {
  call: /^just$/,
  language: null,
  scriptsOf(folder, name) {
    const text = folder.read(...folder.find(/^\.?justfile$/i));
    const values = new Map([...text.matchAll(/^(\w+) *:= *["'](.*)["']$/gm)].map(([, key, value]) => [key, value]));
    const filled = text.replace(/\{\{ *(.*?) *\}\}/g, (_, key: string) => values.get(key) ?? "$value");
    // A recipe with a parameter that has no default cannot be run by its name alone.
    return recipesIn(
      filled,
      name,
      "just",
      /^@?([\w-]+(?: +(?:\*\$?\w+|[+*$]*\w+=(?:"[^"]*"|'[^']*'|\w+)))*) *:(?!=)(.*)((?:\n(?:[ \t].*|(?=\n)))*)/gm,
    );
  },
  command: (_, name) => `just ${shellQuote(name)}`,
};

const taskfile: TaskRunner = {
  call: /^task$/,
  language: null,
  scriptsOf(folder, name) {
    const [file] = folder.find(/^Taskfile(?:\.dist)?\.ya?ml$/i);
    const task = file && folder.table(file, "tasks")[name];
    if (!task) return null;
    const { deps = [], cmd, cmds = cmd, dir = "." } = isFields(task) ? task : { cmds: task };
    const call = (other: unknown): string[] => textsOf(other).map((each) => `task ${shellQuote(each)}`);
    const own = (step: unknown): string[] =>
      textsOf(step).map((line) => `cd ${shellQuote(String(dir))}\n${line.replace(/\{\{.*?\}\}/g, "$value")}`);
    return [
      ...[deps].flat().flatMap((step) => call(fieldsOf(step).task ?? step)),
      ...[cmds].flat().flatMap((step) => [...call(fieldsOf(step).task), ...own(fieldsOf(step).cmd ?? step)]),
    ];
  },
  command: (_, name) => `task ${shellQuote(name)}`,
};

const composer: TaskRunner = {
  call: /^composer$/,
  language: "php",
  scriptsOf(folder, name) {
    const script = folder.table("composer.json", "scripts")[name];
    const asShell = (line: string): string =>
      line
        .replace(/^@putenv|^\S+::.*/, "true")
        .replace(/^@(?=php |composer )/, "")
        .replace(/^@/, "composer ");
    return script ? textsOf(script).map(asShell) : null;
  },
  command: (_, name) => `composer ${shellQuote(name)}`,
};

const denoTasks: TaskRunner = {
  call: /^deno$/,
  language: "deno",
  scriptsOf(folder, name) {
    const task = folder.table(folder.has("deno.json") ? "deno.json" : "deno.jsonc", "tasks")[name];
    return task ? textsOf(fieldsOf(task).command ?? task) : null;
  },
  command: (_, name) => `deno task ${shellQuote(name)}`,
};

/** Those whose tasks stand for the project as a whole, whatever its languages. */
export const WRAPPERS = [make, just, taskfile];

export interface TaskCall {
  runner: TaskRunner;
  /** More than one for a call on a workspace's packages, which passes over those that lack the task. */
  folders: Folder[];
  isForMembers: boolean;
  names: string[];
  /** What is passed on to the task. */
  args: string[];
}

const CHANGES_FOLDER = /^(?:-C|--prefix|--dir(?:ectory)?|--cwd|--working-dir)$/;
const PICKS_MEMBER = /^(?:--filter|-F|--scope|--workspace|workspace)$/;
const PICKS_ALL = /^(?:-r|--recursive|--workspaces|-ws|workspaces)$/;
const ONLY_CALLS = /^(?:run|run-script|task|foreach|-.*|\w+=.*|\d+)$/;

/** Undefined where the words call no task runner. */
export function taskCallIn([program = "", ...written]: readonly string[], from: Folder): TaskCall | undefined {
  const runner = [packageScripts, ...WRAPPERS, composer, denoTasks].find(({ call }) => call.test(program));
  const isBuiltIn = (program === "bun" && written[0] === "test") || (program === "deno" && written[0] !== "task");
  if (!runner || isBuiltIn) return undefined;
  const words = written.flatMap((word) => /^(--[\w-]+)=(.*)/.exec(word)?.slice(1) ?? word);
  const takesSeveral = runner.language === null || /^(?:turbo|run-|npm-run-all)/.test(program);
  const [names, args, filters]: [string[], string[], string[]] = [[], [], []];
  let [folder, isForMembers] = [from as Folder | null, /^(?:turbo|lerna)$/.test(program)];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    // After the script's name, only npm still reads options for itself.
    if (word === "--" || (names.length > 0 && !takesSeveral && !(program === "npm" && word.startsWith("-")))) {
      args.push(...words.slice(word === "--" ? at + 1 : at));
      break;
    }
    if (CHANGES_FOLDER.test(word)) folder = from.at(words[++at] ?? "");
    else if (PICKS_MEMBER.test(word) || (word === "-w" && program === "npm")) filters.push(words[++at] ?? "");
    else if (PICKS_ALL.test(word)) isForMembers = true;
    else if (!ONLY_CALLS.test(word)) names.push(word === "t" ? "test" : word);
  }
  if (!folder) return { runner, folders: [], isForMembers: false, names, args };
  if (!isForMembers && filters.length === 0)
    return { runner, folders: [folder], isForMembers, names: expand(names, folder), args };
  const members = folder.upwards.map(membersOf).find(({ length }) => length > 0) ?? [];
  const isPicked = (member: Folder): boolean =>
    filters.some((filter) =>
      [member.path, String(member.table("package.json").name)].some((name) =>
        `/${name}`.endsWith(`/${filter.replace(/^\.\//, "")}`),
      ),
    );
  const picked = members.filter(isPicked);
  return { runner, folders: picked.length > 0 ? picked : members, isForMembers: true, names, args };
}

/** As in `run-s lint:*`. */
function expand(names: readonly string[], folder: Folder): string[] {
  const scripts = Object.keys(folder.table("package.json", "scripts"));
  return names.flatMap((name) =>
    name.endsWith("*") ? scripts.filter((script) => script.startsWith(name.replace(/\*+$/, ""))) : name,
  );
}
