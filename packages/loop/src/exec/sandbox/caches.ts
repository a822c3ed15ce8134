// What a package manager has in its cache runs later, in other projects too. So inside, each project has its own.
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { holds, realPath } from "@ralph/core/sandbox/rules";
import { statsOf } from "@ralph/core/system/files";

/** Each variable, and the place in the home folder that it stands for. */
const CACHES = {
  XDG_CACHE_HOME: ".cache",
  npm_config_cache: ".npm",
  PNPM_HOME: ".local/share/pnpm",
  YARN_GLOBAL_FOLDER: ".yarn/berry",
  BUN_INSTALL_CACHE_DIR: ".bun/install/cache",
  DENO_DIR: ".cache/deno",
  PIP_CACHE_DIR: ".cache/pip",
  UV_CACHE_DIR: ".cache/uv",
  POETRY_CACHE_DIR: ".cache/pypoetry",
  GOPATH: "go",
  GOCACHE: ".cache/go-build",
  CARGO_HOME: ".cargo",
  GRADLE_USER_HOME: ".gradle",
  MAVEN_USER_HOME: ".m2",
  NUGET_PACKAGES: ".nuget/packages",
  DOTNET_CLI_HOME: ".dotnet",
  BUNDLE_USER_HOME: ".bundle",
  GEM_HOME: ".gem",
  COMPOSER_HOME: ".config/composer",
  HEX_HOME: ".hex",
  PUB_CACHE: ".pub-cache",
};

/** Settings and programs among them, which a command finds as before, and cannot change. */
const LINKED = [
  ...["ms-playwright", "puppeteer", "Cypress", "huggingface"].map((name) => `.cache/${name}`),
  ...[".cargo/config.toml", ".gradle/gradle.properties", ".gradle/init.d"],
];

/** The variables that point package managers at `folder`, but for a cache that the user has made writable. */
export function cacheVariables(home: string, folder: string, write: readonly string[]): NodeJS.ProcessEnv {
  const placeOf = (name: string): string => {
    const usual = join(realPath(home) ?? home, name);
    return write.some((path) => holds(path, usual)) ? usual : join(folder, name);
  };
  const entries = Object.entries(CACHES).map(([variable, name]) => [variable, placeOf(name)]);
  return { ...Object.fromEntries(entries), MAVEN_OPTS: `-Dmaven.repo.local=${placeOf(".m2/repository")}` };
}

export function makeCaches(home: string, folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const name of LINKED.filter((each) => realPath(join(home, each)))) {
    const link = join(folder, name);
    if (!statsOf(dirname(link))) mkdirSync(dirname(link));
    if (statsOf(dirname(link))?.isDirectory() && !statsOf(link)) symlinkSync(join(home, name), link);
  }
}
