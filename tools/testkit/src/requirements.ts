import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { TestContext } from "vitest";
import { REPO_ROOT } from "./paths.ts";

const SYSTEM_FOLDERS = [
  ...["/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin", "/opt/homebrew/bin"],
  ...["/usr/lib/openssh", "/usr/libexec"],
];

function skip(context: TestContext, reason: string): never {
  console.warn(`Skipped "${context.task.name}": ${reason}`);
  return context.skip(reason);
}

/** Skips the test with a reason. Under CI, where everything is installed, it fails instead. */
export function skipOrFailInCi(context: TestContext, reason: string): never {
  if (process.env.CI) throw new Error(`This test must run in CI, but ${reason}`);
  return skip(context, reason);
}

/** The path of a system program that the test needs. Never use it to find an agent CLI. */
export function requireProgram(context: TestContext, name: string): string {
  const path = SYSTEM_FOLDERS.map((folder) => join(folder, name)).find(existsSync);
  return path ?? skipOrFailInCi(context, `${name} is not installed.`);
}

/** A folder of other people's sample files, which are kept beside the repository and not in it. */
export function requireSamples(context: TestContext, name: string): string {
  const path = resolve(REPO_ROOT, "../shared/samples", name);
  return existsSync(path) ? path : skip(context, `the samples in ${path} are not here.`);
}
