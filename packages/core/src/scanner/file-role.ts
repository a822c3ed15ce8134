/** What a file is for. A path that stops a build in config is harmless in docs. */
export type FileRole = "config" | "code" | "test" | "sample" | "docs" | "unknown";

const CONFIG =
  /(?:\.(?:json[c5]?|ya?ml|toml|ini|cfg|conf|properties|env|tfvars|code-workspace)|(?:^|\/)(?:\.env[^/]*|\.[\w-]+rc|go\.(?:mod|work)|requirements[^/]*\.txt|Procfile|Pipfile|Gemfile)|\.config\.[cm]?[jt]s)$/i;

/** Languages in which a path needs no quotes. */
const UNQUOTED =
  "(?:ba|z|fi|c|k)?sh|bat|cmd|psm?1|ma?k|c?make|am|ac|nix|sbatch|slurm|service|timer|desktop|cron|pbxproj|xcconfig|j2|tm?pl|s?css|less";
export const C_LIKE =
  "[ch](?:pp)?|cxx|cc|cu|hh|mm|cs|java|kts?|scala|sbt|groovy|gradle|swift|dart|zig|[dv]|sol|prisma|proto";
const OTHER_CODE = `
  [cm]?[jt]s [jt]sx vue svelte astro coffee html? py[ix]? ipynb rb rake gemspec erb php p[lm] cgi lua tcl r rmd jl m fs
  vb cljs? edn go rs nim cr exs? erl hs cabal ml elm el lisp scm rkt f f90 pas sql vim awk m4 bzl bazel gn gypi? tf hcl
  nf smk wdl xml plist csproj props podspec iml`;
const CODE = new RegExp(
  String.raw`\.(?:${UNQUOTED}|${C_LIKE}${OTHER_CODE.replace(/\s+/g, "|")})(?:\.in)?$|(?:^|/)(?:\.[\w-]+|crontab|BUILD|WORKSPACE|(?:(?:GNU)?make|Docker|Container|Just|Rake|Vagrant|Jenkins|Snake|Pod|Fast|Caddy|Tilt)file[^/]*)$`,
  "i",
);
export const SCRIPT: RegExp = new RegExp(String.raw`(?:^|/)\.?[^./]+$|(?:Make|Docker)file|\.(?:${UNQUOTED}|in)$`, "i");
export const CONTAINER_FILE = /(?:(?:Docker|Container)file[^/]*|compose[^/]*\.ya?ml|devcontainer\.json)$/i;

/** The first that fits decides. */
const ROLES: [FileRole, RegExp][] = [
  ["docs", /(?:^|\/)(?:lang|locales?|i18n|l10n|translations)\/.*\.(?:json|ya?ml|properties|xml)$/],
  ["code", /(?:^|\/)CMakeLists\.txt$/],
  ["config", /(?:^|\/)requirements[^/]*\.txt$/],
  [
    "docs",
    /\.(?:mdx?|mdc|markdown|rst|txt|text|a(?:scii)?doc|org|pod|rdoc|tex|texi(?:nfo)?|info|man|sgml|pot?|[1-9])(?:\.in|\.prebuilt)?$/i,
  ],
  [
    "docs",
    /(?:^|[/._])(?:README|[Rr]eadme|CHANGE(?:S|LOG)|Change(?:s|Log)|changelog|NEWS|HISTORY|TODO|FAQ|INSTALL|AUTHORS|THANKS|COPYING|LICEN[CS]E)(?:[._-][\w.-]*)?(?<!\.(?:[cm]?[jt]sx?|py|rb|sh|go|rs|json))$/,
  ],
  ["docs", /(?:^|[/_-])(?:docs?|documentation|man(?:ual|pages)?)\/|(?:^|\/)prd\.(?:json|ya?ml)$/i],
  [
    "sample",
    /(?:^|\/)_*(?:(?:test[-_]?)?fixtures?|snapshots?|mocks|test[-_]?data|golden|coverage|cassettes|(?<!com\/)examples?|samples?)_*\/|\.dSYM\//i,
  ],
  [
    "sample",
    /\.(?:snap|map|log|out|csv|tsv|jsonl|ndjson|har|svg|patch|diff|lcov|tsbuildinfo|example|sample|lock)$|(?:^|[/._-])(?:example|sample|lock)\.(?:json|ya?ml|toml|ini|cfg?|conf)$/i,
  ],
  [
    "sample",
    /(?:^|\/)(?:xcuserdata|\.(?:idea|vs|gradle|cxx|ipynb_checkpoints)|CMakeFiles|DerivedData)\/|\.\w*history$/,
  ],
  ["test", /(?:^|\/)_*(?:(?:[\w.-]+[-_]|unit)?tests?(?:[-_]\w+|suite|ing)?|specs?|regress|e2e|t)_*\//i],
  ["test", /(?:^|\/)(?:vendor|(?:third|3rd)[-_]?party|node_modules|bower_components|Pods)\//i],
  ["test", /[._-](?:tests?|spec|stories)\.\w+$|(?:^|\/)(?:t(?:est)?[_-][^/]*|tests?\.\w+)$|[a-z]Tests?\.\w+$/],
  ["config", CONFIG],
  ["code", CODE],
];

/** Files of no known kind are mostly data, unless `text` starts as a script does. */
export function roleOf(file: string, text = ""): FileRole {
  return ROLES.find(([, pattern]) => pattern.test(file))?.[0] ?? (text.startsWith("#!") ? "code" : "unknown");
}

/** As `roleOf(file) === "config"`, but quick to say no. */
export function isConfig(file: string): boolean {
  return CONFIG.test(file) && roleOf(file) === "config";
}

const BUNDLED = /(?:^|[/-])(?:dist|build|bundles?)\/.*\.(?:[cm]?[jt]s|json)$|\.(?:min|bundle)\.js$/;
const GENERATED =
  /@generated\b|(?<!TODO )\b(?:auto(?:matically)?[- ]?|code )generated\b|\bgenerated (?:automatically|file|by\b[\s\S]*\bdo not)\b/i;

/** A bundler's or a generator's output keeps the paths of its sources, which nothing follows again. */
export function isGenerated(file: string, text: string): boolean {
  return BUNDLED.test(file) || GENERATED.test(text.slice(0, 300));
}
