import { RalphError } from "../../errors.ts";
import { parseJsonDocument } from "../../source-text/json.ts";
import { isFields } from "../../system/fields.ts";
import { orRalphError } from "../../system/problems.ts";
import type { Commands, Folder } from "./toolchain.ts";

const LOCKFILES = {
  pnpm: ["pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
};

type PackageManager = keyof typeof LOCKFILES;

export function node(folder: Folder): Commands {
  const manifest = readManifest(folder);
  if (!manifest) return {};
  const tableAt = (key: string): Record<string, unknown> => (isFields(manifest[key]) ? manifest[key] : {});
  const managers = Object.keys(LOCKFILES) as PackageManager[];
  const manager =
    managers.find((name) => String(manifest.packageManager).startsWith(`${name}@`)) ??
    managers.find((name) => folder.has(...LOCKFILES[name])) ??
    (folder.has("pnpm-workspace.yaml") ? "pnpm" : "npm");

  function script(...names: string[]): string | undefined {
    const scripts = tableAt("scripts");
    const written = names.filter(
      (name) => typeof scripts[name] === "string" && !/no test specified|^\s*$/.test(scripts[name]),
    );
    const name = written.find((candidate) => !/--watch(?:All)?(?:\s|$)|vitest watch/.test(String(scripts[candidate])));
    if (!name && written[0])
      folder.notes.push(`The script "${written[0]}" watches and never ends, so it is not a gate.`);
    if (!name) return undefined;
    // These two watch unless they are told that nobody is there. `bun test` is Bun's own runner, not the script.
    const prefix = /(?:react-scripts|craco) test/.test(String(scripts[name])) ? "CI=true " : "";
    return `${prefix}${manager} ${name === "test" && manager !== "bun" ? "test" : `run ${name}`}`;
  }

  const hasTypeScript =
    folder.has("tsconfig.json") && "typescript" in { ...tableAt("dependencies"), ...tableAt("devDependencies") };
  const exec = { npm: "npx", pnpm: "pnpm exec", yarn: "yarn", bun: "bunx" }[manager];
  return {
    typecheck:
      script("typecheck", "type-check", "check-types", "check:types", "test:types", "types", "tsc") ??
      (hasTypeScript ? `${exec} tsc --noEmit` : undefined),
    lint: script("lint:check", "lint", "lint:ci"),
    test: script("test", "test:run", "test:ci", "test:unit"),
    setup: installCommand(folder, manager),
  };
}

function readManifest(folder: Folder): Record<string, unknown> | null {
  if (!folder.has("package.json")) return null;
  const manifest = orRalphError(() => parseJsonDocument("package.json", folder.read("package.json")).value);
  if (!(manifest instanceof RalphError)) return isFields(manifest) ? manifest : null;
  folder.notes.push(`${manifest.message} Its scripts are not gates.`);
  return null;
}

/** An install that leaves the lockfile alone, where it can: a changed one would be committed with the task. */
function installCommand(folder: Folder, manager: PackageManager): string {
  if (!folder.has(...LOCKFILES[manager]))
    return manager === "npm" ? "npm install --no-package-lock" : `${manager} install`;
  if (manager === "npm") return "npm ci";
  const modernYarn = manager === "yarn" && folder.read("yarn.lock").includes("__metadata:");
  return `${manager} install ${modernYarn ? "--immutable" : "--frozen-lockfile"}`;
}
