import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";
import { bundledPackages, licenceNotices } from "../../../scripts/licence-notices.js";
import { saveBytecode } from "../bin/chunks.cjs";

const here = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const dist = here("dist");
const { version } = JSON.parse(readFileSync(here("../../package.json"), "utf8"));
const target = {
  absWorkingDir: here(""),
  outdir: dist,
  bundle: true,
  metafile: true,
  platform: "node",
  target: "node20",
};

/** Keeps out of start-up the libraries that few runs need. */
const lazyLibraries = {
  name: "lazy-libraries",
  setup(bundler) {
    const shim = here("src/shims/string-width.ts");
    bundler.onResolve({ filter: /^string-width$/ }, ({ importer }) =>
      importer === shim ? { path: "./string-width.js", external: true } : { path: shim },
    );
    // Bundled in, it would be compiled by every command that reads the config, with or without a YAML file.
    bundler.onResolve({ filter: /^yaml$/ }, ({ kind }) =>
      kind === "require-call" ? { path: "./yaml.js", external: true } : undefined,
    );
    // yargs needs these two only to lay out its own help, and to look for a version in some package.json.
    bundler.onResolve({ filter: /^(?:cliui|escalade\/sync)$/ }, () => ({ path: here("src/shims/unused.ts") }));
  },
};

// Split by command, so that each run loads only the code that it needs.
const commands = await build({
  ...target,
  entryPoints: [here("src/main.ts")],
  splitting: true,
  write: false,
  format: "esm",
  mainFields: ["module", "main"],
  external: ["*.node", "cpu-features"],
  loader: { ".md": "text", ".bash": "text", ".zsh": "text", ".fish": "text" },
  define: { RALPH_VERSION: JSON.stringify(version) },
  plugins: [lazyLibraries],
});

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
writeFileSync(join(dist, "package.json"), '{ "type": "commonjs" }\n');

// esbuild splits only ES modules, but Node starts CommonJS faster.
await Promise.all(
  commands.outputFiles.map(async ({ path, text }) => {
    const { code } = await transform(text, {
      format: "cjs",
      target: "node20",
      minifyWhitespace: true,
      minifySyntax: true,
      supported: { "dynamic-import": false },
      define: { "import.meta.url": "__moduleUrl" },
      banner: `"use strict";${text.includes("import.meta.url") ? 'var __moduleUrl=require("node:url").pathToFileURL(__filename).href;' : ""}`,
    });
    writeFileSync(path, code);
  }),
);

const libraries = await build({
  ...target,
  entryPoints: {
    "string-width": createRequire(import.meta.url).resolve("string-width"),
    yaml: createRequire(here("../../packages/core/package.json")).resolve("yaml"),
  },
  format: "cjs",
  minifyWhitespace: true,
});

for (const name of readdirSync(dist).filter((file) => file.endsWith(".js"))) saveBytecode(name);

// The commands that agents and prompts call again and again.
const scratch = mkdtempSync(join(tmpdir(), "ralph-build-"));
mkdirSync(join(scratch, ".git"));
writeFileSync(join(scratch, ".git/HEAD"), "");
mkdirSync(join(scratch, ".ralph"));
writeFileSync(join(scratch, ".ralph/PRD.md"), "## Tasks\n\n- [ ] A\n");
writeFileSync(join(scratch, ".ralph/ralph.toml"), '[gates]\ncommands = ["true"]\n');
for (const line of ["emit build.done ok", "events --last 1", "loops list -g", "status"]) {
  const argv = [here("scripts/warm-up.cjs"), ...line.split(" ")];
  execFileSync(process.execPath, argv, { cwd: scratch, env: { HOME: join(scratch, "home") }, stdio: "pipe" });
}
rmSync(scratch, { recursive: true });

// `pnpm build` makes the page first. Without it, the monitor says that it is missing.
const page = here("../monitor/build");
if (existsSync(page)) cpSync(page, join(dist, "page"), { recursive: true });

// Vite bundles the page from these, and from libraries that the command has too.
const [svelte, kit] = ["svelte", "@sveltejs/kit"].map((name) => realpathSync(here(`../monitor/node_modules/${name}`)));
const inPage = [svelte, kit, realpathSync(join(svelte, "../esm-env"))];
const inCommand = [commands, libraries].flatMap(({ metafile }) => bundledPackages(metafile, here("")));
writeFileSync(join(dist, "THIRD-PARTY-NOTICES.txt"), licenceNotices([...inCommand, ...inPage]));
