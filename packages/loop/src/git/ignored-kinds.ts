// What a project ignores, sorted by what makes it. A folder's path ends in "/", as git gives it.

const DEPENDENCIES = /(?:^|\/)(?:node_modules|\.?venv|\.?env|vendor|site-packages|bower_components)\/$/;

/** Each of these is checked against its source whenever it is used. */
const CACHES =
  /(?:^|\/)(?:__pycache__|\.\w*cache|\.hypothesis|\.turbo|\.idea|\.vscode)\/|\.(?:log|pyc)$|(?:^|\/)\.(?:env[^/]*|DS_Store|coverage|\w*cache)$/;

/** Below a source folder, a folder of such a name is more source. */
const BUILD_FOLDERS =
  /^(?!(?:.*\/)?(?:src|lib|app|tests?)\/.)(?:.*\/)?(?:dist|_?build|out|target|obj|coverage|htmlcov|cmake-build-[^/]+|CMakeFiles|[^/]+\.egg-info|\.[^/]+)\/$/;

export const holdsDependencies = (path: string): boolean => DEPENDENCIES.test(path);

/** Whether a check might build it from the code, and then use it. */
export const mayBeBuilt = (path: string): boolean =>
  !holdsDependencies(path) && !CACHES.test(path) && !/(?:^|\/)node_modules$/.test(path);

export const mayBeSource = (path: string): boolean => mayBeBuilt(path) && !BUILD_FOLDERS.test(path);

const TOOL_FOLDERS =
  /(?:^|\/)(?:dist|_?build|out|target|obj|coverage|htmlcov|logs?|cmake-build-[^/]+|CMakeFiles|Pods|[^/]+\.egg-info|\.(?:next|nuxt|output|svelte-kit|vite|gradle|tox|nox|terraform|nyc_output|yarn|pnpm-store|deps|libs|husky\/_))\/$/;
const TOOL_FILES = /\.(?:[oad]|so|lo|la|obj|class|map|tsbuildinfo|gc(?:da|no)|tmp|swp|pid)$/;

/** Dependencies, caches and build output: what is made again when it is gone. */
export const isMadeByTools = (path: string): boolean =>
  !/(?:^|\/)\.env[^/]*$/.test(path) && (!mayBeBuilt(path) || TOOL_FOLDERS.test(path) || TOOL_FILES.test(path));
