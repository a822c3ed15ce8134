import { dirname, join, relative } from "node:path";
import { shellQuote } from "../../system/text.ts";
import { type Folder, textsOf } from "./folder.ts";
import type { Choice, Toolchain } from "./toolchain.ts";

const MANIFEST =
  /^(?:pyproject\.toml|setup\.(?:py|cfg)|(?:tox|pytest)\.ini|Pipfile|manage\.py|[\w-]*requirements[\w-]*\.txt)$/;
const REQUIREMENTS =
  /^(?:requirements\/(?:base|dev|test)\w*|(?:(?:dev|test)[-_])?requirements(?:[-_.](?:dev|test)\w*)?)\.txt$/;
const SETTINGS = ["pyproject.toml", "setup.cfg", "tox.ini"];

const MANAGERS = [
  // Without --inexact, it would remove what the user has installed besides.
  { name: "uv", lockFile: "uv.lock", setup: "uv sync --inexact" },
  { name: "poetry", lockFile: "poetry.lock", setup: "poetry install" },
  { name: "pdm", lockFile: "pdm.lock", setup: "pdm sync" },
  { name: "pipenv", lockFile: "Pipfile.lock", setup: "pipenv sync --dev" },
];

const venvIn = (folder: Folder): string | undefined =>
  [".venv", "venv"].find((name) => folder.has(`${name}/bin/python`));

const workspaceOf = (folder: Folder): Folder =>
  folder.upwards.find(
    (each) =>
      each.has(...MANAGERS.map(({ lockFile }) => lockFile)) &&
      (each === folder || "workspace" in each.table("pyproject.toml", "tool", "uv")),
  ) ?? folder;

function managerOf(folder: Folder): (typeof MANAGERS)[number] | undefined {
  const home = workspaceOf(folder);
  return (
    MANAGERS.find(({ lockFile }) => home.has(lockFile)) ??
    MANAGERS.find(({ name }) => name !== "pdm" && name in home.table("pyproject.toml", "tool"))
  );
}

const names = (text: string, tool: string): boolean => new RegExp(`^[^#\\n]*\\b${tool}\\b`, "m").test(text);

const isNamed = (folder: Folder, tool: string): boolean =>
  [folder, workspaceOf(folder)].some((each) =>
    names(each.read(...SETTINGS, "setup.py", "Pipfile", ...each.find(REQUIREMENTS)), tool),
  );

/** What `uv run` and `uv sync` need to be told, where a tool is not among the packages that they install anyway. */
function uvOption(folder: Folder, tool: string): string {
  const holds = (list: unknown): boolean => textsOf(list).some((entry) => entry.startsWith(tool));
  const groups = folder.table("pyproject.toml", "dependency-groups");
  const uv = folder.table("pyproject.toml", "tool", "uv");
  const byDefault = ["dev", ...textsOf(uv["default-groups"])].map((name) => groups[name]);
  if ([folder.table("pyproject.toml", "project").dependencies, uv["dev-dependencies"], ...byDefault].some(holds))
    return "";
  const lists = { extra: folder.table("pyproject.toml", "project", "optional-dependencies"), group: groups };
  const options = Object.entries(lists).flatMap(([option, table]) =>
    Object.keys(table).flatMap((name) => (holds(table[name]) ? ` --${option} ${shellQuote(name)}` : [])),
  );
  return options.find((option) => / (?:dev|tests?)$/.test(option)) ?? options[0] ?? "";
}

/** What goes before a command so that it finds the project's packages, where a manager keeps them. */
export function managerPrefix(folder: Folder, tool: string): string {
  const name = managerOf(folder)?.name;
  return name ? `${name} run${name === "uv" ? uvOption(folder, tool) : ""} ` : "";
}

/** The folder of programs in the nearest virtual environment, with its last slash. */
export function venvPrefix(folder: Folder): string {
  const home = folder.upwards.find(venvIn);
  return home ? `${join(relative(folder.path, home.path), venvIn(home) ?? "", "bin")}/` : "";
}

