// Finds the projects in a repository, and the files on which each depends.
import { basename, dirname, join } from "node:path";
import { escapeRegExp } from "../../system/text.ts";
import type { Folder } from "./folder.ts";
import { TOOLCHAINS } from "./table.ts";
import { TEST_FILE, type Toolchain } from "./toolchain.ts";

export interface Project {
  folder: Folder;
  toolchains: Toolchain[];
}

/** What is in such a folder is not the product. */
const ASIDE =
  /(?:^|\/)(?:[._][^/]*|(?:[^/]*[-_])?(?:examples?|samples?|demos?|fixtures?|templates?|backups?|old|e2e|bench(?:marks?|es)?)|docs?|documentation|tests?|testdata|testing|specs?|third[-_]?party|externals?|extern|deps|archived?|legacy|deprecated|playgrounds?|sandbox|scripts?|tools|hack|fuzz|references?|research|experiments?|te?mp|dist|build|target|out|public|static|assets)(?:\/|$)/i;
/** The shells that Flutter, React Native and their like generate around an app. */
const PLATFORM = /^(?:android|ios|macos|linux|windows)(?:\/|$)/;
const DEEPEST = 3;
/** Below this many source files, their shares say nothing. */
const ENOUGH_SOURCES = 10;
const STRAY_SHARE = 0.05;

const isSource = (file: string): boolean => TOOLCHAINS.some(({ source }) => source.test(file));

/** A manifest with next to no code of its language, such as a Gemfile for a release tool. */
function isStray({ language, source }: Toolchain, folder: Folder): boolean {
  // Its gates are scripts that somebody wrote.
  if (language === "node") return false;
  const [own, all] = [folder.find(source), folder.files.filter(isSource)];
  if (all.length < ENOUGH_SOURCES)
    return own.length === 0 && (folder.upwards.at(-1)?.files.filter(isSource).length ?? 0) >= ENOUGH_SOURCES;
  return (
    own.length < all.length * STRAY_SHARE && own.filter((file) => file.includes("/") && TEST_FILE.test(file)).length < 2
  );
}

/** The root first, even where it has no toolchain, and then the others by depth. */
export function findProjects(root: Folder): Project[] {
  const manifests = new Map<string, Set<Toolchain>>([[".", new Set()]]);
  // A project that is all there is, such as one in demo/, is not beside anything.
  const hasRootManifest = root.files.some(
    (file) => !file.includes("/") && TOOLCHAINS.some(({ manifest }) => manifest.test(file)),
  );
  const sources = hasRootManifest ? [] : root.files.filter(isSource);
  const holdsMost = (path: string): boolean =>
    sources.filter((file) => file.startsWith(`${path}/`)).length > sources.length / 2;
  for (const file of root.files) {
    const [path, name] = [dirname(file), basename(file)];
    const found = path.split("/").length > DEEPEST ? [] : TOOLCHAINS.filter(({ manifest }) => manifest.test(name));
    if (found.length === 0 || (path !== "." && ASIDE.test(path) && !holdsMost(path))) continue;
    for (const toolchain of found) manifests.set(path, (manifests.get(path) ?? new Set<Toolchain>()).add(toolchain));
  }

  const projects: Project[] = [];
  const depthOf = (path: string): number => (path === "." ? 0 : path.split("/").length);
  for (const [path, found] of [...manifests].sort(
    ([one], [other]) => depthOf(one) - depthOf(other) || one.localeCompare(other),
  )) {
    const folder = root.at(path);
    if (!folder) continue;
    const above = projects.filter((project) => folder.upwards.includes(project.folder));
    if (
      above.some(
        (project) =>
          isApp(project.folder) &&
          PLATFORM.test(path.slice(project.folder.path === "." ? 0 : project.folder.path.length + 1)),
      )
    )
      continue;
    const isModule = (toolchain: Toolchain): boolean =>
      above.some(({ toolchains }) =>
        toolchains.some(
          ({ language, hasModules }) => hasModules && (language === toolchain.language || toolchain.language === "c"),
        ),
      );
    // A Makefile says nothing of the language.
    const hasOwn = [...found].some(({ test }) => test);
    const isThere = (toolchain: Toolchain): boolean =>
      found.has(toolchain) || (folder === root && !hasOwn && toolchain.isImplied?.(root) === true);
    const toolchains = TOOLCHAINS.filter((each) => isThere(each) && !isModule(each) && !isStray(each, folder));
    if (folder === root || toolchains.length > 0) projects.push({ folder, toolchains });
  }
  return projects;
}

const isApp = (folder: Folder): boolean =>
  folder.has("pubspec.yaml") ||
  /"(?:react-native|expo|@capacitor\/core|cordova[\w-]*)"/.test(folder.read("package.json"));

/** The globs of a project's files, with those of the projects that it uses. None where any change can concern it. */
export function pathsOf(project: Project, projects: readonly Project[]): string[] {
  const others = projects.filter((other) => other !== project && other.toolchains.length > 0);
  if (project.folder.path === "." || others.length === 0) return [];
  const used = new Set([project.folder]);
  const shared = new Set<string>();
  for (const folder of used) {
    const text = folder.read(
      ...folder.files.filter(
        (file) =>
          !file.includes("/") && (file === "tsconfig.json" || TOOLCHAINS.some(({ manifest }) => manifest.test(file))),
      ),
    );
    for (const [path] of text.matchAll(/(?:\.\.\/)+\w[\w./-]*/g)) {
      const target = folder.at(path);
      if (target) used.add(target);
      else if (folder.has(path) && !join(folder.path, path).startsWith("..")) shared.add(join(folder.path, path));
    }
    for (const { folder: other } of others) {
      const name =
        other.table("package.json").name ??
        other.table("pyproject.toml", "project").name ??
        /^module (\S+)/m.exec(other.read("go.mod"))?.[1];
      if (
        typeof name === "string" &&
        new RegExp(`(?:["'\\s])${escapeRegExp(name)}(?:"\\s*[:,\\]]|[>=~]=| v\\d)`).test(text)
      )
        used.add(other);
    }
  }
  for (const { workspaceOf } of project.toolchains) {
    const workspace = workspaceOf?.(project.folder) ?? project.folder;
    for (const file of workspace === project.folder ? [] : workspace.find(/^[^/]*\block[\w.]*$/))
      shared.add(join(workspace.path, file));
  }
  const literal = (path: string): string => path.replace(/[\\*?[\]{}()!+@|]/g, "\\$&");
  if ([...used].some(({ path }) => path === ".")) return [];
  return [...[...used].map(({ path }) => `${literal(path)}/**`), ...[...shared].map(literal)];
}
