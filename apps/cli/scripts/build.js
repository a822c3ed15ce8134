import { cpSync, existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";
import { licenceNotices, packagesOf } from "../../../scripts/licence-notices.js";

const here = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const dist = here("dist");
const { version } = JSON.parse(readFileSync(here("../../package.json"), "utf8"));

/** core requires yaml when it meets a YAML file. The bundler would put it in a chunk that most commands load. */
const yamlApart = {
  name: "yaml-apart",
  resolveId: (id, _, { kind }) =>
    id === "yaml" && kind === "require-call" ? { id: "./yaml.js", external: true } : null,
};

const COPY = "?for-sdks";

/** The protocols' SDKs use all of zod, and get a copy. Shared with zod/mini, it would add 50 kB to what most commands load. */
const zodApart = {
  name: "zod-apart",
  async resolveId(id, importer) {
    const isInCopy = importer?.endsWith(COPY);
    if (!isInCopy && !/^zod(?!\/mini$)(?:\/|$)/.test(id)) return null;
    const resolved = await this.resolve(id, importer.replace(COPY, ""));
    return { ...resolved, id: resolved.id + COPY, moduleSideEffects: false };
  },
  load: (id) => (id.endsWith(COPY) ? readFileSync(id.replace(COPY, ""), "utf8") : null),
};

// Each import() starts a chunk, so a command loads only the modules that it uses, even through the engine's index.
const { output } = await build({
  cwd: here(""),
  input: { main: "src/main.ts", yaml: createRequire(here("../../packages/core/package.json")).resolve("yaml") },
  platform: "node",
  external: [/\.node$/, "cpu-features"],
  resolve: {
    mainFields: ["module", "main"],
    // yargs brings two versions of string-width, and each takes about as long to load as Node takes to start.
    alias: { "string-width": createRequire(import.meta.url).resolve("fast-string-width") },
  },
  moduleTypes: { ".md": "text", ".bash": "text", ".zsh": "text", ".fish": "text" },
  transform: { target: "node20", define: { RALPH_VERSION: JSON.stringify(version) } },
  plugins: [yamlApart, zodApart],
  // yargs uses import.meta.resolve for config files that extend others, which Ralph never gives it.
  checks: { emptyImportMeta: false },
  output: {
    dir: dist,
    cleanDir: true,
    // Node starts CommonJS faster than ES modules.
    format: "cjs",
    strict: true,
    dynamicImportInCjs: false,
    // Stack traces keep their names.
    minify: { mangle: false },
  },
});
writeFileSync(join(dist, "package.json"), '{ "type": "commonjs" }\n');

// `pnpm build` makes the page first. Without it, the monitor says that it is missing.
const page = here("../monitor/build");
if (existsSync(page)) cpSync(page, join(dist, "page"), { recursive: true });

// Vite bundles the page from these, and from libraries that the command has too.
const [svelte, kit] = ["svelte", "@sveltejs/kit"].map((name) => realpathSync(here(`../monitor/node_modules/${name}`)));
const inPage = [svelte, kit, realpathSync(join(svelte, "../esm-env"))];
// MCP's SDK has Ajv and its libraries built in, without their notices.
const ajv = realpathSync(here("node_modules/ajv"));
const inSdk = ["ajv", "fast-uri", "fast-deep-equal", "json-schema-traverse"].map((name) => join(ajv, "..", name));
const inCommand = packagesOf(output.flatMap((chunk) => chunk.moduleIds ?? []));
writeFileSync(join(dist, "THIRD-PARTY-NOTICES.txt"), licenceNotices([...inCommand, ...inSdk, ...inPage]));
