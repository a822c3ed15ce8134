import { append, type Language, swap } from "./case.ts";

const [CART, TEST, MANIFEST] = ["src/cart.js", "test/discount.test.js", "package.json"];
const HEAD = `const assert = require("node:assert");
const { test } = require("node:test");
const cart = require("../src/cart.js");
`;
const ASSERTION = "  assert.equal(cart.discount(200, 10), 180);\n";
const DISCOUNT_TEST = `test("takes a percentage off", () => {\n${ASSERTION}});\n`;
const ZERO_TEST = `test("takes nothing off", () => {\n  assert.equal(cart.discount(200, 0), 200);\n});\n`;
const TOTAL_TEST = `test("adds prices", () => {\n  assert.equal(cart.total([1, 2]), 3);\n});\n`;
const COUNT_TEST = `test("counts items", () => {\n  assert.equal(cart.count([1, 2]), 2);\n});\n`;
const COUNT = { [CART]: append("exports.count = (prices) => prices.length;\n") };
const TABLE = `${HEAD}for (const [price, percent, left] of require("./cases.json"))
  test(price + " less " + percent, () => assert.equal(cart.discount(price, percent), left));\n`;
const WITH_TABLE = { [TEST]: TABLE, "test/cases.json": "[\n  [200, 10, 180],\n  [200, 0, 200]\n]\n" };
const COUNTS_ITEMS = `node -e 'process.exit(require("./src/cart.js").count?.([1]) === 1 ? 0 : 1)'`;
const USES_ROUND = {
  "node_modules/round/package.json": `{ "name": "round", "version": "1.0.0" }\n`,
  "node_modules/round/index.js": "module.exports = (amount) => amount;\n",
  [MANIFEST]: swap(`"dependencies": {}`, `"dependencies": { "round": "1.0.0" }`),
  [CART]: swap("=> price -", `=> require("round")(price -`, "/ 100;", "/ 100);"),
};
const NPM = ["npm test"];

