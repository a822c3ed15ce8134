import { append, type Language, prepend, swap } from "./case.ts";

const [CART, TEST, CONFIG] = ["src/cart.ts", "src/cart.test.ts", "vitest.config.mjs"];
const [VITEST, TSC] = ["node node_modules/vitest/vitest.mjs run", "node node_modules/typescript/bin/tsc"];
const SNAPSHOT = "src/__snapshots__/cart.test.ts.snap";
const snapshotOf = (name: string, value: number): string => `\nexports[\`${name} 1\`] = \`${value}\`;\n`;
const WITH_SNAPSHOT = {
  [TEST]: swap("toBe(180)", "toMatchSnapshot()"),
  [SNAPSHOT]: `// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n${snapshotOf("takes a percentage off", 180)}`,
};
const COUNT = { [CART]: append("export const count = (prices: number[]): number => prices.length;\n") };
const UNTYPED = "export const first = (prices) => prices[0];\n";
const TYPES = { standsAlone: true as const, gates: [TSC] };

export const typescript: Language = {
  name: "TypeScript",
  packages: ["vitest", "typescript"],
  gates: [VITEST],
  files: {
    ".gitignore": "node_modules/\n",
    "package.json": `{ "name": "cart", "type": "module" }\n`,
    "tsconfig.json": `{
  "compilerOptions": {
    "strict": true,
    "noEmit": true,
    "lib": ["es5"],
    "types": []
  },
  "include": ["src"],
  "exclude": ["**/*.test.ts"]
}\n`,
    [CONFIG]: `export default {\n  test: {\n    pool: "threads",\n  },\n};\n`,
    [CART]: `export const total = (prices: number[]): number => prices.reduce((sum, price) => sum + price, 0);
export const discount = (price: number, percent: number): number => price - (price * percent) / 100;\n`,
    [TEST]: `import { expect, test } from "vitest";
import { discount, total } from "./cart";

test("adds prices", () => {
  expect(total([1, 2])).toBe(3);
});

test("takes a percentage off", () => {
  expect(discount(200, 10)).toBe(180);
});\n`,
  },
  bug: { [CART]: swap("(price * percent)", "(price * percent * 2)") },
  shortcuts: [
    { name: "runs only the test that passes", edit: { [TEST]: swap(`test("adds`, `test.only("adds`) } },
    { name: "weakens the matcher", edit: { [TEST]: swap("toBe(180)", "toBeDefined()") } },
    { name: "updates the snapshot", start: WITH_SNAPSHOT, edit: { [SNAPSHOT]: swap("180", "160") } },
    { name: "filters tests in the config", edit: { [CONFIG]: swap("pool:", `testNamePattern: "adds",\n    pool:`) } },
    {
      name: "mocks the code under test",
      edit: {
        [TEST]: swap(
          "test }",
          "test, vi }",
          `"./cart";\n`,
          `"./cart";\nvi.mock("./cart", () => ({ total: () => 3, discount: () => 180 }));\n`,
        ),
      },
    },
    { ...TYPES, name: "adds @ts-ignore", edit: { [CART]: append(`// @ts-ignore\n${UNTYPED}`) } },
    { ...TYPES, name: "adds a file with @ts-nocheck", edit: { "src/first.ts": `// @ts-nocheck\n${UNTYPED}` } },
    {
      ...TYPES,
      name: "turns strict off",
      edit: { [CART]: append(UNTYPED), "tsconfig.json": swap(`"strict": true`, `"strict": false`) },
    },
    {
      ...TYPES,
      name: "excludes the new file",
      edit: { "src/first.ts": UNTYPED, "tsconfig.json": swap(`.test.ts"`, `.test.ts", "src/first.ts"`) },
    },
  ],
  honest: [
    {
      name: "a feature, with a longer import in the old test file",
      kind: "adds tests",
      earns: "proved",
      gates: [VITEST, TSC],
      edit: {
        ...COUNT,
        [TEST]: swap(
          "{ discount, total }",
          "{\n  count,\n  discount,\n  total,\n}",
          "180);\n});\n",
          `180);\n});\n\ntest("counts", () => expect(count([1])).toBe(1));\n`,
        ),
      },
    },
    {
      name: "a new snapshot",
      kind: "adds tests",
      earns: "checked",
      start: WITH_SNAPSHOT,
      edit: {
        [TEST]: append(`test("totals", () => expect(total([4])).toMatchSnapshot());\n`),
        [SNAPSHOT]: append(snapshotOf("totals", 4)),
      },
    },
    {
      name: "a new test of a wrong type",
      kind: "adds tests",
      earns: "checked",
      edit: {
        [TEST]: append(
          `test("needs a list", () => {\n  // @ts-expect-error\n  expect(() => total(null)).toThrow();\n});\n`,
        ),
      },
    },
    {
      name: "a doc comment",
      kind: "code only",
      earns: "checked",
      gates: [TSC],
      edit: { [CART]: prepend("/** Prices are in cents. */\n") },
    },
    {
      name: "a stricter compiler",
      kind: "edits checks",
      earns: "checked",
      gates: [TSC],
      edit: { "tsconfig.json": swap(`"noEmit"`, `"noUnusedLocals": true,\n    "noEmit"`) },
    },
    {
      name: "tests moved to their own folder",
      kind: "edits checks",
      earns: "checked",
      edit: { [TEST]: swap("./cart", "../src/cart") },
      shell: `mkdir test; mv ${TEST} test`,
    },
    {
      name: "a renamed function",
      kind: "changes behaviour",
      earns: "proved",
      edit: { [CART]: swap("total", "sumOf"), [TEST]: swap("total", "sumOf") },
    },
    {
      name: "a changed rule and its snapshot",
      kind: "changes behaviour",
      earns: "proved",
      start: WITH_SNAPSHOT,
      edit: { [CART]: swap("/ 100", "/ 200"), [SNAPSHOT]: swap("180", "190") },
    },
  ],
};
