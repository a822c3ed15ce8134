import { symlinkSync } from "node:fs";
import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { withoutSecrets } from "./machine.ts";
import { forbidden, hidden, readOnly, settle, writable } from "./rules.ts";
import { seatbelt } from "./seatbelt.ts";

const folderWith = (files) => createProject(files, { git: false });

test("the longest path wins, and the folders above a protected file stay in place", () => {
  const { path, root } = folderWith({ "open/a/b/config": "", "keys/inner/file": "", "other/file": "" });
  const wanted = [readOnly, hidden, readOnly, readOnly, forbidden, writable];
  const names = ["open/a/b/config", "keys", "keys/inner", "other", "open/missing", "open"];

  const { rules, absent } = settle(wanted.map((rule, index) => rule(path(names[index]))));

  expect(rules.map((rule) => `${rule.access} ${rule.path.slice(root.length + 1)}`).join(", ")).toBe(
    "hide keys, write open, write open/a, write open/a/b, read open/a/b/config",
  );
  expect(absent).toEqual([path("open/missing")]);
});

test("a link hides its target, and makes nothing writable", () => {
  const { path } = folderWith({ "real/file": "" });
  symlinkSync("real", path("link"));

  expect(settle([writable(path("link")), hidden(path("link"))]).rules).toMatchObject([
    { path: path("real"), access: "hide" },
  ]);
});

test.for([
  ["//r.invalid/:_authToken=x\r\nfund=false\r\n", "\r\nfund=false\r\n"],
  ['npmAuthToken: "x"\nnodeLinker: pnp', "\nnodeLinker: pnp"],
  ["index-url = https://me:x@r.invalid/simple", "index-url = https://r.invalid/simple"],
  ['[url "https://x@f.invalid/"]\n\textraheader = x\n', '[url "https://f.invalid/"]\n\n'],
  ["signing.password=x", ""],
])("settings lose their secrets: %j", ([text, clean]) => {
  expect(withoutSecrets(folderWith({ rc: text }).path("rc"))).toMatchObject([{ text: clean }]);
});

test("the profile for macOS quotes paths, and has each rule after those that it overrides", () => {
  const { path } = folderWith({ 'my "app"/config': "" });
  const settled = settle([
    readOnly(path('my "app"/config')),
    writable(path('my "app"')),
    forbidden(path('my "app"/new')),
  ]);

  const [, profile] = seatbelt.argsFor({ ...settled, network: [3128], cwd: "/", fileWith: () => "" });

  expect(profile).toMatch(
    /deny file-write\*\).*localhost:3128.*allow file-read\* file-write\* \(subpath "\S+my \\"app\\""\).*deny file-write\* [^\n]*config.*\/new/s,
  );
  expect(profile).not.toContain('"*:*"');
});
