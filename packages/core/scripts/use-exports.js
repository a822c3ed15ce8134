// The repository imports this package's sources, and the tarball its build. npm ignores `publishConfig.exports`,
// so packing puts those in place ("published") and afterwards takes them out again ("sources").
import { readFileSync, writeFileSync } from "node:fs";

const SOURCES = { ".": "./src/index.ts", "./*": "./src/*.ts" };

const file = new URL("../package.json", import.meta.url);
const manifest = JSON.parse(readFileSync(file, "utf8"));
manifest.exports = process.argv[2] === "published" ? manifest.publishConfig.exports : SOURCES;
writeFileSync(file, `${JSON.stringify(manifest, null, 2)}\n`);
