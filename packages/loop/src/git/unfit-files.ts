// New files that an agent tends to leave lying about, and that nobody wants in the project's history.

import { readlinkSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { readBytes, statsOf } from "@ralph/core/system/files";
import { insideRoot } from "@ralph/core/system/paths";
import { oneLine } from "@ralph/core/system/text";
import { isLockFile } from "./changed-files.ts";
import { holdsDependencies } from "./ignored-kinds.ts";
import { pathsIn } from "./status.ts";

const LOCAL_SETTINGS = /(?:^|\/)\.env(?:(?:\.\w+)?\.local)?$/;
const MAY_HOLD_SECRETS =
  /(?:^|\/)(?:\.env\.(?!.*(?:example|sample|template|dist|defaults))[^/]+|[^/]+\.(?:env|p12|pfx|jks|keystore|key)|\.netrc|\.pgpass|\.pypirc|(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|txt))?)$/;
const PRIVATE_KEY = /(?:^|"private_key": ")-----BEGIN [A-Z ]*PRIVATE KEY/m;
const AMONG_TESTS = /(?:^|\/)_*(?:tests?|testdata|fixtures|spec)_*\//;
const LARGE_BYTES = 2 ** 21;

interface UnfitFile {
  path: string;
  /** Completes "it is …". */
  what: string;
  /** No project wants it committed. Any other may be meant. */
  isNeverMeant: boolean;
}

function examine(dir: string, path: string): UnfitFile | [] {
  const stats = statsOf(join(dir, path));
  const isFixture = AMONG_TESTS.test(path);
  if (stats?.isSymbolicLink()) {
    const target = readlinkSync(join(dir, path));
    const leadsOut = isAbsolute(target) || insideRoot(dir, join(dirname(path), target)) === null;
    const standsForPackages = holdsDependencies(`${path}/`) && basename(path) !== "vendor";
    return leadsOut || standsForPackages
      ? { path, what: `a link to ${oneLine(target)}`, isNeverMeant: !isFixture }
      : [];
  }
  if (!stats?.isFile()) return [];
  if (LOCAL_SETTINGS.test(path)) return { path, what: "a file of local settings", isNeverMeant: !isFixture };
  if (stats.mode & 0o400 && PRIVATE_KEY.test(readBytes(join(dir, path), 0, 512).toString()))
    return { path, what: "a private key", isNeverMeant: !isFixture };
  if (MAY_HOLD_SECRETS.test(path)) return { path, what: "named like a file of secrets", isNeverMeant: false };
  const isLarge = stats.size >= LARGE_BYTES && !isLockFile(path);
  return isLarge ? { path, what: `${Math.round(stats.size / 2 ** 20)} MB in size`, isNeverMeant: false } : [];
}

/** Those of `paths` that `commit` lacks, and that look like secrets, scratch data or links to this machine's files. */
export async function findUnfitFiles(dir: string, commit: string, paths: readonly string[]): Promise<UnfitFile[]> {
  const suspects = paths.flatMap((path) => examine(dir, path));
  const known = suspects.length > 0 ? await pathsIn(dir, commit) : null;
  return suspects.filter(({ path }) => !known?.has(path));
}
