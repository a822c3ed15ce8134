// Builds the command for `npm pack`, `pnpm pack` and `npm install git+…`.
import { spawnSync } from "node:child_process";
import { lstatSync, mkdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { basename, join } from "node:path";

const { env } = process;
const { name, packageManager } = JSON.parse(readFileSync("package.json", "utf8"));

/**
 * For a global install from git, npm first installs in a temporary clone. That inner install inherits
 * --global, and links the clone into the prefix. npm would unpack through the link, then delete the clone.
 */
function unlinkTemporaryClone() {
  if (!env.npm_config_global_prefix || !basename(process.cwd()).startsWith("git-clone")) return;
  const installed = join(env.npm_config_global_prefix, "lib/node_modules", name);
  if (!lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (realpathSync(installed) !== realpathSync(".")) return;
  rmSync(installed);
  mkdirSync(installed);
}

function build() {
  const inherited = Object.entries(env).filter(
    ([key]) => !/^npm_config_(?:global|prefix|location|dry_run)$/i.test(key),
  );
  // Standard output belongs to npm, which prints the tarball's name there.
  const { status, error } = spawnSync("npx", ["-y", packageManager, "run", "build"], {
    env: Object.fromEntries(inherited),
    stdio: ["ignore", 2, 2],
  });
  if (error) throw error;
  process.exitCode = status ?? 1;
}

const isPnpmInstall = env.npm_config_user_agent?.startsWith("pnpm/") && env.npm_command !== "pack";
const isInnerInstall = Boolean(env._PACOTE_NO_PREPARE_);
if (!isPnpmInstall && !isInnerInstall) {
  unlinkTemporaryClone();
  build();
}
