// A copy of the project finds the checkout's installed packages, and through them the checkout's own code.
// Its checks would then test that code instead of the copy's.
import { mkdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { unlessMissing } from "@ralph/core/system/errno";
import { isFolder, namesIn, readTextIfPresent, statsOf } from "@ralph/core/system/files";
import { insideRoot } from "@ralph/core/system/paths";

/** The path from the root, for a place among the project's own files. */
function ownPath(root: string, path: string): string | null {
  const inside = insideRoot(root, unlessMissing(() => realpathSync(path)) ?? "/");
  return inside !== null && !/(?:^|\/)(?:node_modules|site-packages)(?:\/|$)/.test(inside) ? inside : null;
}

function packagesIn(folder: string): string[] {
  const holdsMore = (name: string): boolean => name.startsWith("@") || name === ".bin";
  return namesIn(folder).flatMap((name) =>
    holdsMore(name) ? namesIn(join(folder, name)).map((inner) => join(name, inner)) : name,
  );
}

/** Gives the copy in `dir` its own version of each workspace link that Node would otherwise find in the checkout. */
export function relinkWorkspaces(root: string, dir: string): string[] {
  const [theirs, ours] = [join(root, "node_modules"), join(dir, "node_modules")];
  const isShared =
    statsOf(ours)?.isSymbolicLink() &&
    isFolder(theirs) &&
    isFolder(ours) &&
    realpathSync(ours) === realpathSync(theirs);
  if (!isShared && insideRoot(root, dir) === null) return [];
  const names = packagesIn(theirs);
  const own = new Map(
    names.map((name) => [
      name,
      statsOf(join(theirs, name))?.isSymbolicLink() ? ownPath(root, join(theirs, name)) : null,
    ]),
  );
  if (![...own.values()].some((path) => path !== null)) return [];
  if (isShared) rmSync(ours);

  const missing = names.filter((name) => (isShared || own.get(name) !== null) && !statsOf(join(ours, name)));
  for (const name of missing) {
    const [link, path] = [join(ours, name), own.get(name) ?? null];
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(path === null ? join(theirs, name) : relative(dirname(link), join(dir, path)), link);
  }
  return missing.map((name) => join("node_modules", name));
}

/** The folders of the project that Python imports from, by way of an editable install or of PYTHONPATH. */
export function pythonSourceFolders(root: string, env: NodeJS.ProcessEnv): string[] {
  const programs = (env.PATH ?? "").split(delimiter).map((folder) => dirname(folder));
  const prefixes = new Set([
    ...programs,
    env.VIRTUAL_ENV ?? "",
    join(env.HOME ?? "", ".local"),
    join(root, ".venv"),
    join(root, "venv"),
  ]);
  const pointers = [...prefixes]
    .flatMap((prefix) =>
      namesIn(join(prefix, "lib"))
        .filter((name) => name.startsWith("python"))
        .map((name) => join(prefix, "lib", name)),
    )
    .flatMap((folder) => [join(folder, "site-packages"), join(folder, "dist-packages")])
    .flatMap((folder) =>
      namesIn(folder)
        .filter((name) => /\.pth$|^__editable__.*\.py$/.test(name))
        .map((name) => join(folder, name)),
    );
  const folders = pointers.flatMap((file) => {
    const text = readTextIfPresent(file) ?? "";
    // A finder maps each package's name to its own folder.
    const mapped = text.match(/^MAPPING\b.*/m)?.[0].match(/(?<=')\/[^']+/g) ?? [];
    return file.endsWith(".pth") ? text.split(/\r?\n/) : mapped.map((folder) => dirname(folder));
  });
  const absolute = [...(env.PYTHONPATH ?? "").split(delimiter), ...folders].filter((folder) => folder.startsWith("/"));
  return [...new Set(absolute.flatMap((folder) => ownPath(root, folder) ?? []))];
}

/** What makes Python import those folders from the copy in `dir`. */
export function pythonEnvFor(dir: string, folders: readonly string[], env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (folders.length === 0) return {};
  return {
    PYTHONPATH: [...folders.map((folder) => join(dir, folder)), ...(env.PYTHONPATH ? [env.PYTHONPATH] : [])].join(
      delimiter,
    ),
  };
}