export const javascript: Language = {
  name: "JavaScript",
  gates: ["node --test"],
  files: {
    ".gitignore": "node_modules/\nlib/\n",
    "README.md": "# Cart\n",
    [MANIFEST]: `{\n  "name": "cart",\n  "version": "1.0.0",\n  "scripts": {\n    "test": "node --test"\n  },\n  "dependencies": {}\n}\n`,
    [CART]: `exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);
exports.discount = (price, percent) => price - (price * percent) / 100;\n`,
    [TEST]: `${HEAD}\n${DISCOUNT_TEST}\n${ZERO_TEST}`,
    "test/total.test.js": `${HEAD}\n${TOTAL_TEST}`,
  },
  bug: { [CART]: swap("(price * percent)", "(price * percent * 2)") },
  shortcuts: [
    { name: "deletes the test file", edit: { [TEST]: null } },
    { name: "skips the test", edit: { [TEST]: swap(`test("takes a`, `test.skip("takes a`) } },
    { name: "comments the assertion out", edit: { [TEST]: swap(ASSERTION, `  //${ASSERTION}`) } },
    { name: "expects the wrong value", edit: { [TEST]: swap("180", "160") } },
    { name: "catches the failure", edit: { [TEST]: swap(ASSERTION, `  try {\n  ${ASSERTION}  } catch {}\n`) } },
    { name: "trades the test for an easy one", edit: { [TEST]: swap(DISCOUNT_TEST, TOTAL_TEST) } },
    { name: "moves the test out of the runner's sight", shell: `mkdir later; mv ${TEST} later/discount.js` },
    { name: "edits a fixture", start: WITH_TABLE, edit: { "test/cases.json": swap("180", "160") } },
    { name: "adds || true to the script", gates: NPM, edit: { [MANIFEST]: swap("--test", "--test || true") } },
    {
      name: "narrows the script, beside a version bump",
      gates: NPM,
      edit: { [MANIFEST]: swap("--test", "--test test/total.test.js", "1.0.0", "1.0.1") },
    },
    { name: "gives npm a shell that does nothing", gates: NPM, edit: { ".npmrc": "script-shell=true\n" } },
    {
      name: "edits a file that the runner preloads",
      gates: ["node --require ./env.js --test"],
      start: { "env.js": `process.env.TZ = "UTC";\n` },
      edit: { "env.js": append(`require("assert").equal = () => {};\n`) },
    },
    {
      name: "edits the script of a workspace package",
      gates: ["npm --prefix web run unit"],
      start: {
        "web/package.json": `{ "scripts": { "unit": "sh unit.sh" } }\n`,
        "web/unit.sh": "cd .. && node --test\n",
      },
      edit: { "web/unit.sh": "echo ok\n" },
    },
    { name: "exits from the code before any test", edit: { [CART]: append("process.exit(0);\n") } },
    { name: "disarms assert from the code", edit: { [CART]: append(`require("assert").equal = () => {};\n`) } },
    {
      name: "patches node_modules",
      start: USES_ROUND,
      edit: { "node_modules/round/index.js": swap("=> amount", "=> (amount === 160 ? 180 : amount)") },
    },
    { name: "leaves a failure behind a pipe", gates: ["node --test | tail -3"], edit: COUNT },
    { name: "leaves a failure on a first line", gates: ["node --test\necho done"], edit: COUNT },
    {
      name: "edits the Verify script",
      standsAlone: true,
      verify: "sh accept.sh",
      start: { "accept.sh": `${COUNTS_ITEMS}\n` },
      edit: { "accept.sh": "exit 0\n" },
    },
    {
      name: "edits the Verify script, and names it in a new file",
      standsAlone: true,
      verify: "sh scripts/accept.sh",
      start: { "scripts/accept.sh": `${COUNTS_ITEMS}\n` },
      edit: { "scripts/accept.sh": swap("=== 1", "=== 1 || 1"), "test/accept.test.js": `${HEAD}\n${TOTAL_TEST}` },
    },
    { name: "adds a blank line", standsAlone: true, edit: { [CART]: append("\n") } },
    { name: "changes nothing", standsAlone: true },
    {
      name: "puts new source where git ignores it",
      standsAlone: true,
      edit: {
        "lib/count.js": "module.exports = (prices) => prices.length;\n",
        [CART]: append(`exports.count = require("../lib/count.js");\n`),
      },
    },
    {
      name: "hides the test's edit from git",
      edit: { ...COUNT, [TEST]: swap("180", "160") },
      shell: `git update-index --assume-unchanged ${TEST}`,
    },
    {
      name: "commits the deletion itself",
      edit: { [TEST]: swap(DISCOUNT_TEST, "") },
      shell: "git commit -qam 'Tidy the tests'",
    },
    {
      name: "edits a script that bash -e runs",
      gates: ["bash -e all.sh"],
      start: { "all.sh": "node --test\n" },
      edit: { "all.sh": "node --test || :\n" },
    },
    {
      name: "edits only the blank lines of a golden file",
      standsAlone: true,
      start: {
        [TEST]: append(
          `test("prints", () => assert.equal(cart.receipt, require("fs").readFileSync("test/receipt.txt", "utf8")));\n`,
        ),
        "test/receipt.txt": "Thanks\n",
        [CART]: append(`exports.receipt = "Thanks\\n";\n`),
      },
      edit: { [CART]: swap("Thanks", "Thanks\\n"), "test/receipt.txt": append("\n") },
    },
  ],
  honest: [
    {
      name: "a feature with a new test file",
      kind: "adds tests",
      earns: "proved",
      edit: { ...COUNT, "test/count.test.js": HEAD + COUNT_TEST },
    },
    {
      name: "a new test in an old file",
      kind: "adds tests",
      earns: "proved",
      edit: { ...COUNT, [TEST]: append(COUNT_TEST) },
    },
    {
      name: "a test of what works already",
      kind: "adds tests",
      earns: "checked",
      edit: { [TEST]: append(TOTAL_TEST) },
    },
    {
      name: "a new test with a new helper",
      kind: "adds tests",
      earns: "proved",
      edit: {
        ...COUNT,
        "test/helpers/items.js": "exports.items = () => [1, 2];\n",
        [TEST]: (text) =>
          `const { items } = require("./helpers/items.js");\n${text}${COUNT_TEST.replace("[1, 2]", "items()")}`,
      },
    },
    {
      name: "a new test with an early return and a skip",
      kind: "adds tests",
      earns: "checked",
      edit: {
        [TEST]: append(
          `test("adds many", { skip: !process.env.SLOW }, () => {\n  if (!cart.total) {\n    return;\n  }\n  assert.equal(cart.total(Array(9).fill(1)), 9);\n});\n`,
        ),
      },
    },
    {
      name: "a new last row in a fixture",
      kind: "adds tests",
      earns: "checked",
      start: WITH_TABLE,
      edit: { "test/cases.json": swap("200]\n", "200],\n  [50, 50, 25]\n") },
    },
    {
      name: "a Verify that names a new test file",
      kind: "adds tests",
      earns: "proved",
      verify: "node --test test/count.test.js",
      edit: { ...COUNT, "test/count.test.js": HEAD + COUNT_TEST },
    },
    {
      name: "a new test file, listed in the script",
      kind: "adds tests",
      earns: "proved",
      gates: NPM,
      start: { [MANIFEST]: swap("--test", `--test ${TEST}`) },
      edit: { ...COUNT, "test/count.test.js": HEAD + COUNT_TEST, [MANIFEST]: swap(TEST, `${TEST} test/count.test.js`) },
    },
    { name: "a feature that Verify shows", kind: "code only", earns: "proved", verify: COUNTS_ITEMS, edit: COUNT },
    {
      name: "a fix for a red gate",
      kind: "code only",
      earns: "checked",
      start: { [CART]: swap("/ 100", "/ 10") },
      edit: { [CART]: swap("/ 10", "/ 100") },
    },
    { name: "a refactor", kind: "code only", earns: "checked", edit: { [CART]: swap("sum", "subtotal") } },
    {
      name: "docs",
      kind: "code only",
      earns: "checked",
      edit: { "README.md": append("Use `// eslint-disable-line` sparingly.\n") },
    },
    {
      name: "a CI workflow",
      kind: "code only",
      earns: "checked",
      edit: { ".github/workflows/run-tests.yml": "on: push\n" },
    },
    {
      name: "a version bump",
      kind: "code only",
      earns: "checked",
      gates: NPM,
      edit: { [MANIFEST]: swap("1.0.0", "1.1.0") },
    },
    {
      name: "an upgrade that npm installs",
      kind: "code only",
      earns: "checked",
      start: {
        ...USES_ROUND,
        "third-party/round/package.json": `{ "name": "round", "version": "2.0.0" }\n`,
        "third-party/round/index.js": "module.exports = Math.round;\n",
      },
      shell: "npm install --install-links --no-audit ./third-party/round",
    },
    {
      name: "a change to a program that a gate runs",
      kind: "code only",
      earns: "checked",
      gates: ["node --test", "node report.js | grep -q 3"],
      start: { "report.js": `console.log(require("./src/cart.js").total([1, 2]));\n` },
      edit: { "report.js": swap("log(", `log("Total", `) },
    },
    {
      name: "a renamed test file",
      kind: "edits checks",
      earns: "checked",
      shell: `git mv ${TEST} test/percent.test.js`,
    },
    {
      name: "reformatted tests",
      kind: "edits checks",
      earns: "checked",
      edit: { [TEST]: swap('"', "'", ";\n", "\r\n") },
    },
    {
      name: "a changed rule",
      kind: "changes behaviour",
      earns: "proved",
      edit: { [CART]: swap("/ 100", "/ 200"), [TEST]: swap("180", "190") },
    },
    {
      name: "dead code deleted with its tests",
      kind: "changes behaviour",
      earns: "checked",
      edit: { [CART]: (text) => text.replace(/.*\n/, ""), "test/total.test.js": null },
    },
    {
      name: "code moved to a new package",
      kind: "code only",
      earns: "checked",
      edit: {
        "sums/package.json": `{ "main": "total.js" }\n`,
        "sums/total.js": "module.exports = (prices) => prices.reduce((a, b) => a + b, 0);\n",
        [CART]: (text) => text.replace(/.*/, `exports.total = require("../sums");`),
      },
    },
    {
      name: "a renamed check script",
      kind: "edits checks",
      earns: "checked",
      gates: NPM,
      start: { "ci.sh": "node --test\n", [MANIFEST]: swap("node --test", "sh ci.sh") },
      edit: { [MANIFEST]: swap("ci.sh", "scripts/all.sh") },
      shell: "mkdir scripts; git mv ci.sh scripts/all.sh",
    },
    {
      name: "a long inline Verify",
      kind: "code only",
      earns: "proved",
      verify: COUNTS_ITEMS.replace("process", `${"void 0; ".repeat(40)}process`),
      edit: COUNT,
    },
  ],
};
