import { shellQuote } from "../../system/text.ts";
import type { Folder } from "./folder.ts";
import { node } from "./node.ts";
import { python } from "./python.ts";
import { type Choice, has, says, type Toolchain, when } from "./toolchain.ts";

/** A build tool, by way of the project's wrapper script where it has one. */
const wrapped = (folder: Folder, program: string): string =>
  folder.has(`${program}w`) ? folder.start(`${program}w`) : program;

const rubyTool = (folder: Folder, name: string): string =>
  folder.has(`bin/${name}`) ? folder.start(`bin/${name}`, "ruby") : `bundle exec ${name}`;

const isCargoWorkspace = says("Cargo.toml", /^\[workspace[\].]/m);
const isFlutter = says("pubspec.yaml", /sdk:\s*["']?flutter/);
const gradleBuild = (folder: Folder): string =>
  folder.read(...folder.find(/(?:^|\/)build\.gradle(?:\.kts)?$/).slice(0, 50));

/** `swift test` builds for the machine that it runs on. */
const buildsOnDesktop = (folder: Folder): boolean =>
  !/\.iOS\(/.test(folder.read("Package.swift")) ||
  /\.macOS\(/.test(folder.read("Package.swift")) ||
  !/^import (?:UIKit|SwiftUI)/m.test(folder.read(...folder.find(/\.swift$/).slice(0, 200)));

const DOTNET_PROJECT = /\.(?:cs|fs|vb)proj$/;

const dotnet =
  (verb: "build" | "test" | "restore"): Choice =>
  (folder) => {
    const projects = folder.find(DOTNET_PROJECT);
    const tests = projects.filter(
      (file) =>
        /Test\.Sdk|xunit|nunit|MSTest|TUnit|IsTestProject/i.test(folder.read(file)) || /Tests?\.\w+$/.test(file),
    );
    // A solution may name tests that lie beside its folder.
    const hasTests = tests.length > 0 || /Tests?\.\w\wproj"/.test(folder.read(...folder.find(/^[^/]*\.slnx?$/)));
    // The tests build the code too.
    if (verb === "build" ? hasTests : verb === "test" && !hasTests && projects.length > 0) return false;
    // Such projects need Visual Studio or Unity.
    if (/<TargetFrameworkVersion>/.test(folder.read(...projects))) return false;
    const here = folder.find(/^[^/]*\.(?:slnx?|(?:cs|fs|vb)proj)$/);
    const solutions = here.filter((file) => !DOTNET_PROJECT.test(file)).sort((one, other) => one.length - other.length);
    const targets = solutions.length > 0 ? solutions.slice(0, 1) : tests.length > 0 ? tests : projects;
    if (here.length === 1 && here[0] === targets[0]) return `dotnet ${verb}`;
    return (
      targets.length > 0 &&
      targets.map((file) => `dotnet ${verb} ${shellQuote(file.replace(/^-/, "./-"))}`).join(" && ")
    );
  };

const cmake =
  (kind: "build" | "test"): Choice =>
  (folder) => {
    const text = folder.read(...folder.find(/^(?:[^/]+\/)?CMakeLists\.txt$/)).replace(/#.*/g, "");
    // Firmware and ROS packages are built by their own kits.
    if (/IDF_PATH|Zephyr|pico_sdk|ament_|catkin|idf_component/.test(text)) return false;
    const hasTests = /enable_testing\s*\(|include\s*\(\s*CTest/i.test(folder.read("CMakeLists.txt"));
    const switches = [
      ...text.matchAll(
        /option\s*\(\s*((?:\w+_)?(?:(?:BUILD|ENABLE|WITH)_(?:UNIT_?)?)TEST(?:S|ING)?|[A-Z\d]+_TESTS?)\s+"[^"]*"\s*(?:OFF\s*)?\)/gi,
      ),
    ];
    const dir = has(/^build\//)(folder) ? "build/check" : "build";
    const options = switches
      .map(([, name]) => ` -D${name}=ON`)
      .slice(0, 1)
      .join("");
    const build = `cmake -S . -B ${dir}${options} && cmake --build ${dir}`;
    if (kind === "test") return hasTests && `${build} && ctest --test-dir ${dir} --output-on-failure --no-tests=error`;
    // Beside another manifest, it builds only an extension of that language.
    return (
      !hasTests && !folder.has("package.json", "pyproject.toml", "setup.py", "Cargo.toml", "Package.swift") && build
    );
  };

const denoTask =
  (name: string): Choice =>
  (folder) =>
    ["deno.json", "deno.jsonc"].some((file) => name in folder.table(file, "tasks")) && `deno task ${name}`;

const composerScript =
  (name: string): Choice =>
  (folder) =>
    name in folder.table("composer.json", "scripts") && `composer ${name}`;

export const TOOLCHAINS: readonly Toolchain[] = [
  node,
  python,
  {
    language: "deno",
    manifest: /^deno\.jsonc?$/,
    source: /\.[jt]sx?$/,
    hasModules: true,
    typecheck: [denoTask("check")],
    lint: [denoTask("lint"), when("deno lint", (folder) => !folder.has("package.json"))],
    test: [
      denoTask("test"),
      when("deno test -A", has(/(?:^|[/._])test\.[jt]sx?$/), (folder) => !folder.has("package.json")),
    ],
  },
  {
    language: "go",
    manifest: /^go\.mod$/,
    source: /\.go$/,
    lint: [when("golangci-lint run", has(/^\.golangci\.\w+$/)), "go vet ./..."],
    test: ["go test ./..."],
    setup: ["go mod download"],
    // Without ./... it checks one package.
    adapt: (command) => (command.startsWith("golangci-lint") || command.includes("./...")) && command,
  },
  {
    language: "rust",
    manifest: /^Cargo\.toml$/,
    source: /\.rs$/,
    hasModules: true,
    lint: [when("cargo clippy --workspace --all-targets", isCargoWorkspace), "cargo clippy --all-targets"],
    test: [when("cargo test --workspace", isCargoWorkspace), "cargo test"],
    setup: ["cargo fetch"],
  },
  {
    language: "jvm",
    manifest: /^pom\.xml$/,
    source: /\.(?:java|kt|scala|groovy)$/,
    hasModules: true,
    test: [(folder) => `${wrapped(folder, "mvn")} test`],
    adapt: (command, folder) => /^\S*mvnw? /.test(command) && command.replace(/^\S+/, () => wrapped(folder, "mvn")),
  },
  {
    language: "jvm",
    manifest: /^(?:build|settings)\.gradle(?:\.kts)?$/,
    source: /\.(?:java|kt|scala|groovy)$/,
    hasModules: true,
    // Kotlin Multiplatform has no task named test.
    test: [
      (folder) => `${wrapped(folder, "gradle")} ${/multiplatform/i.test(gradleBuild(folder)) ? "allTests" : "test"}`,
    ],
    adapt: (command, folder) =>
      /^\S*gradlew? /.test(command) && command.replace(/^\S+/, () => wrapped(folder, "gradle")),
  },
  {
    language: "dotnet",
    manifest: /\.(?:slnx?|(?:cs|fs|vb)proj)$/,
    source: /\.(?:cs|fs|vb)$/,
    isImplied: (root) => has(DOTNET_PROJECT)(root) && !has(/\.slnx?$/)(root),
    hasModules: true,
    typecheck: [dotnet("build")],
    test: [dotnet("test")],
    setup: [dotnet("restore")],
    adapt: (command, folder) => folder.find(/^[^/]*\.(?:slnx?|\w\wproj)$/).length === 1 && command,
  },
  {
    language: "swift",
    manifest: /^Package\.swift$/,
    source: /\.swift$/,
    typecheck: [
      when("swift build", buildsOnDesktop, says("Package.swift", /^(?!.*\.testTarget).*\.(?:executableT|t)arget/s)),
    ],
    test: [
      when(
        "swift test",
        buildsOnDesktop,
        (folder) => has(/^Tests\//)(folder) || says("Package.swift", /\.testTarget/)(folder),
      ),
    ],
    setup: ["swift package resolve"],
  },
  {
    language: "dart",
    manifest: /^pubspec\.yaml$/,
    source: /\.dart$/,
    lint: [when("flutter analyze", isFlutter), "dart analyze"],
    test: [(folder) => has(/^test\/.*_test\.dart$/)(folder) && `${isFlutter(folder) ? "flutter" : "dart"} test`],
    setup: [when("flutter pub get", isFlutter), "dart pub get"],
    adapt: (command, folder) => (!command.includes(" test") || has(/^test\/.*_test\.dart$/)(folder)) && command,
  },
  {
    language: "ruby",
    manifest: /^Gemfile$/,
    source: /\.rb$/,
    lint: [
      (folder) =>
        folder.has(".rubocop.yml") &&
        /rubocop/.test(folder.read("Gemfile", "Gemfile.lock")) &&
        rubyTool(folder, "rubocop"),
    ],
    test: [
      (folder) => has(/^spec\/.*_spec\.rb$|^\.rspec$/)(folder) && rubyTool(folder, "rspec"),
      (folder) => folder.has("bin/rails") && has(/^test\/.*\.rb$/)(folder) && `${rubyTool(folder, "rails")} test`,
      when("bundle exec rake test", has(/^test\/.*\.rb$/), says("Rakefile", /TestTask|task\W+test\b/)),
    ],
    setup: ["bundle install"],
    adapt(command, folder) {
      const [, name = "", rest] = /^(?:bundle exec |(?:\.\/)?bin\/)?(\w+)(.*)/.exec(command) ?? [];
      return rubyTool(folder, name) + rest;
    },
  },
  {
    language: "php",
    manifest: /^composer\.json$/,
    source: /\.php$/,
    typecheck: [
      composerScript("phpstan"),
      composerScript("analyse"),
      when("vendor/bin/phpstan analyse", says("composer.json", /phpstan\/phpstan"|larastan/), (folder) =>
        /^\s*paths:/m.test(folder.read(...folder.find(/^phpstan[.\w]*\.neon[.\w]*$/))),
      ),
    ],
    lint: [composerScript("lint")],
    test: [
      composerScript("test"),
      composerScript("tests"),
      when("php artisan test", has(/^artisan$/), has(/^phpunit\.|^tests\//)),
      when("vendor/bin/pest", says("composer.json", /"pestphp\/pest"/)),
      when("php bin/phpunit", has(/^bin\/phpunit$/)),
      when("vendor/bin/phpunit", has(/^phpunit\.(?:dist\.)?xml/)),
      when("vendor/bin/phpunit tests", says("composer.json", /"phpunit\/phpunit"/), has(/^tests\/.*Test\.php$/)),
    ],
    setup: ["composer install --no-interaction"],
    adapt: (command) => command.replace(/^(?=phpunit|pest|phpstan|psalm|phpcs)/, "vendor/bin/"),
  },
  {
    language: "elixir",
    manifest: /^mix\.exs$/,
    source: /\.exs?$/,
    hasModules: true,
    lint: [when("mix credo", says("mix.exs", /\{:credo,/))],
    test: ["mix test"],
    setup: ["mix deps.get"],
  },
  {
    language: "c",
    manifest: /^CMakeLists\.txt$/,
    source: /\.(?:[ch](?:pp|xx|c)?|cu|f90)$/,
    hasModules: true,
    typecheck: [cmake("build")],
    test: [cmake("test")],
    // Alone, ctest runs what was built last.
    adapt: () => false,
  },
  // Its targets are found like those of any project's Makefile.
  {
    language: "c",
    manifest: /^(?:GNUm|M|m)akefile$/,
    source: /\.(?:[ch](?:pp|xx|c)?)$/,
    hasModules: true,
    adapt: () => false,
  },
];
