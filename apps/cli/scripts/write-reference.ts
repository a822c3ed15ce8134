// Fills the generated parts of the manual: `pnpm reference`. An argument names another folder than docs/.
import { readFileSync, writeFileSync } from "node:fs";
import { register } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { commandReference } from "./reference/commands.ts";
import { configReference } from "./reference/config.ts";

// The commands are loaded from their source, without what the build gives them.
register("./reference/text-modules.js", import.meta.url);
Object.assign(globalThis, { RALPH_VERSION: "" });

const GENERATED = /(?<=<!-- pnpm reference writes this part -->\n).*(?=<!-- end -->)/s;
const folder = process.argv[2] ?? fileURLToPath(new URL("../../../docs", import.meta.url));

for (const [page, text] of Object.entries({
  "commands.md": await commandReference(),
  "config.md": configReference(),
})) {
  const file = join(folder, page);
  const before = readFileSync(file, "utf8");
  if (!GENERATED.test(before)) throw new Error(`${file} has lost the comments that mark its generated part.`);
  writeFileSync(
    file,
    before.replace(GENERATED, () => `\n${text}\n\n`),
  );
}
