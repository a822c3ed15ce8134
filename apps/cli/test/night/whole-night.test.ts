import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { createLoop } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { commitlintFiles, installHusky } from "./commitlint.ts";
import { addSubmodule } from "./submodule.ts";

const NPM = "npm --offline --no-audit --no-fund --silent";

async function run(project, command) {
  const { code, stdout, all } = await project.spawn(["sh", "-c", command]).finished;
  expect(code, all).toBe(0);
  return stdout.trim();
}

/** Packs and installs the build that the other tests use. Packing in the repository would build it again under them. */
async function installRalph(sandbox) {
  const { scripts, ...manifest } = JSON.parse(readFileSync(join(REPO_ROOT, "package.json"), "utf8"));
  const source = sandbox.project({ "package.json": JSON.stringify(manifest) }, { name: "ralph", git: false });
  for (const path of manifest.files) cpSync(join(REPO_ROOT, path), source.path(path), { recursive: true });
  await run(source, `${NPM} install -g --prefix ../installed "./$(${NPM} pack)"`);
  return join(sandbox.dir, "installed/bin/ralph");
}

const SPECIAL = {
  3: "Charge a card",
  4: "Send a receipt",
  7: "Pad the totals",
  8: "Show padded totals\n  - Depends on: 7",
  11: "Fix the vendored library",
  15: "Make 1 equal 2\n  - Verify: `test 1 = 2`",
};
const TASKS = Array.from({ length: 20 }, (_, index) => `- [ ] ${SPECIAL[index + 1] ?? `Add feature ${index + 1}`}\n`);

const AGENT = `
  id=$RALPH_TASK_ID
  feature() { echo "module.exports = $1;" > src/f$id.js; echo "require('assert')(require('../src/f$id'));" > test/f$id.js; }
  case $id in
    3|4) feature 1; grep -qs KEY .env || { echo "BLOCKED: $task needs PAYMENT_KEY in .env"; exit; } ;;
    7) ${NPM} install ./pad-1.0.0.tgz; feature "require('pad')" ;;
    8) feature "require('pad')" ;;
    11) echo v2 > vendor/lib; git -C vendor commit -qam 'Fix it' ;;
    *) feature $id ;;
  esac
  tick; echo "Added src/f$id.js."`;

test.for([[[]], [["--parallel"]]])("a night of twenty tasks %j", { timeout: 900_000 }, async ([flags]) => {
  const project = createLoop({
    tasks: `# Shop\n\n## Tasks\n\n${TASKS.join("")}`,
    agent: AGENT,
    gates: ["test -s vendor/lib && node check.js"],
    config: `[parallel]\nsetup_command = "${NPM} ci"\ncopy_files = [".env"]`,
    files: {
      ...commitlintFiles(),
      ".gitignore": "node_modules/\n.env\n",
      "package.json": '{ "name": "shop", "private": true }\n',
      "check.js": 'for (const name of require("fs").readdirSync("test")) require("./test/" + name);\n',
      "src/start.js": "",
      "test/start.js": "",
    },
  });
  project.write({
    ".env": "",
    "../home/pad/package.json": '{ "name": "pad", "version": "1.0.0" }',
    "../home/pad/index.js": "module.exports = 1;",
  });
  // The tarball stands in for a registry.
  await run(project, `${NPM} pack ~/pad && ${NPM} install && git add -A && git commit -qm 'chore: lock'`);
  addSubmodule(project);
  await installHusky(project);
  const bin = await installRalph(project.sandbox);
  const ralph = async (...args) => JSON.parse((await project.spawn([bin, ...args, "--json"]).finished).stdout);

  const morning = await ralph("run", ...flags);

  expect(morning.tasks.filter(({ status }) => status !== "done")).toMatchObject([
    { id: "3", asks: true, reason: "Charge a card needs PAYMENT_KEY in .env" },
    { id: "4", asks: true },
    { id: "15", asks: false, status: "blocked" },
  ]);
  expect(morning.tasks.filter(({ verified, flags }) => verified && flags.length === 0)).toHaveLength(17);
  // One call for each task, and two more attempts at the one that cannot be done.
  expect(project.calls()).toHaveLength(22);
  expect((await ralph("report")).notes).toEqual([]);
  expect(project.read("vendor/lib")).toBe("v2\n");
  await run(project, "node check.js");

  project.write({ ".env": "PAYMENT_KEY=1\n" });
  for (const id of ["3", "4"]) await ralph("answer", id, "It is in .env now");
  expect((await ralph("run", ...flags)).progress).toEqual({ done: 19, total: 20 });
});
