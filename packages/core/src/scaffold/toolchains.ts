import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { RalphError } from "../errors.ts";
import { isTable } from "../source-text/document.ts";
import { unlessMissing } from "../system/errno.ts";
import { readTextIfPresent } from "../system/files.ts";
import { parseUserJson } from "../system/json-file.ts";

/** In the order to run them: the quick ones first. */
const KINDS = ["typecheck", "lint", "test"] as const;

type Commands = Partial<Record<(typeof KINDS)[number] | "setup", string>>;

export interface ProjectCommands {
  gates: string[];
  /** Installs the dependencies in a fresh checkout. */
  setup: string | null;
  /** What was passed over, and why. */
  notes: string[];
}

interface Folder {
  has(...files: string[]): boolean;
  /** The texts of those that exist, joined. */
  read(...files: string[]): string;
  list(folder: string): string[];
  notes: string[];
}

/** Finds the project's own checks from the files at its root. It runs nothing. */
export function detectCommands(root: string): ProjectCommands {
  const folder: Folder = {
    has: (...files) => files.some((file) => existsSync(join(root, file))),
    read: (...files) => files.map((file) => readTextIfPresent(join(root, file)) ?? "").join("\n"),
    list: (name) => unlessMissing(() => readdirSync(join(root, name))) ?? [],
    notes: [],
  };
  const languages = [node, python, rust, go].map((detect) => detect(folder));
  const targets = make(folder);
  // A Makefile's target is the project's own way in, and usually calls the language's tool.
  const commands = (kind: keyof Commands): string[] =>
    (targets[kind] ? [targets] : languages).flatMap((found) => found[kind] ?? []);
  return { gates: KINDS.flatMap(commands), setup: commands("setup").join(" && ") || null, notes: folder.notes };
}

