/** What a file is for. A path that stops a build in config is harmless in docs. */
export type FileRole = "config" | "code" | "test" | "sample" | "docs";

const CONFIG =
  /(?:\.(?:json[c5]?|ya?ml|toml|ini|cfg|conf|properties|env|tfvars|code-workspace)|(?:^|\/)(?:\.env[^/]*|\.[\w-]+rc|go\.(?:mod|work)|requirements[^/]*\.txt|Procfile|Pipfile|Gemfile)|\.config\.[cm]?[jt]s)$/i;

/** The first that fits decides. */
const ROLES: [FileRole, RegExp][] = [
  ["code", /(?:^|\/)CMakeLists\.txt$/],
  ["config", /(?:^|\/)requirements[^/]*\.txt$/],
  [
    "docs",
    /\.(?:mdx?|mdc|markdown|rst|txt|text|a(?:scii)?doc|org|pod|rdoc|tex|texi(?:nfo)?|info|man|sgml|pot?|[1-9])(?:\.in|\.prebuilt)?$/i,
  ],
  [
    "docs",
    /(?:^|\/)(?:README|[Rr]eadme|CHANGE(?:S|LOG)|Change(?:s|Log)|changelog|NEWS|HISTORY|TODO|FAQ|INSTALL|AUTHORS|THANKS|COPYING|LICEN[CS]E)(?:[._-][\w.-]*)?(?<!\.(?:[cm]?[jt]sx?|py|rb|sh|go|rs|json))$/,
  ],
  ["docs", /(?:^|[/_-])(?:docs?|documentation|man(?:ual)?)\/|(?:^|\/)prd\.(?:json|ya?ml)$/i],
  [
    "sample",
    /(?:^|\/)_*(?:(?:test[-_]?)?fixtures?|snapshots?|mocks|test[-_]?data|golden|cassettes|examples?|samples?)_*\/|\.dSYM\//i,
  ],
  [
    "sample",
    /\.(?:snap|map|log|out|csv|tsv|jsonl|ndjson|har|svg|patch|diff|lcov|tsbuildinfo|example|sample|lock)$|(?:^|[/._-])(?:example|sample|lock)\.(?:json|ya?ml|toml|ini|cfg?|conf)$/i,
  ],
  ["test", /(?:^|\/)(?:_*(?:tests?|specs?|testsuite|regress|testing|e2e|t)_*|vendor|third[-_]?party|node_modules)\//i],
  ["test", /[._-](?:tests?|spec|stories)\.\w+$|(?:^|\/)(?:test[_-][^/]*|tests?\.\w+)$|[a-z]Tests?\.\w+$/],
  ["config", CONFIG],
];

export function roleOf(file: string): FileRole {
  return ROLES.find(([, pattern]) => pattern.test(file))?.[0] ?? "code";
}

/** As `roleOf(file) === "config"`, but quick to say no. */
export function isConfig(file: string): boolean {
  return CONFIG.test(file) && roleOf(file) === "config";
}
