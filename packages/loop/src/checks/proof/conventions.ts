// Which files are test side by their names alone.
import { extname } from "node:path";
import { roleOf } from "@ralph/core/scanner/file-role";

/** `test` is a test, a fixture or a snapshot. `setup` defines or configures a check. */
export type Side = "test" | "setup" | "code";

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

const SETUP = anyOf(
  /(?:^|\/)(?:jest|vitest|vite|playwright|cypress|karma|ava|eslint|stylelint|prettier|knip|babel)\.(?:conf|config|setup|workspace)\.[^/]+$/,
  /(?:^|\/)\.(?:eslint|prettier|stylelint|mocha|nyc|c8|tap|babel|coverage|pylint|oxlint|shellcheck)(?:rc|ignore)(?:\.\w+)?$/,
  /(?:^|\/)(?:tsconfig[^/]*|jsconfig|biome|knip|pyrightconfig|turbo|deno)\.jsonc?$/,
  /(?:^|\/)(?:conftest\.py|noxfile\.py|(?:site|user)customize\.py|setupTests\.\w+|setup\.cfg|\.flake8|\.?(?:pytest|tox|mypy)\.ini)$/,
  /(?:^|\/)\.?(?:ruff|pytest|clippy|rustfmt|nextest|golangci|rubocop|clang-tidy|rspec)(?:\.(?:toml|ya?ml|json))?$/,
  /(?:^|\/)(?:\.npmrc|\.cargo\/config(?:\.toml)?|\.mvn\/\w+\.config|phpunit\.xml(?:\.dist)?|\.pre-commit-config\.yaml|\.husky\/[^/]+)$/,
  /(?:^|\/)(?:package\.json|pyproject\.toml|Cargo\.toml)$/,
);

export const BUILD_FILE =
  /(?:^|\/)(?:(?:GNUm|[Mm])akefile(?:\.am)?|[^/]+\.mk|[Jj]ustfile|Taskfile\.ya?ml|Rakefile|CMakeLists\.txt|meson\.build|pom\.xml|build\.gradle(?:\.kts)?)$/;

const TEST = anyOf(
  /(?:^|\/)(?:_*(?:[\w.]+[-_.])?[Tt]ests?_*|tests?[-_]\w+|test(?:data|suite|utils?|helpers?|kit)|spec|e2e|cypress|_*(?:fixtures|mocks)_*|__snapshots__)\//,
  /^t\//,
  /[._-](?:tests?|spec|test-d|cy)\.\w+$/,
  /(?:^|\/)(?:test[_-][^/]+|tests?\.\w+)$/,
  /[a-z\d](?:Tests?|IT|Spec)\.(?:java|kt|scala|groovy|cs|swift|php)$/,
  /\.(?:snap|golden|ambr|bats|feature)$/,
);

/** Prose that lies among tests, or a specification in `spec/`, checks nothing. */
const PROSE = /(?:^|\/)README[^/]*$|^spec\/.*\.md$|^docs?\/.*\.(?:mdx?|rst)$/i;

/** A program in such a place is about snapshots, and is not one. */
const EXPECTED_OUTPUT = /(?:^|\/)(?:snapshots|goldens?)\/|(?:^|[/._-])expected(?:[/._-]|$)/;

/** No gate runs a hosted workflow, whatever its name. */
const HOSTED_CI = /^\.(?:github|gitlab|circleci|buildkite)\/.*\.(?:ya?ml|md)$/;

/** By its ending alone, wherever it lies. */
export const isProgram = (path: string): boolean =>
  roleOf(`file${extname(path)}`) === "code" && !/\.(?:html?|xml)$/.test(path);

export function conventionalSide(path: string): Side {
  if (HOSTED_CI.test(path)) return "code";
  const isTest = (TEST.test(path) || (EXPECTED_OUTPUT.test(path) && !isProgram(path))) && !PROSE.test(path);
  // A manifest among the fixtures is one of them.
  if (isTest && /fixtures|testdata/.test(path)) return "test";
  if (SETUP.test(path) || BUILD_FILE.test(path)) return "setup";
  return isTest ? "test" : "code";
}
