import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";

const here = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const dist = here("dist");
const { version } = JSON.parse(readFileSync(here("../../package.json"), "utf8"));

// Split by command, so that each run loads only the code that it needs.
const { outputFiles } = await build({
  entryPoints: [here("src/main.ts")],
  outdir: dist,
  bundle: true,
  splitting: true,
  write: false,
  format: "esm",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  external: ["*.node", "cpu-features"],
  loader: { ".md": "text", ".bash": "text", ".zsh": "text", ".fish": "text" },
  define: { RALPH_VERSION: JSON.stringify(version) },
  plugins: [
    {
      name: "lazy-string-width",
      setup(bundler) {
        const shim = here("src/shims/string-width.ts");
        bundler.onResolve({ filter: /^string-width$/ }, ({ importer }) =>
          importer === shim ? { path: "./string-width.js", external: true } : { path: shim },
        );
      },
    },
  ],
});

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
writeFileSync(join(dist, "package.json"), '{ "type": "commonjs" }\n');

// esbuild splits only ES modules, but Node starts CommonJS faster.
for (const { path, text } of outputFiles) {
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
}

await build({
  entryPoints: { "string-width": createRequire(import.meta.url).resolve("string-width") },
  outdir: dist,
  bundle: true,
  format: "cjs",
  platform: "node",
  target: "node20",
});

// `pnpm build` makes the page first. Without it, the monitor says that it is missing.
const page = here("../monitor/build");
if (existsSync(page)) cpSync(page, join(dist, "page"), { recursive: true });
