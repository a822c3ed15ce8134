import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { RALPH_BIN, REPO_ROOT } from "@ralph/testkit/paths";
import { useSandbox } from "@ralph/testkit/project";
import { requireProgram, skipOrFailInCi } from "@ralph/testkit/requirements";
import { scriptedLoop } from "@ralph/testkit/scripted-loop";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };

const CORE = join(REPO_ROOT, "packages/core");
const TSC = join(REPO_ROOT, "node_modules/typescript/bin/tsc");

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(realpathSync(target), path);
}

async function succeed(running) {
  const result = await running.finished;
  expect(result.code, result.all).toBe(0);
  return result;
}

/** `pnpm run` names itself in the environment; `pnpm exec` does not. */
function findPnpm() {
  const { npm_execpath: runner = "", PATH = "" } = process.env;
  if (runner.includes("pnpm")) return runner;
  return PATH.split(":")
    .map((folder) => join(folder, "pnpm"))
    .find(existsSync);
}

/** Packs a copy of the package, and unpacks it into the sandbox beside its declared dependencies alone. */
async function installPacked(context, sandbox, packer) {
  const program = packer === "npm" ? packer : (findPnpm() ?? skipOrFailInCi(context, "pnpm was not found."));
  const source = sandbox.project({}, { name: "source", git: false });
  cpSync(join(REPO_ROOT, "tsconfig.base.json"), source.path("tsconfig.base.json"));
  for (const name of ["package.json", "tsconfig.build.json", "README.md", "LICENSE", "scripts", "src"]) {
    cpSync(join(CORE, name), source.path(`packages/core/${name}`), { recursive: true });
  }
  link(join(CORE, "node_modules"), source.path("packages/core/node_modules"));
  for (const name of ["@types", "typescript"])
    link(join(REPO_ROOT, "node_modules", name), source.path(`node_modules/${name}`));
  link(join(REPO_ROOT, "node_modules/tsx/dist/cli.mjs"), join(sandbox.bin, "tsx"));
  const argv = /\.[cm]?js$/.test(program) ? ["node", program] : [program];
  await succeed(source.spawn([...argv, "pack", "--pack-destination", source.root], { cwd: "packages/core" }));
  expect(source.read("packages/core/package.json")).toBe(readFileSync(join(CORE, "package.json"), "utf8"));

  const installed = join(sandbox.dir, "node_modules/@ralph/core");
  mkdirSync(installed, { recursive: true });
  writeFileSync(source.path("core.tar"), gunzipSync(readFileSync(source.path(`ralph-core-${manifest.version}.tgz`))));
  await succeed(
    source.spawn([requireProgram(context, "tar"), "-xf", "core.tar", "--strip-components=1", "-C", installed]),
  );
  for (const name of Object.keys(manifest.dependencies)) {
    link(join(CORE, "node_modules", name), join(sandbox.dir, "node_modules", name));
  }
  return installed;
}

/** Each `js` block of the page, with the `text` block after it, which shows what it prints. */
function examplesIn(path, name) {
  const page = readFileSync(path, "utf8");
  const examples = [...page.matchAll(/```js\n(.*?)```\n\n```text\n(.*?)```/gs)];
  expect(examples.length).toBeGreaterThan(0);
  expect(examples).toHaveLength(page.split("```js\n").length - 1);
  return examples.map(([, code, prints], index) => ({ file: `${name}-${index}.mjs`, code, prints }));
}

const jsonl = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

const STATE = {
  ".ralph/merge-queue.jsonl": jsonl(
    { ts: "2026-03-01T10:00:00Z", loop_id: "loop-1772359200-0a3f", event: { type: "queued", prompt: "Add a cache" } },
    {
      ts: "2026-03-01T10:01:00Z",
      loop_id: "loop-1772359200-0a3f",
      event: { type: "needs_review", reason: "npm test failed" },
    },
  ),
  ".ralph/events-20260301-100000-loop-1772359200-0a3f.jsonl": `${jsonl(
    { ts: "2026-03-01T10:00:00Z", topic: "build.started" },
    { ts: "2026-03-01T10:00:30Z", topic: "build.done", payload: "tests pass" },
  )}not JSON\n`,
  ".ralph/agent/memories.md":
    "## Fixes\n\n### mem-1772359200-1b2c\n> Start the database first\n<!-- tags: db | created: 2026-03-01 -->\n",
};

const TYPED = `import { listLoops, RalphError, runLoop } from "@ralph/core";
  import { RalphError as Same } from "@ralph/core/errors";
  new Same("", { hint: "" }) satisfies RalphError;
  // @ts-expect-error: this line passes only if the types are lost
  listLoops(".").loops[0]?.status satisfies number;
  for await (const event of runLoop(".")) {
    if (event.type === "run_stopped") event.exitCode satisfies number;
    // @ts-expect-error: only some events have it
    event.exitCode;
  }`;

async function runExamples(project, examples) {
  for (const { file, code, prints } of examples) {
    project.write({ [`../${file}`]: code });
    const { stdout, stderr } = await succeed(project.spawn(["node", `../${file}`]));
    expect({ stdout, stderr }).toEqual({ stdout: prints, stderr: "" });
  }
}

test.for(["npm", "pnpm"])(
  "the package that %s packs works, with its types, as its pages say",
  async (packer, context) => {
    const sandbox = useSandbox();
    const installed = await installPacked(context, sandbox, packer);
    expect(readdirSync(installed)).toEqual(["LICENSE", "README.md", "dist", "package.json"]);
    expect(readFileSync(join(installed, "LICENSE"), "utf8")).toBe(readFileSync(join(REPO_ROOT, "LICENSE"), "utf8"));

    const inManual = examplesIn(join(REPO_ROOT, "docs/library.md"), "manual");
    const inReadme = examplesIn(join(installed, "README.md"), "readme");
    const subpaths = Object.keys(manifest.publishConfig.exports).map((path) => join("@ralph/core", path));
    const project = sandbox.project(
      {
        ...STATE,
        "every-module.mjs": subpaths.map((path, index) => `export * as m${index} from "${path}";`).join("\n"),
        "private.js": 'require("@ralph/core/system/lock");',
        "typed.mts": TYPED,
        "signal.mts": 'import { runLoop } from "@ralph/core"; runLoop(".", { signal: AbortSignal.timeout(1) });',
      },
      { name: "shop" },
    );
    link(RALPH_BIN, join(sandbox.bin, "ralph"));

    await runExamples(project, inManual);
    await runExamples(scriptedLoop(sandbox, { tasks: null, agent: "touch orders.csv; tick" }), inReadme);
    expect((await succeed(project.spawn(["node", "every-module.mjs"]))).all).toBe("");
    expect((await project.spawn(["node", "private.js"]).finished).stderr).toContain("ERR_PACKAGE_PATH_NOT_EXPORTED");

    const tsc = (...words) =>
      succeed(
        project.spawn([
          "node",
          TSC,
          ..."--noEmit --strict --allowJs --checkJs --module nodenext --lib es2022".split(" "),
          ...words,
        ]),
      );
    await tsc("typed.mts", "every-module.mjs");
    link(join(REPO_ROOT, "node_modules/@types/node"), join(sandbox.dir, "node_modules/@types/node"));
    await tsc("--types", "node", "signal.mts", ...[...inManual, ...inReadme].map(({ file }) => `../${file}`));
  },
);
