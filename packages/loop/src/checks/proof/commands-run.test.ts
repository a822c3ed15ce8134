import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { onlyInspects, reachOf } from "./commands-run.ts";

const FILES = {
  "package.json": JSON.stringify({ scripts: { pretest: "node env.js", test: "sh all.sh", ship: "sh ship.sh" } }),
  Makefile: "check: unit\n\t@$(PYTHON) tools/check.py\nunit:\n\t-sh all.sh\nship:\n\tsh ship.sh\n",
  "web/package.json": JSON.stringify({ scripts: { unit: "sh unit.sh" } }),
  "web/Makefile": "check:\n\tsh unit.sh\n",
  "ci/outer.sh": `sh "$(dirname "$0")/inner.sh"\n`,
  "loop.sh": "sh loop.sh\n",
  ...Object.fromEntries(
    "all.sh ship.sh env.js cart.py report.js src/cli.js tools/check.py pytest.py web/unit.sh ci/inner.sh rules.json"
      .split(" ")
      .map((path) => [path, ""]),
  ),
};

test.each([
  ["npm test", ["all.sh", "env.js"]],
  ["npm --prefix web run unit", ["web/unit.sh"]],
  ["cd web && npm run unit", ["web/unit.sh"]],
  ["make", ["all.sh", "tools/check.py"]],
  ["make -j 2 CC=clang", ["all.sh", "tools/check.py"]],
  ["make -C web check", ["web/unit.sh"]],
  ["bash -e all.sh", ["all.sh"]],
  ["bash -ec 'sh all.sh'", ["all.sh"]],
  ["CI=1 timeout 60 ./all.sh", ["all.sh"]],
  ["sh ci/outer.sh", ["ci/inner.sh", "ci/outer.sh"]],
  ["sh loop.sh", ["loop.sh"]],
  ["python3 -m tools.check", ["tools/check.py"]],
  ["python3 -m pytest", ["pytest.py"]],
  ["node -r ./env.js report.js", ["env.js", "report.js"]],
  ["eslint --config=rules.json src/cli.js", ["rules.json"]],
  ["bash -n all.sh", []],
  ["node --check report.js", []],
  ["python3 -m py_compile cart.py", []],
  ["pytest --doctest-modules cart.py", []],
  ["node report.js | grep -q 3", []],
  ["node src/cli.js --config rules.json", []],
  ["grep -r total cart.py", []],
  ["cp -r cart.py out", []],
  [`node -e '${"void 0; ".repeat(50)}'`, []],
])("%s runs %j for a verdict", (command, scripts) => {
  const { root } = createProject(FILES, { git: false });

  expect([...reachOf(root, [command]).scripts].sort()).toEqual(scripts);
});

test("the make targets on the way are known, with their variables", () => {
  const { root } = createProject(FILES, { git: false });

  expect([...reachOf(root, ["make check"]).makeNames]).toEqual(["check", "PYTHON", "unit"]);
});

test.each([
  ["test -f a && grep -q b a", true],
  ["grep -q b a && npm test", false],
])("whether %s only inspects files: %s", (command, expected) => {
  expect(onlyInspects(command)).toBe(expected);
});
