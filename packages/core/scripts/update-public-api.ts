// Run after changing the public API on purpose. It rewrites the report, and the exports of the published package.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { apiReport, PACKAGE_DIR, publishedExports, REPORT_FILE } from "./public-api.ts";

const manifestFile = join(PACKAGE_DIR, "package.json");
const manifest = JSON.parse(readFileSync(manifestFile, "utf8"));
manifest.publishConfig.exports = publishedExports();
writeFileSync(manifestFile, `${JSON.stringify(manifest, null, 2)}\n`);
writeFileSync(REPORT_FILE, apiReport());
