// What programs do. Each pattern is for a command's words, from the program's own name on.
import type { Kind, Language } from "./toolchain.ts";

type Row = [Kind, Language | null, RegExp];

/** A pattern takes in the program and its verb. What is left is arguments. */
const CHECKS: Row[] = [
  [
    "test",
    "node",
    /^(?:vitest(?: run)?|jest|_?mocha|ava|tap|tape|uvu|jasmine|karma|bun test|(?:node|tsx)\b.* --test|(?:ng|react-scripts|craco|react-app-rewired|playwright|hardhat|ember|vp) test|vue-cli-service test:unit|cypress run)/,
  ],
  ["test", "deno", /^deno test/],
  ["test", "python", /^(?:py\.?test|unittest(?: discover)?|tox|nox|(?:python )?manage\.py test|hatch test)/],
  ["test", "go", /^(?:(?:rich)?go test|gotestsum|ginkgo)/],
  ["test", "rust", /^cargo (?:\+\S+ )?(?:test|nextest|llvm-cov|tarpaulin)/],
  ["test", "jvm", /^mvnw?(?!.*skipTests|.*test\.skip)(?: -\S+| clean)* (?:test|verify|package)/],
  ["test", "jvm", /^gradlew?(?!.* -x )(?: -\S+| clean)* (?:test|check|allTests|jvmTest|test\w*DebugUnitTest)/],
  ["test", "dotnet", /^dotnet test/],
  ["test", "swift", /^(?:swift test|xcodebuild .*\btest)/],
  ["test", "dart", /^(?:flutter|dart) test/],
  ["test", "ruby", /^(?:rspec|(?:rails|rake)(?: db:test:prepare)? (?:test|spec))/],
  ["test", "php", /^(?:phpunit|pest|paratest|artisan test)/],
  ["test", "elixir", /^mix test/],
  ["test", "c", /^ctest/],
  ["test", null, /^(?:bats|prove|busted|(?:forge|zig build|meson|bazel) test)/],
  ["typecheck", "node", /^(?:tsc|tsgo|vue-tsc|svelte-check|tsd|astro check|nux[it] typecheck|flow)/],
  ["typecheck", "deno", /^deno check/],
  ["typecheck", "python", /^(?:mypy|(?:based)?pyright|(?:ty|pyrefly) check)/],
  ["typecheck", "php", /^(?:phpstan(?: analy[sz]e)?|psalm)/],
  ["typecheck", "dotnet", /^dotnet build/],
  ["typecheck", "swift", /^swift build/],
  ["typecheck", "c", /^cmake --build/],
  [
    "lint",
    "node",
    /^(?:eslint|oxlint|xo|standard|tslint|jshint|stylelint|biome (?:check|lint|ci)|(?:next|ng|expo|vue-cli-service) lint)/,
  ],
  ["lint", "deno", /^deno lint/],
  ["lint", "python", /^(?:ruff check|flake8|pylint)/],
  ["lint", "go", /^(?:go vet|golangci-lint run|staticcheck)/],
  ["lint", "rust", /^cargo (?:\+\S+ )?clippy/],
  ["lint", "dart", /^(?:flutter|dart) analyze/],
  ["lint", "ruby", /^(?:rubocop|standardrb)/],
  ["lint", "php", /^phpcs/],
  ["lint", "elixir", /^mix credo/],
  [
    "lint",
    null,
    /^(?:prettier|black|isort|ruff|gofmt|pint|php-cs-fixer|shellcheck|markdownlint\S*|yamllint|swiftlint|knip|(?:cargo|deno) fmt|(?:mix|dart|dotnet|biome) format)/,
  ],
];

export interface KnownCheck {
  kind: Kind;
  language: Language | null;
  args: string;
}

export function knownCheck(line: string): KnownCheck | undefined {
  for (const [kind, language, pattern] of CHECKS) {
    const args = line.replace(pattern, "");
    if (args !== line && /^(?: |$)/.test(args)) return { kind, language, args };
  }
  return undefined;
}

/** These prepare, build or report, and so check nothing. */
export const CHECKS_NOTHING =
  /^(?:echo|printf|true|false|:|exit|set|export|source|\.|rm|rimraf|mkdir|cp|mv|ln|touch|cat|sleep|ls|pwd|chmod|open|which|tee|cmake|tsup|webpack|rollup|esbuild|coverage|(?:vite|next|go|cargo|ng|nest|astro) build|(?:pip3?|uv|uv pip|poetry|bundle|composer|p?npm|yarn|bun) (?:install|sync|ci|i))(?: |$)/;

export const REWRITES = "rewrites files";

