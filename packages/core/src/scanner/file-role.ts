/** What a file is for. A path that stops a build in config is harmless in docs. */
export type FileRole = "config" | "code" | "test" | "sample" | "docs" | "unknown";

/** In characters. Anything longer is data, not settings. */
export const LARGEST_CONFIG = 32 * 1024;

const CONFIG =
  /(?:\.(?:json[c5]?|ya?ml|toml|ini|cfg|conf|properties|env|tfvars|code-workspace)|(?:^|\/)(?:\.env[^/]*|\.[\w-]+rc|go\.(?:mod|work)|requirements[^/]*\.txt|Procfile|Pipfile|Gemfile)|\.config\.[cm]?[jt]s)$/i;

const CODE_ENDINGS = `
  js cjs mjs jsx ts cts mts tsx vue svelte astro coffee html htm css scss less py pyi pyx ipynb rb rake gemspec erb php
  pl pm cgi lua tcl r rmd jl m mm c h cc cpp cxx hh hpp cu cs fs vb java kt kts scala sbt groovy gradle clj cljs edn
  go rs swift dart zig nim d v cr ex exs erl hs cabal ml elm el lisp scm rkt f f90 pas sol sql prisma proto vim
  sh bash zsh fish csh ksh bat cmd ps1 psm1 awk mk mak make cmake am ac m4 bzl bazel gn gyp gypi nix tf hcl nf smk wdl
  sbatch slurm service timer desktop cron xml plist csproj props pbxproj xcconfig podspec iml j2 tmpl tpl
`;
const CODE = new RegExp(
  String.raw`\.(?:${CODE_ENDINGS.trim().split(/\s+/).join("|")})(?:\.in)?$|(?:^|/)(?:\.[\w-]+|crontab|BUILD|WORKSPACE|(?:(?:GNU)?make|Docker|Container|Just|Rake|Vagrant|Jenkins|Snake|Pod|Fast|Caddy|Tilt)file[^/]*)$`,
  "i",
);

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
    /(?:^|\/)_*(?:(?:test[-_]?)?fixtures?|snapshots?|mocks|test[-_]?data|golden|coverage|cassettes|examples?|samples?)_*\/|\.dSYM\//i,
  ],
  [
    "sample",
    /\.(?:snap|map|log|out|csv|tsv|jsonl|ndjson|har|svg|patch|diff|lcov|tsbuildinfo|example|sample|lock)$|(?:^|[/._-])(?:example|sample|lock)\.(?:json|ya?ml|toml|ini|cfg?|conf)$/i,
  ],
  // What editors and build tools note for themselves, and write again.
  [
    "sample",
    /(?:^|\/)(?:xcuserdata|\.vs|\.gradle|\.cxx|\.Rproj\.user|nbproject\/private|CMakeFiles|DerivedData|\.ipynb_checkpoints)\/|(?:^|\/)(?:\.idea\/workspace\.xml|\.\w*history|config\.status|project\.assets\.json)$/,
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
  /@generated\b|\b(?:auto(?:matically)?[- ]?|code )generated\b|\bgenerated (?:automatically|by|file)\b/i;

/** A bundler's or a generator's output keeps the paths of its sources, which nothing follows again. */
export function isGenerated(file: string, text: string): boolean {
  return BUNDLED.test(file) || GENERATED.test(text.slice(0, 300));
}
