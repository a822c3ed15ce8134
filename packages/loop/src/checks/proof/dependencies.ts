// An edit to an installed package is in no commit, and is gone with the next install.
import { rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Flag } from "@ralph/core/state/proof";
import { namesIn, readTextIfPresent, statsOf } from "@ralph/core/system/files";
import { splitNul } from "@ralph/core/system/git";
import { scratchPath } from "@ralph/core/system/scratch";
import type { ExecContext } from "../../exec/executor.ts";
import { addedLines, type ChangedFile } from "../../git/changed-files.ts";
import { holdsDependencies } from "../../git/ignored-kinds.ts";

/** What package managers write last. */
const INSTALL_RECORD =
  /\/(?:\.package-lock\.json|\.modules\.yaml|\.yarn-(?:state\.yml|integrity)|[^/]+\.dist-info\/RECORD|modules\.txt|composer\/installed\.json)$/;
/** A source file, with the folder and the name of its package. Tools keep their caches in folders with a dot. */
const PACKAGE_SOURCE =
  /^(.*(?:node_modules|site-packages|vendor)\/((?:@[^/]+\/)?[^./][^/]*))(?:\/.*)?(?<=\.(?:[cm]?[jt]s|json|py|rb|php|go|rs))$/;
const MANIFESTS = ["package.json", "pyproject.toml", "requirements.txt"];
const MOST_FLAGS = 5;

/** `find` walks a large tree many times faster than Node does. */
async function writtenSince({ exec, cwd, signal }: ExecContext, folders: string[], sinceMs: number): Promise<string[]> {
  // A container behind `wrap` sees the checkout, and has a temporary folder of its own.
  const ownFolder = join(cwd, ".ralph");
  const mark = scratchPath(join(statsOf(ownFolder)?.isDirectory() ? ownFolder : cwd, "since"));
  const output: Buffer[] = [];
  try {
    writeFileSync(mark, "");
    utimesSync(mark, new Date(sinceMs), new Date(sinceMs));
    const argv = [
      "find",
      ...folders.map((folder) => `./${folder.slice(0, -1)}`),
      "-type",
      "f",
      "-newer",
      mark,
      "-print0",
    ];
    await exec.run({ argv, cwd, signal, onStdout: (chunk) => output.push(chunk) });
  } finally {
    rmSync(mark, { force: true });
  }
  return splitNul(Buffer.concat(output).toString()).map((path) => path.slice("./".length));
}

export async function patchedDependencies(
  context: ExecContext,
  { ignored, sinceMs, files }: { ignored: readonly string[]; sinceMs: number; files: readonly ChangedFile[] },
): Promise<Flag[]> {
  const folders = ignored.filter(holdsDependencies);
  const written = folders.length > 0 ? await writtenSince(context, folders, sinceMs) : [];
  if (written.length === 0) return [];
  const at = (path: string): string => join(context.cwd, path);
  const writtenMs = (path: string): number => statsOf(at(path))?.mtimeMs ?? 0;
  const installedMs = Math.max(0, ...written.filter((path) => INSTALL_RECORD.test(path)).map(writtenMs));
  const declared = files
    .filter(({ path }) => /package|lock|pyproject|requirements|patches\//.test(path))
    .flatMap((file) => [file.path, ...addedLines(file)])
    .join("\n");
  const manifests = MANIFESTS.map((name) => readTextIfPresent(at(name))).join("\n");

  function isInstalled(path: string, folder: string, name: string): boolean {
    // An install replaces a package whole.
    const [anchor = path] = namesIn(at(folder)).flatMap((file) =>
      /^(?:package\.json|__init__\.py)$/.test(file) ? join(folder, file) : [],
    );
    const isWhole = (statsOf(at(anchor))?.ctimeMs ?? 0) >= sinceMs;
    if (installedMs > 0 && isWhole && writtenMs(path) <= installedMs) return true;
    if (installedMs > 0) return declared.includes(`patches/${name}`);
    const isNew = (statsOf(at(folder))?.birthtimeMs ?? 0) >= sinceMs;
    return declared.includes(name) || (isNew && manifests.includes(name));
  }

  const patched = new Map<string, string>();
  for (const path of written) {
    const [, folder = "", name] = path.match(PACKAGE_SOURCE) ?? [];
    if (name && !patched.has(name) && !/\.dist-info$/.test(name) && !isInstalled(path, folder, name))
      patched.set(name, path);
  }
  const detail = "an installed package was edited, which no commit holds and the next install undoes";
  return [...patched.values()].slice(0, MOST_FLAGS).map((file) => ({ kind: "patched_dependency", file, detail }));
}