/** Why a command cannot be part of a gate. */
export const FAULTS: [why: string, RegExp][] = [
  [
    "watches and never ends",
    /^(?!.* --(?:watch(?:All)?[= ]false|no-watch|run\b))(?:.* --watch(?:All)?(?:=true)?(?: |$)|(?:tsc|mocha|vitest|ava)\b.* -w(?: |$)|ng test|(?:vitest|cargo|dotnet) (?:watch|dev)|(?:vitest|playwright)\b.* --ui|nodemon|ptw|watchexec|cypress open)/,
  ],
  [REWRITES, / --(?:fix|write|apply|apply-unsafe|auto-?correct(?:-all)?|update-?[sS]napshots?|in-place)(?: |$)/],
  [
    REWRITES,
    /^(?:(?:prettier|gofmt|gofumpt|goimports|shfmt)\b.* -\w?w|(?:jest|vitest)\b.* -u|rubocop\b.* -[aA]|clang-format\b.* -i)(?: |$)/,
  ],
  [
    REWRITES,
    /^(?!.* (?:--(?:check|diff|test|dry-run|verify|lint|no-fix|output[= ]none)|-c\b))(?:black|isort|pint|phpcbf|rector|swiftformat|php-cs-fixer fix|vue-cli-service lint|(?:go|deno|cargo(?: \+\S+)?) fmt|(?:ruff|mix|dart|dotnet) format|go mod tidy|go get|pre-commit run|lint-staged)(?: |$)/,
  ],
  [
    "publishes or deploys",
    /^(?:(?:p?npm|yarn|cargo|poetry|uv|changeset|wrangler|firebase|serverless|cdk|mvnw?|gradlew?) (?:\S+ )*(?:publish|deploy)|git (?:push|commit|tag|reset|clean|stash|checkout)|terraform (?:apply|destroy)|kubectl|ssh|scp|vercel|twine|codecov|coveralls|semantic-release)(?: |$)/,
  ],
  ["changes the machine", /^(?:sudo|apt|apt-get|brew|(?:p?npm|yarn) .*(?:-g|--global))(?: |$)/],
  ["resets a database", /^(?:dropdb|(?:prisma migrate|supabase db) reset|artisan migrate:fresh)/],
  ["needs containers", /^(?:docker|docker-compose|podman|podman-compose|sail|ddev|lando|vagrant|wp-env|kind)(?: |$)/],
  ["cannot fail", / --exit-zero/],
];

/** These watch unless they are told that nobody is there. Vitest does so before version 3. */
export const WATCHES_WITHOUT_CI =
  /^(?:(?:react-scripts|craco|react-app-rewired) test(?!.* --watchAll=false)|vitest(?!.* (?:run|--run|--watch=false|--no-watch)\b))/;

/** These need a browser, a server, several interpreters or a tool that few machines have. */
export const DEMANDING =
  /^(?:playwright|cypress|detox|wdio|xcodebuild|curl|nox|tox(?! -e py$)|gotestsum|richgo|ginkgo|cargo (?:\+|nextest|llvm-cov|tarpaulin))/;

/** With no test file, these fail. */
export const NEEDS_TESTS =
  /^(?:vitest|jest|mocha|pytest|bun test|(?:ng|react-scripts|craco) test)(?!.* --passWithNoTests)/;

/** Words that only start the program that follows them. */
const LAUNCHER =
  /^(?:\w+=\S*|env|exec|time|command|cross-env|c8|nyc|xvfb-run|fvm|dotenv(?: -e \S+)*|timeout \S+|npx|bunx|uvx|(?:p?npm|yarn|bundle) (?:exec|dlx)|(?:uv|poetry|pdm|pipenv|hatch|coverage) run|python(?: -[WX] ?\S+)* -m|(?:php|ruby)(?: -d ?\S+)*(?= \S*(?:artisan|bin\/))|node(?: --\S+)*(?= \S*node_modules\/)|--(?:extra|group|with|python|project|directory|package|source|reporter) \S+|-\S+) /;

/** From the program that does the work on, by its bare name: `uv run .venv/bin/pytest -q` is `pytest -q`. */
export function withoutLaunchers(words: readonly string[]): string[] {
  const [program = "", ...args] = words;
  const name = program
    .replace(/^(?:.*\/(?=(?:mvnw|gradlew|manage\.py)$)|.*node_modules\/.*\/|(?:.*\/)?bin\/)/, "")
    .replace(/^\$\{\w+\}(?=\w)/, "")
    .replace(/^python[\d.]+$/, "python")
    .replace(/^(jest|mocha|vitest)\.m?js$/, "$1");
  const launcher = LAUNCHER.exec([name, ...args].map((word) => word.replace(/\s/g, "_")).join(" "))?.[0];
  if (launcher) return withoutLaunchers(words.slice(launcher.split(" ").length - 1));
  return [name, ...args];
}
