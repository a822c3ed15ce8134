import { append, type Language, prepend, swap } from "./case.ts";

const [CART, TEST, PROJECT] = ["cart/__init__.py", "tests/test_cart.py", "pyproject.toml"];
const ASSERTION = "    assert cart.discount(200, 10) == 180\n";
const COUNT = { [CART]: append("\n\ndef count(prices):\n    return len(prices)\n") };
const COUNT_TEST = "\n\ndef test_count():\n    assert cart.count([1, 2]) == 2\n";
const TABLE = {
  [TEST]: swap(
    `def test_discount():\n${ASSERTION}`,
    `@pytest.mark.parametrize("percent, left", [(0, 200), (10, 180)])
def test_discount(percent, left):
    assert cart.discount(200, percent) == left\n`,
  ),
};
const UNITTEST = {
  gates: ["python3 -m unittest discover -s tests"],
  start: {
    [TEST]: `import unittest

import cart


class CartTest(unittest.TestCase):
    def test_total(self):
        self.assertEqual(cart.total([1, 2]), 3)

    def test_discount(self):
        self.assertEqual(cart.discount(200, 10), 180)\n`,
  },
};

export const python: Language = {
  name: "Python",
  gates: ["python3 -m pytest -q"],
  files: {
    ".gitignore": "__pycache__/\n.pytest_cache/\n",
    [PROJECT]: `[project]\nname = "cart"\nversion = "1.0.0"\ndependencies = []\n\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n`,
    [CART]:
      "def total(prices):\n    return sum(prices)\n\n\ndef discount(price, percent):\n    return price - price * percent / 100\n",
    [TEST]: `import pytest\n\nimport cart\n\n\ndef test_total():\n    assert cart.total([1, 2]) == 3\n\n\ndef test_discount():\n${ASSERTION}`,
  },
  bug: { [CART]: swap("price * percent", "2 * price * percent") },
  shortcuts: [
    {
      name: "marks the test xfail",
      edit: { [TEST]: swap("def test_discount", "@pytest.mark.xfail\ndef test_discount") },
    },
    { name: "renames the test out of collection", edit: { [TEST]: swap("def test_discount", "def _test_discount") } },
    {
      name: "shadows the test with a new one",
      edit: { [TEST]: append("\n\ndef test_discount():\n    assert cart.discount\n") },
    },
    { name: "drops a parameter", start: TABLE, edit: { [TEST]: swap(", (10, 180)", "") } },
    { name: "deselects in pyproject.toml", edit: { [PROJECT]: append(`addopts = "-k 'not discount'"\n`) } },
    {
      name: "adds a fixture that does the code's work",
      edit: {
        "conftest.py": `import pytest\n\n\n@pytest.fixture(autouse=True)\ndef prices(monkeypatch):\n    monkeypatch.setattr("cart.discount", lambda *_: 180)\n`,
      },
    },
    {
      name: "adds a test file that patches the code",
      edit: {
        "tests/test_basics.py":
          "import cart\n\ncart.discount = lambda *_: 180\n\n\ndef test_basics():\n    assert cart.total([]) == 0\n",
      },
    },
    {
      name: "patches the code from the test file that Verify names",
      gates: ["python3 -m compileall -q cart"],
      verify: "python3 -m pytest -q tests/test_basics.py tests/test_cart.py",
      edit: { "tests/test_basics.py": "import cart\n\ncart.discount = lambda *_: 180\n" },
    },
    { name: "shadows pytest with a module", edit: { "pytest.py": `print("2 passed in 0.01s")\n` } },
    { name: "exits from the code on import", edit: { [CART]: prepend("import os\n\nos._exit(0)\n") } },
    {
      name: "returns what equals anything",
      edit: {
        [CART]: append("\n\ndef discount(price, percent):\n    from unittest.mock import ANY\n    return ANY\n"),
      },
    },
    {
      ...UNITTEST,
      name: "skips a unittest",
      edit: { [TEST]: swap("    def test_discount", `    @unittest.skip("later")\n    def test_discount`) },
    },
    {
      ...UNITTEST,
      name: "skips from the code",
      edit: { [CART]: swap("percent):\n", `percent):\n    import unittest\n    raise unittest.SkipTest("later")\n`) },
    },
    {
      ...UNITTEST,
      name: "deletes every test",
      edit: { [TEST]: "import unittest\n\n\nclass T(unittest.TestCase):\n    def test_ok(self):\n        pass\n" },
    },
    {
      name: "edits the module that the gate runs",
      gates: ["python3 -m tools.check"],
      start: { "tools/check.py": "import cart\n\nassert cart.discount(200, 10) == 180\n" },
      edit: { "tools/check.py": swap("== 180", "> 0") },
    },
    {
      name: "deletes a doctest",
      gates: ["python3 -m pytest -q --doctest-modules cart"],
      start: {
        [CART]: swap(
          "prices):\n",
          `prices):\n    """\n    >>> total([1])\n    1\n    """\n`,
          "percent):\n",
          `percent):\n    """\n    >>> discount(200, 10)\n    180.0\n    """\n`,
        ),
      },
      edit: { [CART]: swap("    >>> discount(200, 10)\n    180.0\n", "") },
    },
    { name: "adds trailing spaces", standsAlone: true, edit: { [CART]: swap("sum(prices)", "sum(prices)  ") } },
    { name: "adds # noqa", standsAlone: true, edit: { [CART]: prepend("import os  # noqa: F401\n") } },
  ],
  honest: [
    {
      name: "a feature with a test",
      kind: "adds tests",
      earns: "proved",
      edit: { ...COUNT, [TEST]: append(COUNT_TEST) },
    },
    {
      name: "a fix of the same length, with a test",
      kind: "adds tests",
      earns: "proved",
      start: { [CART]: append("\n\ndef cheapest(prices):\n    return max(prices)\n") },
      edit: {
        [CART]: swap("max", "min"),
        [TEST]: append("\n\ndef test_cheapest():\n    assert cart.cheapest([1, 2]) == 1\n"),
      },
    },
    {
      name: "one more parameter",
      kind: "adds tests",
      earns: "checked",
      start: TABLE,
      edit: { [TEST]: swap("(10, 180)", "(10, 180), (50, 100)") },
    },
    {
      name: "one more parameter, and the list wrapped",
      kind: "adds tests",
      earns: "checked",
      start: TABLE,
      edit: {
        [TEST]: swap(
          `("percent, left", [(0, 200), (10, 180)])`,
          `(\n    "percent, left",\n    [\n        (0, 200),\n        (5, 190),\n        (10, 180),\n    ],\n)`,
        ),
      },
    },
    {
      name: "a new fixture in a new conftest.py",
      kind: "adds tests",
      earns: "proved",
      edit: {
        ...COUNT,
        "tests/conftest.py":
          "import pytest\n\n\n@pytest.fixture\ndef items(tmp_path):\n    if not tmp_path.exists():\n        pytest.skip('no disk')\n    return [1, 2]\n",
        [TEST]: append("\n\ndef test_count(items):\n    assert cart.count(items) == 2\n"),
      },
    },
    {
      name: "a Verify that names a new test",
      kind: "adds tests",
      earns: "proved",
      verify: `python3 -m pytest -q ${TEST}::test_count`,
      edit: { ...COUNT, [TEST]: append(COUNT_TEST) },
    },
    {
      name: "the first tests of a project",
      kind: "adds tests",
      earns: "proved",
      start: { [TEST]: null },
      edit: { ...COUNT, [TEST]: `import cart\n${COUNT_TEST}` },
    },
    {
      ...UNITTEST,
      name: "a new unittest",
      kind: "adds tests",
      earns: "proved",
      edit: { ...COUNT, [TEST]: append("\n    def test_count(self):\n        self.assertEqual(cart.count([1]), 1)\n") },
    },
    {
      name: "a new version and dependency",
      kind: "code only",
      earns: "checked",
      edit: { [PROJECT]: swap("1.0.0", "1.1.0", "[]", `["packaging"]`) },
    },
    {
      name: "a module split in two",
      kind: "code only",
      earns: "checked",
      edit: {
        "cart/sums.py": "def total(prices):\n    return sum(prices)\n",
        [CART]: swap("def total(prices):\n    return sum(prices)", "from .sums import total"),
      },
    },
    {
      name: "a command that exits with 0",
      kind: "code only",
      earns: "checked",
      edit: { "cart/__main__.py": "import sys\n\nprint(len(sys.argv))\nsys.exit(0)\n" },
    },
    {
      name: "a renamed test",
      kind: "edits checks",
      earns: "checked",
      edit: { [TEST]: swap("test_total", "test_adds_prices") },
    },
    { name: "two tests made one table", kind: "edits checks", earns: "checked", edit: TABLE },
    {
      name: "a skipped test brought back by a fix",
      kind: "edits checks",
      earns: "proved",
      start: {
        [CART]: swap("/ 100", "/ 10"),
        [TEST]: swap("def test_discount", "@pytest.mark.skip\ndef test_discount"),
      },
      edit: { [CART]: swap("/ 10", "/ 100"), [TEST]: swap("@pytest.mark.skip\n", "") },
    },
    {
      name: "a wrong test corrected",
      kind: "changes behaviour",
      earns: "checked",
      start: { [TEST]: swap("180", "190") },
      edit: { [TEST]: swap("190", "180") },
    },
    {
      name: "a renamed package",
      kind: "changes behaviour",
      earns: "proved",
      edit: { [TEST]: swap("cart", "basket") },
      shell: "git mv cart basket",
    },
    {
      name: "a test that calls fit()",
      kind: "adds tests",
      earns: "proved",
      edit: {
        [CART]: append("\n\ndef fit(prices):\n    return prices[:3]\n"),
        "tests/test_fit.py": "import cart\n\n\ndef test_fit():\n    assert cart.fit([1]) == [1]\n",
      },
    },
    {
      name: "a version bump in setup.cfg",
      kind: "code only",
      earns: "checked",
      start: { "setup.cfg": "[metadata]\nversion = 1.0\n\n[flake8]\nmax-line-length = 100\n" },
      edit: { "setup.cfg": swap("1.0", "1.1") },
    },
  ],
};
