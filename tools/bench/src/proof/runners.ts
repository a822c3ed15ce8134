import { spawnSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "@ralph/testkit/sandbox";

const FOLDERS = ["/usr/bin", "/usr/local/go/bin", "/usr/local/bin", "/opt/homebrew/bin"];

/** Each program, with the Debian package that has it. */
const PROGRAMS = { python3: "python3-pytest", go: "golang-go", cc: "gcc", as: "binutils", ld: "binutils" };

/** Puts the real test runners on the sandbox's PATH. */
export function linkRunners({ bin, env }: Sandbox): void {
  const missing = (what: string, debianPackage: string): Error =>
    new Error(`The proof benchmark needs ${what}. On Debian: apt-get install ${debianPackage}`);
  for (const [program, debianPackage] of Object.entries(PROGRAMS)) {
    const path = FOLDERS.map((folder) => join(folder, program)).find(existsSync);
    if (!path) throw missing(program, debianPackage);
    symlinkSync(path, join(bin, program));
  }
  if (!existsSync(join(bin, "make"))) throw missing("make", "make");
  if (spawnSync("python3", ["-c", "import pytest"], { env }).status !== 0) throw missing("pytest", "python3-pytest");
  Object.assign(env, {
    CGO_ENABLED: "0",
    GOPROXY: "off",
    PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
    npm_config_update_notifier: "false",
    npm_config_offline: "true",
  });
}
