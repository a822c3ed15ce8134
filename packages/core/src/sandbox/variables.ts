/** What a confined command gets of the user's environment: no secret, only where things are and how to reach a registry. */
const PASSED =
  `PATH HOME USER LOGNAME SHELL TERM COLORTERM LANG LANGUAGE LC_* TZ CI NO_COLOR FORCE_COLOR XDG_CONFIG_HOME
  XDG_DATA_HOME RALPH_BIN RALPH_PROCESS_TAGS GIT_AUTHOR_* GIT_COMMITTER_* GIT_CONFIG_GLOBAL GIT_CONFIG_NOSYSTEM
  HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS
  REQUESTS_CA_BUNDLE CURL_CA_BUNDLE npm_config_registry NPM_CONFIG_REGISTRY NVM_DIR VOLTA_HOME ASDF_DATA_DIR
  MISE_DATA_DIR VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION PYTHONPATH GOROOT GOFLAGS RUSTUP_HOME
  RUSTUP_TOOLCHAIN JAVA_HOME ANDROID_HOME DOTNET_ROOT RBENV_ROOT GEM_PATH CC CXX PKG_CONFIG_PATH LD_LIBRARY_PATH`.split(
    /\s+/,
  );

/** A name that ends in `*` stands for all that start so. */
function pickVariables(env: NodeJS.ProcessEnv, names: readonly string[]): NodeJS.ProcessEnv {
  const isNamed = (name: string): boolean =>
    names.some((wanted) => (wanted.endsWith("*") ? name.startsWith(wanted.slice(0, -1)) : name === wanted));
  return Object.fromEntries(Object.entries(env).filter(([name]) => isNamed(name)));
}

export const passedVariables = (env: NodeJS.ProcessEnv, more: readonly string[] = []): NodeJS.ProcessEnv =>
  pickVariables(env, [...PASSED, ...more]);
