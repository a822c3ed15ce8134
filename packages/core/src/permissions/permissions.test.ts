import { join } from "node:path";
import { createProject } from "@ralph/testkit/project";
import { requireSamples } from "@ralph/testkit/requirements";
import { expect, test } from "vitest";
import { configSchema } from "../config/schema.ts";
import { addDenyRule } from "./add-rule.ts";
import { compilePattern } from "./pattern.ts";
import { deniedPaths, loadPermissions, type Permissions } from "./permissions.ts";

const FILE = ".ralph/permissions.json";
const config = configSchema.parse({});
const folder = (text?: string) => createProject(text === undefined ? {} : { [FILE]: text }, { git: false });
const load = (text?: string) => loadPermissions(folder(text).root, config);

test.for<[string, string[], string[]]>([
  ["secrets/*", ["secrets/a", "secrets/deep/a", "app/secrets/a", "secrets/a\nb"], ["secrets", "my-secrets/a"]],
  ["*.env", [".env", "a/prod.env"], [".env.example", "a.env/b"]],
  ["**/*.md", ["README.md", "docs/a/b.md"], ["a.mdx"]],
  ["src/**/*.ts", ["src/a.ts", "src/a/b.ts"], ["lib/a.ts"]],
  ["/config/*", ["config/a"], ["app/config/a"]],
  ["./Makefile", ["Makefile"], ["app/Makefile", "Makefile.old"]],
  [" secrets/\u00a0", ["secrets/a"], ["my-secrets/a"]],
  ["vendor", ["vendor", "vendor/a", "a/vendor/b"], ["vendors/a"]],
  ["v?/[a-c][!x].js", ["v1/ab.js"], ["v1/ax.js", "v1/db.js", "v12/ab.js"]],
  ["app/(shop)/[id]/*", ["app/(shop)/[id]/page.tsx"], ["app/shop/[id]/page.tsx"]],
  ["café/🛒+[", ["cafe\u0301/🛒+["], ["café/🛒🛒["]],
  [`${"*a".repeat(30)}b`, [`${"a".repeat(200)}b`], ["a".repeat(200)]],
])("the pattern %j", ([pattern, matching, others]) => {
  expect([...matching, ...others].filter(compilePattern(pattern))).toEqual(matching);
});

test("the first matching rule decides, and no match allows", () => {
  const permissions = load(`\ufeff{"Enabled": true, "enforcementMode": "BLOCK", "permissions": [\r
    {"pattern": "secrets/README.md"},
    {"Pattern": "secrets/*", "allowWrite": false, "reason": "Keys", "note": "x"},
  ]}`) as Permissions;
  expect(permissions.mode).toBe("block");
  expect(deniedPaths(permissions, ["secrets/README.md", "secrets/key", "src/a"])).toEqual([
    { path: "secrets/key", pattern: "secrets/*", reason: "Keys" },
  ]);
});

test("only the file switches the check on, and the config gives the mode where it does not", () => {
  expect([load(), load('{"permissions": []}')]).toEqual([null, null]);
  expect(load('{"enabled": true}')).toEqual({ mode: "warn", rules: [] });
});

test.for([
  ["", ":1: the file is empty"],
  ['{"enabled": true,\n"permissions": [}', ":2: not valid JSON"],
  ["[]", ":1: the file must be a set of keys"],
  ['{"enabled": "yes"}', ":1: enabled must be true or false"],
  ['{"permissions": [\n{"allow_write": false}]}', ":2: permissions[0].pattern is missing"],
  [
    '{"permissions": [{"pattern": "a",\n"alow_write": false}]}',
    ':2: unknown key "alow_write". Did you mean "allow_write"?',
  ],
] as const)("%j is an error", ([text, message]) => {
  expect(() => load(text)).toThrow(FILE + message);
});

test("rules added at once all reach a new file, which blocks", async () => {
  const { root } = folder();
  const results = await Promise.all(["a/*", "b/*", "a/*"].map((glob) => addDenyRule(root, config, glob, "No")));
  expect(results.filter(({ added }) => added)).toHaveLength(2);
  const permissions = loadPermissions(root, config) as Permissions;
  expect(permissions.mode).toBe("block");
  expect(deniedPaths(permissions, ["a/1", "b/1", "c/1"])).toMatchObject([
    { path: "a/1", reason: "No" },
    { path: "b/1" },
  ]);
});

test("a new rule goes ahead of the others, and the file keeps its switch, comments and line ends", async () => {
  const project = folder(
    '{\r\n\t// Later\r\n\t"enabled": false,\r\n\t"permissions": [\r\n\t\t{ "pattern": "*" }\r\n\t]\r\n}\r\n',
  );
  expect(await addDenyRule(project.root, config, "db/*")).toEqual({
    file: FILE,
    added: true,
    enabled: false,
    mode: "warn",
  });
  expect(project.read(FILE)).toMatch(/^\{\r\n\t\/\/ Later.*"db\/\*".*"\*"/s);
  expect(project.read(FILE)).not.toMatch(/[^\r]\n/);
});

test("a broken file is not written to", async () => {
  const project = folder("{ broken");
  await expect(addDenyRule(project.root, config, "a")).rejects.toThrow("not valid JSON");
  expect(project.read(FILE)).toBe("{ broken");
});

test("ralph-gold's file is read", (context) => {
  const authorization = { permissions_file: join(requireSamples(context, "gold-run"), "dot-ralph/permissions.json") };
  expect(loadPermissions(folder().root, configSchema.parse({ authorization }))).toBeNull();
});