const LOCKFILES = {
  pnpm: ["pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
};

type PackageManager = keyof typeof LOCKFILES;

function node(folder: Folder): Commands {
  const manifest = readManifest(folder);
  if (!manifest) return {};
  const tableAt = (key: string): Record<string, unknown> => (isTable(manifest[key]) ? manifest[key] : {});
  const managers = Object.keys(LOCKFILES) as PackageManager[];
  const manager =
    managers.find((name) => String(manifest.packageManager).startsWith(`${name}@`)) ??
    managers.find((name) => folder.has(...LOCKFILES[name])) ??
    (folder.has("pnpm-workspace.yaml") ? "pnpm" : "npm");

  function script(...names: string[]): string | undefined {
    const scripts = tableAt("scripts");
    const written = names.filter(
      (name) => typeof scripts[name] === "string" && !/no test specified|^\s*$/.test(scripts[name]),
    );
    const name = written.find((candidate) => !/--watch(?:All)?(?:\s|$)|vitest watch/.test(String(scripts[candidate])));
    if (!name && written[0])
      folder.notes.push(`The script "${written[0]}" watches and never ends, so it is not a gate.`);
    if (!name) return undefined;
    // These two watch unless they are told that nobody is there. `bun test` is Bun's own runner, not the script.
    const prefix = /(?:react-scripts|craco) test/.test(String(scripts[name])) ? "CI=true " : "";
    return `${prefix}${manager} ${name === "test" && manager !== "bun" ? "test" : `run ${name}`}`;
  }

  const hasTypeScript =
    folder.has("tsconfig.json") && "typescript" in { ...tableAt("dependencies"), ...tableAt("devDependencies") };
  const exec = { npm: "npx", pnpm: "pnpm exec", yarn: "yarn", bun: "bunx" }[manager];
  return {
    typecheck:
      script("typecheck", "type-check", "check-types", "check:types", "test:types", "types", "tsc") ??
      (hasTypeScript ? `${exec} tsc --noEmit` : undefined),
    lint: script("lint:check", "lint", "lint:ci"),
    test: script("test", "test:run", "test:ci", "test:unit"),
    setup: installCommand(folder, manager),
  };
}

function readManifest(folder: Folder): Record<string, unknown> | null {
  if (!folder.has("package.json")) return null;
  try {
    const manifest = parseUserJson(folder.read("package.json"), "package.json");
    return isTable(manifest) ? manifest : null;
  } catch (error) {
    if (!(error instanceof RalphError)) throw error;
    folder.notes.push(`${error.message} Its scripts are not gates.`);
    return null;
  }
}

/** An install that leaves the lockfile alone, where it can: a changed one would be committed with the task. */
function installCommand(folder: Folder, manager: PackageManager): string {
  if (!folder.has(...LOCKFILES[manager]))
    return manager === "npm" ? "npm install --no-package-lock" : `${manager} install`;
  if (manager === "npm") return "npm ci";
  const modernYarn = manager === "yarn" && folder.read("yarn.lock").includes("__metadata:");
  return `${manager} install ${modernYarn ? "--immutable" : "--frozen-lockfile"}`;
}

const PYTHON_FILES = ["pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "Pipfile"];
const REQUIREMENTS = ["requirements.txt", "requirements-dev.txt"];
const PYTHON_MANAGERS = [
  { lockfile: "uv.lock", run: "uv run ", setup: "uv sync" },
  { lockfile: "poetry.lock", run: "poetry run ", setup: "poetry install" },
  { lockfile: "pdm.lock", run: "pdm run ", setup: "pdm sync" },
  { lockfile: "Pipfile.lock", run: "pipenv run ", setup: "pipenv sync --dev" },
];

function python(folder: Folder): Commands {
  const testsIn = (name: string): string[] =>
    folder.list(name).filter((file) => /^test_?.*\.py$|_test\.py$/.test(file));
  const testFolder = ["tests", "test", "."].find((name) => testsIn(name).length > 0);
  if (!testFolder && !folder.has(...PYTHON_FILES, ...REQUIREMENTS)) return {};
  const settings = folder.read(...PYTHON_FILES, ...REQUIREMENTS);
  const uses = (tool: string, ...files: string[]): boolean =>
    folder.has(...files) || new RegExp(`\\b${tool}\\b`).test(settings);

  const manager = PYTHON_MANAGERS.find(({ lockfile }) => folder.has(lockfile));
  const venv = [".venv", "venv"].find((name) => folder.has(`${name}/bin/python`));
  const bin = manager?.run ?? (venv ? `${venv}/bin/` : "");
  const interpreter = `${bin}${bin ? "python" : "python3"}`;
  const requirements = REQUIREMENTS.filter((file) => folder.has(file)).map((file) => `-r ${file}`);

  function testCommand(): string | undefined {
    const pytest = manager ? `${bin}pytest` : `${interpreter} -m pytest`;
    if (uses("pytest", "pytest.ini", "conftest.py", "tests/conftest.py")) return pytest;
    if (folder.has("manage.py")) return `${interpreter} manage.py test`;
    if (!testFolder) return undefined;
    const tests = folder.read(...testsIn(testFolder).map((file) => join(testFolder, file)));
    const onlyUnittest = tests.includes("TestCase") && !/pytest|^def test/m.test(tests);
    return onlyUnittest ? `${interpreter} -m unittest discover -s ${testFolder}` : pytest;
  }

  const first = (...choices: [boolean, string][]): string | undefined =>
    choices.filter(([used]) => used).map(([, command]) => bin + command)[0];
  return {
    typecheck: first(
      [uses("mypy", "mypy.ini", ".mypy.ini"), "mypy ."],
      [uses("pyright", "pyrightconfig.json"), "pyright"],
    ),
    lint: first([uses("ruff", "ruff.toml", ".ruff.toml"), "ruff check ."], [uses("flake8", ".flake8"), "flake8"]),
    test: testCommand(),
    // With no environment of its own, the project uses packages that a worktree has too.
    setup:
      manager?.setup ?? (venv && `python3 -m venv ${venv} && ${bin}pip install ${requirements.join(" ") || "-e ."}`),
  };
}

function rust(folder: Folder): Commands {
  if (!folder.has("Cargo.toml")) return {};
  const scope = /^\[workspace[\].]/m.test(folder.read("Cargo.toml")) ? " --workspace" : "";
  return { lint: `cargo clippy${scope} --all-targets`, test: `cargo test${scope}`, setup: "cargo fetch" };
}

function go(folder: Folder): Commands {
  if (!folder.has("go.mod")) return {};
  const golangci = folder.has(".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json");
  return { lint: golangci ? "golangci-lint run" : "go vet ./...", test: "go test ./...", setup: "go mod download" };
}

function make(folder: Folder): Commands {
  const rules = folder.read("GNUmakefile", "Makefile", "makefile").matchAll(/^([\w-][\w ./-]*):(?!:?=)/gm);
  const targets = new Set([...rules].flatMap(([, names = ""]) => names.split(" ")));
  const target = (...names: string[]): string | undefined =>
    names.filter((name) => targets.has(name)).map((name) => `make ${name}`)[0];
  return {
    typecheck: target("typecheck", "type-check"),
    lint: target("lint"),
    test:
      target("test", "tests") ??
      (folder.has("package.json", "Cargo.toml", "go.mod", ...PYTHON_FILES) ? undefined : target("check")),
    // Never `make install`, which copies the program into the system.
    setup: target("deps"),
  };
}
