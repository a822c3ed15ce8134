import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { PACKAGE_DIR, publishedTypes } from "./public-api.ts";

const dist = join(PACKAGE_DIR, "dist");
const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");

rmSync(dist, { recursive: true, force: true });
execFileSync(process.execPath, [tsc, "-p", join(PACKAGE_DIR, "tsconfig.build.json")], { stdio: "inherit" });
for (const [name, text] of Object.entries(publishedTypes())) writeFileSync(join(dist, name), text);