/** `command` starts with a tool or with `python`. False where the lock file shows that the tool is not installed. */
function inEnvironment(folder: Folder, command: string): string | false {
  const tool = /^(?:python -m )?([\w-]+)/.exec(command)?.[1] ?? "";
  const manager = managerOf(folder);
  if (!manager) {
    // As a module, pytest finds the code in the current folder.
    const asModule = command.replace(/^pytest/, "python -m pytest");
    return venvPrefix(folder) ? venvPrefix(folder) + asModule : asModule.replace(/^python /, "python3 ");
  }
  const locked = workspaceOf(folder).read(manager.lockFile);
  const isMissing = !/^(?:python|unittest)$/.test(tool) && locked.includes("name = ") && !locked.includes(`"${tool}"`);
  if (isMissing) return manager.name === "uv" && tool === "pytest" && `uv run --with pytest ${command}`;
  return managerPrefix(folder, tool) + command;
}

/** Its test files, without those of projects below it. */
function testsIn(folder: Folder): string[] {
  const inner = folder
    .find(/\/(?:pyproject\.toml|setup\.py|requirements\.txt|manage\.py)$/)
    .map((file) => `${dirname(file)}/`)
    .filter((path) => !/^tests?\//.test(path));
  return folder
    .find(/(?:^|\/)(?:test\w*|\w+_test)\.py$/)
    .filter(
      (file) =>
        !inner.some((path) => file.startsWith(path)) && !/^(?:scripts|examples|tools|docs|\.[^/]+)\//.test(file),
    );
}

function tests(folder: Folder): string | false {
  const files = testsIn(folder);
  const usual = ["tests", "test"].find((name) => files.some((file) => file.startsWith(`${name}/`)));
  const settings = folder.read(...SETTINGS, "pytest.ini");
  const isConfigured =
    folder.has("pytest.ini", "conftest.py", "tests/conftest.py") || /^\[(?:tool[.:])?pytest/m.test(settings);
  // Beside a folder of tests, a test_*.py is usually a script for trying things out.
  const hasLoose = usual && files.some((file) => !file.includes("/")) && !settings.includes("testpaths");
  const pytest = inEnvironment(folder, hasLoose ? `pytest ${usual}` : "pytest");
  if (isConfigured) return pytest;
  const text = folder.read(...files.filter((file) => !hasLoose || file.includes("/")).slice(0, 40));
  // Such tests call a server that somebody has to start.
  if (/requests\.(?:get|post)\(/.test(text) && !/mock|responses|client/i.test(text)) return false;
  if (folder.has("manage.py") && !/DJANGO_SETTINGS_MODULE/.test(settings))
    return /def test/.test(text) && inEnvironment(folder, "python manage.py test");
  if (isNamed(folder, "pytest")) return (files.length > 0 || folder.find(/\/test_\w*\.py$/).length === 0) && pytest;
  if (text.includes("TestCase") && !/pytest|^def test/m.test(text)) {
    const start = usual ?? (files.some((file) => !file.includes("/")) ? "." : undefined);
    return inEnvironment(folder, `python -m unittest discover${start ? ` -s ${start}` : ""}`);
  }
  return /def test/.test(text) && /\bassert/.test(text) && pytest;
}

/** Where nothing else holds the project's packages. `py` is the Python at hand, in place of the whole matrix. */
function tox(folder: Folder): string | false {
  const hasTests = /^\[(?:testenv\]|tool\.tox|env_run_base)/m.test(folder.read(...SETTINGS, "tox.toml"));
  const hasFactors = /^env_?list\s*=[^[]*?py[\w{},.]*-[\w{]/m.test(folder.read("tox.ini"));
  return hasTests && !hasFactors && !managerOf(folder) && !venvPrefix(folder) && "tox -e py";
}

/** A checker counts where the project has settings for it: with none, it would fail on code that was never held to it. */
const checker =
  (tool: string, files: string[], command: (folder: Folder) => string): Choice =>
  (folder) =>
    (folder.has(...files) || new RegExp(`^\\[(?:tool\\.)?${tool}\\b`, "m").test(folder.read(...SETTINGS))) &&
    inEnvironment(folder, command(folder));

export const ruffFixes = (folder: Folder): boolean =>
  [folder.table("pyproject.toml", "tool", "ruff"), folder.table("ruff.toml"), folder.table(".ruff.toml")].some(
    ({ fix }) => fix === true,
  );

function mypy(folder: Folder): string {
  if (
    /^(?:files|packages)\s*=/m.test(
      /\[(?:tool\.)?mypy\]\n(?:[^[\n].*\n|\n)*/.exec(`${folder.read(...SETTINGS, "mypy.ini", ".mypy.ini")}\n`)?.[0] ??
        "",
    )
  )
    return "mypy";
  return folder.has("src") ? "mypy src" : "mypy .";
}

function install(folder: Folder): string | false {
  const manager = managerOf(folder);
  if (manager) return manager.setup + (manager.name === "uv" ? uvOption(folder, "pytest") : "");
  // With no environment of its own, the project uses packages that a worktree has too.
  const bin = venvPrefix(folder);
  if (!bin) return false;
  const venv = dirname(bin);
  const listed = folder
    .find(REQUIREMENTS)
    .map((file) => `-r ${file}`)
    .join(" ");
  const extra = /--extra (\w+)$/.exec(uvOption(folder, "pytest"))?.[1];
  const packages = listed || (folder.has("pyproject.toml", "setup.py") && `-e ${extra ? `'.[${extra}]'` : "."}`);
  const [make, pip] = /^uv = /m.test(folder.read(`${venv}/pyvenv.cfg`))
    ? ["uv venv", `uv pip install --python ${venv}`]
    : ["python3 -m venv", `${bin}pip install`];
  return packages && `(test -d ${venv} || ${make} ${venv}) && ${pip} ${packages}`;
}

function adapt(written: string, folder: Folder): string | false {
  if (/^(?:uv|poetry|pdm|pipenv) run /.test(written)) {
    const bare = written.replace(/^\w+ run /, "");
    if (!managerOf(folder) || bare.startsWith("-")) return folder.has("pyproject.toml", "Pipfile") && written;
    return adapt(bare, folder);
  }
  const command = written.replace(/^(?:\S*\/bin\/)?(python)?(?:(?<=python)[\d.]+)?/, "$1");
  const tool = /^(?:python -m )?([\w-]+)/.exec(command)?.[1] ?? "";
  // CI often installs a checker for itself alone.
  const isAtHand =
    /^(?:python|pytest|unittest)$/.test(tool) || isNamed(folder, tool) || folder.has(`${tool}.toml`, `.${tool}`);
  return isAtHand && inEnvironment(folder, command);
}

export const python: Toolchain = {
  language: "python",
  manifest: MANIFEST,
  source: /\.py$/,
  isImplied: (root) =>
    testsIn(root).some(
      (file) =>
        /^tests?\//.test(file) ||
        (!file.includes("/") &&
          root.find(/\/(?:package\.json|requirements\.txt|pyproject\.toml|pom\.xml|go\.mod)$/).length === 0),
    ),
  workspaceOf,
  typecheck: [
    checker("mypy", ["mypy.ini", ".mypy.ini"], mypy),
    checker("pyright", ["pyrightconfig.json"], () => "pyright"),
  ],
  lint: [
    checker("ruff", ["ruff.toml", ".ruff.toml"], (folder) => `ruff check .${ruffFixes(folder) ? " --no-fix" : ""}`),
    checker("flake8", [".flake8"], () => "flake8"),
  ],
  test: [tox, tests],
  setup: [install],
  adapt,
};
