import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { createProject } from "@ralph/testkit/project";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";

test("packs to a .vsix that needs nothing but the editor and Node", async () => {
  const project = createProject({}, { git: false });
  const { code, all } = await project.spawn(["node", join(REPO_ROOT, "apps/vscode/scripts/package.js"), "a.vsix"])
    .finished;
  expect(code, all).toBe(0);

  const files = unzipSync(readFileSync(project.path("a.vsix")));
  const manifest = JSON.parse(strFromU8(files["extension/package.json"]));
  const bundle = strFromU8(files[posix.join("extension", manifest.main)]);
  expect(manifest.version).toBe(JSON.parse(readFileSync(join(REPO_ROOT, "package.json"), "utf8")).version);
  expect(new Set(bundle.match(/(?<=require\(")(?!node:)[^"]+/g))).toEqual(new Set(["vscode"]));
  expect(strFromU8(files["extension.vsixmanifest"])).toContain(`Version="${manifest.version}"`);
  expect(strFromU8(files["extension/THIRD-PARTY-NOTICES.txt"])).toContain("json-rpc-2.0");
});
