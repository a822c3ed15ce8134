import { dirname, join } from "node:path";
import picomatch from "picomatch";
import { shellQuote } from "../../system/text.ts";
import { type Folder, fieldsOf, textsOf } from "./folder.ts";
import { type Choice, has, type Kind, TASK_NAMES, type Toolchain } from "./toolchain.ts";

const MANAGERS = {
  pnpm: { lockFiles: ["pnpm-lock.yaml"], exec: "pnpm exec" },
  yarn: { lockFiles: ["yarn.lock"], exec: "yarn" },
  bun: { lockFiles: ["bun.lock", "bun.lockb"], exec: "bunx" },
  npm: { lockFiles: ["package-lock.json", "npm-shrinkwrap.json"], exec: "npx" },
};

type Manager = keyof typeof MANAGERS;

/** The packages of the workspace whose root this is. */
export function membersOf(folder: Folder): Folder[] {
  const { workspaces } = folder.table("package.json");
  const lists = [
    workspaces,
    fieldsOf(workspaces).packages,
    folder.table("pnpm-workspace.yaml").packages,
    folder.table("lerna.json").packages,
  ];
  const globs = textsOf(lists)
    .map((glob) => glob.replace(/^(!?)\.\//, "$1").replace(/\/$/, ""))
    .filter((glob) => /[^!]/.test(glob));
  const ignore = globs.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : []));
  const isMember = picomatch(
    globs.filter((glob) => !glob.startsWith("!")),
    { ignore },
  );
  return folder.find(/\/package\.json$/).flatMap((file) => (isMember(dirname(file)) && folder.at(dirname(file))) || []);
}

const workspaces = new WeakMap<Folder, Folder>();

function workspaceOf(folder: Folder): Folder {
  for (const above of workspaces.has(folder) ? [] : folder.upwards.slice(1).reverse())
    for (const member of membersOf(above)) workspaces.set(member, above);
  if (!workspaces.has(folder)) workspaces.set(folder, folder);
  return workspaces.get(folder) ?? folder;
}

