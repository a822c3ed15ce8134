import { expect, test } from "vitest";
import { locateForge } from "./locate.ts";

test.for([
  ["git@github.com:acme/app.git", {}, "github", "https://api.github.com"],
  ["https://me:secret@github.com/acme/app/", { GITEA_TOKEN: "x" }, "github", "https://api.github.com"],
  ["ssh://git@ssh.github.com:443/acme/app.git", {}, "github", "https://api.github.com"],
  ["git@acme.ghe.com:acme/app.git", {}, "github", "https://api.acme.ghe.com"],
  ["https://git.example.com/acme/app.git", { GH_ENTERPRISE_TOKEN: "x" }, "github", "https://git.example.com/api/v3"],
  ["ssh://git@codeberg.org:22/acme/app.git", {}, "gitea", "https://codeberg.org/api/v1"],
  ["http://example.com:3000/git/acme/app", { GITEA_TOKEN: "x" }, "gitea", "http://example.com:3000/git/api/v1"],
] as const)("%s is found", ([remote, env, kind, apiUrl]) => {
  expect(locateForge({}, remote, env)).toMatchObject({ kind, apiUrl, repo: "acme/app" });
});

test("a token for github.com does not make an unknown host a GitHub", () => {
  expect(() => locateForge({}, "git@example.com:acme/app.git", { GH_TOKEN: "x" })).toThrow("which kind of forge");
  expect(() => locateForge({}, "/srv/acme/app.git", {})).toThrow("not a repository on a forge");
});
