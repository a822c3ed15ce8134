import { join } from "node:path";
import type { Commands, Folder } from "./toolchain.ts";

export const PYTHON_FILES = ["pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "Pipfile"];
const REQUIREMENTS = ["requirements.txt", "requirements-dev.txt"];
const PYTHON_MANAGERS = [
  { lockfile: "uv.lock", run: "uv run ", setup: "uv sync" },
  { lockfile: "poetry.lock", run: "poetry run ", setup: "poetry install" },
  { lockfile: "pdm.lock", run: "pdm run ", setup: "pdm sync" },
  { lockfile: "Pipfile.lock", run: "pipenv run ", setup: "pipenv sync --dev" },
];

export function python(folder: Folder): Commands {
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