function managerOf(member: Folder): Manager {
  const folder = workspaceOf(member);
  const names = Object.keys(MANAGERS) as Manager[];
  const locked = names.filter((name) => folder.has(...MANAGERS[name].lockFiles));
  // A second lock file is often left by a site builder, or by a move to another manager.
  const told =
    locked.length > 1
      ? folder.read("AGENTS.md", "CLAUDE.md", ...folder.find(/^\.github\/workflows\//), "README.md")
      : "";
  return (
    names.find((name) => String(folder.table("package.json").packageManager).startsWith(`${name}@`)) ??
    locked.find((name) => name === /\b(p?npm|yarn|bun) (?:run|test|ci|i|install)\b(?! -g)/.exec(told)?.[1]) ??
    locked[0] ??
    (folder.has("pnpm-workspace.yaml") ? "pnpm" : folder.has("bunfig.toml") ? "bun" : "npm")
  );
}

const dependsOn = (folder: Folder, name: string): boolean =>
  [folder, workspaceOf(folder)].some((each) =>
    ["dependencies", "devDependencies"].some((list) => name in each.table("package.json", list)),
  );

const exec = (folder: Folder, command: string): string => `${MANAGERS[managerOf(folder)].exec} ${command}`;

export function scriptCommand(folder: Folder, name: string): string {
  const manager = managerOf(folder);
  // `bun test` is Bun's own runner, not the script.
  const command = `${manager} ${name === "test" && manager !== "bun" ? "test" : `run ${shellQuote(name)}`}`;
  const script = String(folder.table("package.json", "scripts")[name]);
  if (!/^ng test\b(?!.*(?:watch|[&;|]))/.test(script)) return command;
  const browser = dependsOn(folder, "karma") && !script.includes("--browsers") ? " --browsers=ChromeHeadless" : "";
  return `${command}${manager === "npm" ? " --" : ""} --watch=false${browser}`;
}

const scripts =
  (kind: Kind): Choice =>
  (folder) =>
    TASK_NAMES[kind]
      .filter((name) => name in folder.table("package.json", "scripts"))
      .map((name) => scriptCommand(folder, name));

const NEEDS_MORE = /e2e|integ|smoke|live|browser|visual|perf|bench|debug|update|watch|ui/;

/** Such as `test:node`, where it is the only script that runs tests. */
function otherTestScripts(folder: Folder): string | false {
  const [name, ...others] = Object.entries(folder.table("package.json", "scripts")).flatMap(([name, script]) =>
    /^test[:-]/.test(name) && !NEEDS_MORE.test(name) && /\b(?:jest|vitest|mocha)\b| --test/.test(String(script))
      ? name
      : [],
  );
  return name !== undefined && others.length === 0 && scriptCommand(folder, name);
}

/** With `files: []`, a tsconfig only points to others, and only `tsc -b` follows it there. */
export function compilesNothing(folder: Folder, file: string): boolean {
  const { files, include } = folder.table(file);
  return (Array.isArray(files) || Array.isArray(include)) && textsOf([files, include]).length === 0;
}

export const hasEslintSettings = (folder: Folder): boolean =>
  folder.find(/^(?:\.eslintrc|eslint\.config\.)/).length > 0 || "eslintConfig" in folder.table("package.json");

function compiler(folder: Folder): string | false {
  if (!folder.has("tsconfig.json") || !dependsOn(folder, "typescript")) return false;
  const program = dependsOn(folder, "vue-tsc") ? "vue-tsc" : "tsc";
  // tsc cannot read these, or needs types that the framework writes first.
  if (has(program === "tsc" ? /\.(?:vue|svelte|astro)$/ : /^nuxt\.config\./)(folder)) return false;
  // At the top of a workspace, it holds the settings that the packages share.
  if (!compilesNothing(folder, "tsconfig.json"))
    return membersOf(folder).length === 0 && exec(folder, `${program} --noEmit`);
  const parts = [folder.table("tsconfig.json").references]
    .flat()
    .flatMap((reference) => textsOf(fieldsOf(reference).path))
    .map((path) => (path.endsWith(".json") ? join(path) : join(path, "tsconfig.json")));
  if (parts.length === 0) return false;
  const writesNothing = parts.every((part) => folder.table(part, "compilerOptions").noEmit === true);
  if (writesNothing || /tsc (?:-b|--build)/.test(folder.read("package.json"))) return exec(folder, `${program} -b`);
  if (parts.some((part) => !folder.has(part) || "references" in folder.table(part))) return false;
  return parts.map((part) => exec(folder, `${program} -p ${shellQuote(part)} --noEmit`)).join(" && ");
}

/** For a project that has tests, and no script for them. */
function testRunner(folder: Folder): string | false {
  if (membersOf(folder).length > 0 && !has(/^(?:vitest|jest)\.(?:config|workspace)\./)(folder)) return false;
  const tests = folder
    .find(/[._](?:test|spec)\.[cm]?[jt]sx?$/)
    .slice(0, 20)
    .map((file) => folder.read(file));
  const text = tests.filter((test) => !test.includes("@playwright/test")).join("\n");
  if (/["']bun:test["']/.test(text)) return "bun test";
  if (/["']node:test["']/.test(text)) return has(/\.test\.[cm]?js$/)(folder) && "node --test";
  if (!/\b(?:it|test|describe)\(/.test(text)) return false;
  if (dependsOn(folder, "vitest")) return exec(folder, "vitest run");
  return dependsOn(folder, "jest") ? exec(folder, "jest") : managerOf(folder) === "bun" && "bun test";
}

/** An install that leaves the lock file alone, where it can: a changed one would be committed with the task. */
function install(folder: Folder): string | false {
  if (Object.keys(folder.table("package.json")).length === 0) return false;
  const manager = managerOf(folder);
  if (!folder.has(...MANAGERS[manager].lockFiles))
    return manager === "npm" ? "npm install --no-package-lock" : `${manager} install`;
  if (manager === "npm") return "npm ci";
  const modernYarn = manager === "yarn" && folder.read("yarn.lock").includes("__metadata:");
  return `${manager} install ${modernYarn ? "--immutable" : "--frozen-lockfile"}`;
}

export const node: Toolchain = {
  language: "node",
  manifest: /^package\.json$/,
  source: /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/,
  isImplied: has(/^(?:tests?\/)?[^/]*\.test\.[cm]?js$/),
  workspaceOf,
  typecheck: [scripts("typecheck"), compiler],
  lint: [scripts("lint")],
  test: [scripts("test"), otherTestScripts, testRunner],
  setup: [install],
  // A script has the options that a bare runner would lack.
  adapt: () => false,
};
