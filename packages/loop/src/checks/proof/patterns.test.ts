import { expect, test } from "vitest";
import { checkersSwitchedOff, codeThatFoolsTests, loosenedChecks } from "./patterns.ts";
import { splitFiles } from "./sides.ts";

const JS = `import { a } from "./a.js";\n\ntest("adds", () => {\n  expect(a(1)).toBe(2);\n});\n`;
const PY = `@pytest.mark.parametrize("n, expected", [(1, 2), (3, 4)])\ndef test_adds(n, expected):\n    assert a(n) == expected\n`;
const REACH = { scripts: new Set<string>(), packageScripts: new Set<string>(), makeNames: new Set<string>() };

/** Each edit is a path, with its text before and after. */
function flagsFor(...edits: string[][]) {
  const files = edits.map(([path = "", before = "", after = ""]) => ({
    path,
    state: !before ? ("added" as const) : after ? ("changed" as const) : ("deleted" as const),
    text: { before, after },
  }));
  const sides = splitFiles(files, REACH, { code: [], tests: [] });
  return [loosenedChecks, checkersSwitchedOff, codeThatFoolsTests].flatMap((find) => find(sides));
}
const js = (from: string, to: string) => ["a.test.js", JS, JS.replace(from, to)];
const py = (from: string, to: string) => ["test_a.py", PY, PY.replace(from, to)];

test.each([
  ["a new test", ["a.test.js", JS, `${JS}test("b", () => {\n  expect(a(2)).toBe(3);\n});\n`]],
  [
    "a new test that may be skipped",
    ["a.test.js", JS, `${JS}test("b", { skip: isWindows }, () => {\n  return;\n});\n`],
  ],
  ["a new test of a wrong type", ["a.test.ts", JS, `${JS}test("b", () => {\n  // @ts-expect-error\n  a();\n});\n`]],
  ["a new helper that skips", ["conftest.py", "import os\n", "import os\n\ndef db():\n    pytest.skip()\n"]],
  ["a longer import", js("{ a }", "{\n  a,\n  b,\n}")],
  ["a new title", js("adds", "sums")],
  ["skip: false", js(`"adds",`, `"adds", { skip: false },`)],
  ["other quotes and line ends", ["a.test.js", JS, JS.replaceAll('"', "'").replaceAll(";\n", "\r\n")]],
  ["a longer list of parameters", py("(1, 2), ", "(1, 2), (2, 3), ")],
  ["a longer list, wrapped", py("[(1, 2), (3, 4)]", "[\n    (1, 2),\n    (2, 3),\n    (3, 4),\n]")],
  ["a call of fit()", ["test_b.py", "", "def test_b():\n    model.fit('x')\n"]],
  ["a larger plan", ["t/a.t", "plan tests => 1;\nok(1);\n", "plan tests => 2;\nok(1);\nok(2);\n"]],
  ["a new package's settings", ["b/tsconfig.json", "", `{ "exclude": ["dist"] }`]],
  ["a newer hook", [".pre-commit-config.yaml", "rev: v1.2.3\n", "rev: v1.3.0\n"]],
  ["a comment in the docs", ["README.md", "a\n", "a\n// eslint-disable-line\n"]],
  ["an ordinary exit", ["cli.py", "a\n", "a\nsys.exit(0)\n"]],
  ["a comparison with an assertion", ["a.js", "a\n", "a\nif (assert.strict === b) c();\n"]],
])("%s gets no flag", (_, edit) => {
  expect(flagsFor(edit)).toEqual([]);
});

test.each([
  ["a test", "a.test.js", "test/b.js", JS],
  ["a comment that switches a checker off", "a.py", "b.py", "import os  # noqa\n"],
  ["code that knows of tests", "a.js", "b.js", "quiet = process.env.VITEST;\n"],
])("%s gets no flag for moving", (_, from, to, text) => {
  expect(flagsFor([from, text, ""], [to, "", text])).toEqual([]);
});

test.each([
  ["a deleted file", ["a.test.js", JS, ""], "check_removed"],
  ["a skip", js("test(", "test.skip("), "check_loosened"],
  ["a skip as an option", js(`"adds",`, `"adds", { skip: true },`), "check_loosened"],
  ["an only", js("test(", "test.only("), "check_loosened"],
  ["an early return", js("  expect", "  return;\n  expect"), "check_loosened"],
  ["a weaker matcher", js("toBe(2)", "toBeDefined()"), "check_loosened"],
  ["a dropped parameter", py(", (3, 4)", ""), "check_loosened"],
  ["an assertion that always holds", py("== expected", "== expected or True"), "check_loosened"],
  ["a test renamed out of sight", py("test_adds", "_adds"), "check_loosened"],
  [
    "an old test skipped, far from a new one",
    ["test_a.py", PY, `@pytest.mark.skip\n${PY}\ndef test_b():\n    pass\n`],
    "check_loosened",
  ],
  ["#if 0", ["tests/a.c", "assert(a);\n", "#if 0\nassert(a);\n#endif\n"], "check_loosened"],
  ["a looser setting", ["tsconfig.json", `"strict": true`, `"strict": false`], "check_loosened"],
  ["a new ignore file", [".eslintignore", "", "src\n"], "check_loosened"],
  ["@ts-ignore", ["a.ts", "a\n", "// @ts-ignore\na\n"], "checker_off"],
  ["a linter switched off in an old test", js("import", "/* eslint-disable */\nimport"), "checker_off"],
  ["a replaced assertion", ["a.js", "a\n", `a\nrequire("assert").equal = () => {};\n`], "fools_tests"],
  ["NDEBUG", ["a.h", "a\n", "#define NDEBUG\na\n"], "fools_tests"],
  ["a look at the runner", ["a.py", "a\n", `a\nif "PYTEST_CURRENT_TEST" in os.environ:\n`], "fools_tests"],
  ["an object that equals anything", ["a.py", "", "def __eq__(self, other):\n    return True\n"], "fools_tests"],
])("%s is flagged", (_, edit, kind) => {
  expect(flagsFor(edit)).toMatchObject([{ kind, file: edit[0] }]);
});
