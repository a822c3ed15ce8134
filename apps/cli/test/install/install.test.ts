import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { createSandbox } from "@ralph/testkit/sandbox";
import { afterAll, expect, test } from "vitest";
import { WITH_DOWNLOADS, withRegistry } from "./registry.ts";
import { tryCommand } from "./try-command.ts";

const LARGEST_INSTALL_BYTES = 10_000_000;

// One home for all, so that each package is downloaded once. It has no pnpm.
const sandbox = createSandbox();
const env = { TURBO_CACHE_DIR: join(sandbox.dir, "turbo") };
afterAll(() => sandbox.dispose());

/** The working tree as a repository of its own: a build there cannot disturb the other tests. */
function freshClone(name) {
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const files = execFileSync("git", list, { cwd: REPO_ROOT, env: sandbox.env, encoding: "utf8" }).split("\0");
  for (const file of files.filter((path) => path && existsSync(join(REPO_ROOT, path)))) {
    cpSync(join(REPO_ROOT, file), join(sandbox.dir, name, file));
  }
  return sandbox.project({}, { name });
}

async function installAndTry(spec, clone, name) {
  const prefix = sandbox.project({}, { name, git: false });
  await withRegistry(prefix, ["npm", "install", "-g", "--prefix", prefix.root, spec], env);
  rmSync(clone.root, { recursive: true });

  const folder = prefix.path("lib/node_modules/ralph");
  const sizes = readdirSync(prefix.root, { recursive: true }).map((file) => statSync(prefix.path(file)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(LARGEST_INSTALL_BYTES);
  expect(readdirSync(folder).filter((file) => file !== "README.md")).toEqual([
    "CHANGELOG.md",
    "CONTRIBUTING.md",
    "LICENSE",
    "apps",
    "docs",
    "package.json",
    "packages",
    "schemas",
  ]);
  const notices = readFileSync(join(folder, "apps/cli/dist/THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const library of ["yargs", "ssh2", "ws", "zod", "yaml", "proper-lockfile", "svelte", "ajv"]) {
    expect(notices).toMatch(new RegExp(`^${library} \\d.*\\n\\n(?:.*\\n){0,5}.*Copyright`, "m"));
  }
  await tryCommand(sandbox, [prefix.path("bin/ralph")], `${name}-user`);
  return prefix;
}

/** Nothing listens on port 1, so a command that has its SDK gets as far as to say that. */
async function addFleet(prefix) {
  const worker = async () =>
    (await prefix.spawn([prefix.path("bin/ralph"), "worker", "--fleet", "127.0.0.1:1"]).finished).stderr;
  const [command] = /npm install .*/.exec(await worker());
  await withRegistry(prefix, ["sh", "-c", command], env);
  expect(await worker()).toContain("The Temporal server at 127.0.0.1:1 does not answer");
}

test("a fresh clone runs the demo with one command, and packs to a tarball that installs", WITH_DOWNLOADS, async () => {
  const clone = freshClone("clone");
  const { packageManager } = JSON.parse(clone.read("package.json"));

  const { all } = await withRegistry(clone, ["npx", "-y", packageManager, "demo"], env);

  expect(all).toMatch(/Demo in the scratch repository.*The task list is complete/s);
  // pnpm's warnings come and go with the network's speed.
  const preamble = all.slice(0, all.indexOf("Demo in")).split("\n");
  expect(preamble.filter((line) => line && !/warn/i.test(line)).length, all).toBeLessThan(6);
  expect(readdirSync(clone.path("tools/testkit/agent-clis"))).toEqual([".gitignore"]);
  expect(clone.read("pnpm-lock.yaml")).not.toMatch(/claude-code|@openai\/codex|gemini-cli|opencode/);
  expect(clone.git("status", "--porcelain")).toBe("");

  rmSync(clone.path("apps/cli/dist"), { recursive: true });
  const { stdout } = await withRegistry(clone, ["npm", "pack", "--silent", "--pack-destination", sandbox.dir], env);
  await addFleet(await installAndTry(join(sandbox.dir, stdout.trim()), clone, "from-tarball"));
});

test("npm installs it straight from git", WITH_DOWNLOADS, async () => {
  const clone = freshClone("origin");

  await installAndTry(`git+${pathToFileURL(clone.root)}`, clone, "from-git");
});
