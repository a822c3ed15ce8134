import { createProject } from "@ralph/testkit/project";
import { describe, expect, test } from "vitest";
import { gateCommands } from "../../config/gates.ts";
import { lacksTestGate } from "../test-gate.ts";
import { detectCommands } from "./detect.ts";

const detect = (files) => detectCommands(createProject(files, { git: false }).root);
const expectGates = async ([, files, gates]) => expect(gateCommands(await detect(files))).toEqual(gates);

const scripts = (table, more = {}) => JSON.stringify({ scripts: table, ...more });
const npm = (table, more = {}) => ({ "package.json": scripts(table, more) });
const sources = (pattern) => Object.fromEntries(Array.from({ length: 30 }, (_, at) => [pattern.replace("*", at), ""]));
const ci = (job) => ({ ".github/workflows/ci.yml": JSON.stringify({ on: "push", jobs: { check: job } }) });
const steps = (...commands) => ci({ steps: commands.map((run) => ({ run })) });
const SH = "#!/bin/sh\n";
const GO = { "go.mod": "module shop" };
const GO_GATES = ["go vet ./...", "go test ./..."];
const UV = { "pyproject.toml": '[dependency-groups]\ndev = ["pytest"]', "uv.lock": "", "tests/test_a.py": "" };
const TYPESCRIPT = npm({}, { devDependencies: { typescript: "5" } });
const REFERENCES = '\ufeff{\r\n// parts\r\n"files": [], "references": [{"path": "./app.json"},]}';
const CMAKE = "cmake --build build && ctest --test-dir build --output-on-failure --no-tests=error";

describe("toolchains", () => {
  test.for([
    ["Bun", { ...npm({}), "bun.lock": "", "a.test.ts": 'import { test } from "bun:test"' }, ["bun test"]],
    ["Node with no manifest", { "test/a.test.mjs": 'import test from "node:test"' }, ["node --test"]],
    ["a test script under another name", npm({ "test:node": "mocha", "test:e2e": "jest" }), ["npm run test:node"]],
    ["Deno", { "deno.jsonc": '{"tasks": {"test": "deno test -R"}}' }, ["deno lint", "deno task test"]],
    ["Poetry", { "pyproject.toml": "[tool.poetry]\n[tool.pytest.ini_options]" }, ["poetry run pytest"]],
    [
      "uv with an extra",
      { ...UV, "pyproject.toml": '[project.optional-dependencies]\ntest = ["pytest>=8"]' },
      ["uv run --extra test pytest"],
    ],
    ["tox", { "tox.ini": "[testenv]\ncommands = pytest" }, ["tox -e py"]],
    ["Django", { "manage.py": "", "shop/tests.py": "def test_a(self): pass" }, ["python3 manage.py test"]],
    ["Maven's wrapper", { "pom.xml": "", mvnw: SH, "core/pom.xml": "", "build.gradle": "" }, ["./mvnw test"]],
    ["a Gradle wrapper that is not executable", { "settings.gradle.kts": "", gradlew: "" }, ["bash ./gradlew test"]],
    [".NET", { "A.sln": "", "tests/A.Tests/A.Tests.csproj": "" }, ["dotnet test"]],
    [".NET with no solution", { "src/A/A.csproj": "", "tests/B/B.csproj": "xunit" }, ["dotnet test tests/B/B.csproj"]],
    [".NET with no tests", { "A.sln": "", "A.csproj": "" }, ["dotnet build A.sln"]],
    ["Swift", { "Package.swift": ".target() .testTarget()" }, ["swift test"]],
    ["Swift for iOS alone", { "Package.swift": ".iOS(.v17) .testTarget()", "Sources/A.swift": "import UIKit" }, []],
    [
      "Flutter",
      { "pubspec.yaml": "sdk: flutter", "test/a_test.dart": "", "android/build.gradle": "" },
      ["flutter analyze", "flutter test"],
    ],
    ["Rails", { Gemfile: "", "bin/rails": "#!/usr/bin/env ruby", "test/a_test.rb": "" }, ["bin/rails test"]],
    [
      "RSpec",
      { Gemfile: "gem 'rubocop'", ".rubocop.yml": "", "spec/a_spec.rb": "" },
      ["bundle exec rubocop", "bundle exec rspec"],
    ],
    [
      "Laravel",
      { "composer.json": scripts({ lint: "pint", test: ["@php artisan test"] }), artisan: "" },
      ["composer test"],
    ],
    ["PHPUnit", { "composer.json": "{}", "phpunit.xml.dist": "" }, ["vendor/bin/phpunit"]],
    ["an Elixir umbrella", { "mix.exs": "", "apps/a/mix.exs": "" }, ["mix test"]],
    [
      "CMake",
      { "CMakeLists.txt": 'option(A_BUILD_TESTS "" OFF)\nenable_testing()' },
      [`cmake -S . -B build -DA_BUILD_TESTS=ON && ${CMAKE}`],
    ],
    ["a stray Python test", { ...GO, "test_api.py": "def test_a(): assert 1" }, GO_GATES],
    ["a stray manifest", { ...GO, ...sources("*.go"), "Cargo.toml": "", "examples/a/pom.xml": "" }, GO_GATES],
  ])("%s", expectGates);
});

describe("what the project says", () => {
  test.for([
    ["a script", { ...GO, "scripts/test.sh": `${SH}go test -tags fts ./...` }, ["go vet ./...", "scripts/test.sh"]],
    ["a script for trying things out", { ...GO, "test.sh": `${SH}./shop --demo` }, GO_GATES],
    [
      "just",
      { ...GO, justfile: "test *args:\n  go test {{args}} ./...\nlint dir:\n  go vet" },
      ["go vet ./...", "just test"],
    ],
    ["Task", { ...GO, "Taskfile.yml": "tasks:\n  test:\n    cmds: [go test ./...]" }, ["go vet ./...", "task test"]],
    [
      "a target that needs the environment",
      { ...UV, Makefile: "PY ?= python3\ntest:\n\t@$(PY) -m pytest" },
      ["uv run make test"],
    ],
    [
      "CI",
      { ...GO, ...steps("go build ./...\ngo test -race ./... | tee log") },
      ["go vet ./...", "go test -race ./..."],
    ],
    ["GitLab", { "pom.xml": "", ".gitlab-ci.yml": "check:\n  script: [mvn -B verify]" }, ["mvn -B verify"]],
    [
      "notes, before CI",
      {
        ...UV,
        ...steps("pytest -q"),
        "CLAUDE.md": "```sh\r\npytest tests/test_a.py\r\npytest -m 'not slow' # quick\r\n```",
      },
      ["uv run pytest -m 'not slow'"],
    ],
    [
      "notes that warn",
      { ...npm({ test: "jest", "test:ci": "jest -i" }), "AGENTS.md": "Never run `npm test`. Use `yarn test:ci`." },
      ["npm run test:ci"],
    ],
    [
      "notes that are out of date",
      { ...GO, "AGENTS.md": "`make test`, `pytest`, `./check.sh`, `go test <package>`" },
      GO_GATES,
    ],
    ["CI with services", { ...GO, ...ci({ services: { db: {} }, steps: [{ run: "go test -v ./..." }] }) }, GO_GATES],
    ["CI with variables", { ...GO, ...ci({ steps: [{ run: "go test -v ./...", env: { DB: "x" } }] }) }, GO_GATES],
    [
      "CI's matrix, or a part",
      { ...GO, ...steps(`go test -tags \${{ matrix.tag }} ./...`, "go test -run Cart ./...") },
      GO_GATES,
    ],
  ])("%s", expectGates);
});

describe("a gate checks something, and ends", () => {
  test.for([
    [
      "references that write nothing",
      { ...TYPESCRIPT, "tsconfig.json": REFERENCES, "app.json": '{"compilerOptions": {"noEmit": true}}' },
      ["npx tsc -b"],
    ],
    [
      "a script that misses the references",
      {
        ...npm({ typecheck: "tsc --noEmit" }, { devDependencies: { typescript: "5" } }),
        "tsconfig.json": REFERENCES,
        "app.json": "{}",
      },
      ["npx tsc -p app.json --noEmit"],
    ],
    ["an echo", npm({ test: "echo none yet && exit 0" }), []],
    ["a forgiven failure", npm({ test: "jest || true" }), []],
    ["a forgiven line", { ...GO, Makefile: "test:\n\t-go test ./..." }, GO_GATES],
    ["a runner with no tests", { ...npm({ test: "jest" }), ...sources("src/*.js") }, []],
    ["a linter that fixes", npm({ lint: "npm run style -- --fix", style: "eslint .", test: "jest" }), ["npm test"]],
    [
      "a linter that is set to fix",
      { "pyproject.toml": "[tool.ruff]\nfix = true", Makefile: "lint:\n\truff check" },
      ["ruff check . --no-fix"],
    ],
    [
      "tests of a running server",
      { "requirements.txt": "pytest", "test_a.py": "def test_a(): assert requests.get(URL)" },
      [],
    ],
    ["a linter that asks", npm({ lint: "next lint" }), []],
    ["a hook that publishes", npm({ test: "jest", posttest: "npm publish" }), []],
    ["containers", { ...GO, Makefile: "up:\n\tdocker compose up -d\ntest: up\n\tgo test ./..." }, GO_GATES],
    [
      "a browser",
      npm({ test: "run-s test:*", "test:unit": "jest", "test:e2e": "playwright test" }),
      ["npm run test:unit"],
    ],
    ["Vitest", npm({ test: "vitest" }), ["CI=true npm test"]],
    [
      "Angular",
      npm({ test: "ng test" }, { devDependencies: { karma: "6" } }),
      ["npm test -- --watch=false --browsers=ChromeHeadless"],
    ],
    ["scripts that call each other", npm({ test: "npm run a", a: "npm test" }), []],
  ])("%s", expectGates);

  test("what is passed over is named", async () => {
    expect((await detect(npm({ lint: "eslint --fix ." }))).notes).toEqual([
      "`npm run lint` rewrites files, so it is not a gate.",
    ]);
  });

  test.for([
    [["npm run check", "make style"], true],
    [["npm run check", "./all.sh"], false],
    [["make lint"], false],
  ])("%j lacks a test gate: %s", ([gates, lacks]) => {
    const { root } = createProject({ ...npm({ check: "svelte-check" }), Makefile: "lint:\n\tpytest" }, { git: false });
    expect(lacksTestGate(root, gates)).toBe(lacks);
  });
});

describe("several projects", () => {
  const WORKSPACE = {
    "pnpm-workspace.yaml": "packages: [apps/*, libs/*]",
    "pnpm-lock.yaml": "",
    "apps/web/package.json": scripts({ test: "jest" }, { name: "web", dependencies: { "@a/ui": "workspace:*" } }),
    "libs/ui/package.json": scripts({ test: "jest" }, { name: "@a/ui" }),
  };
  const TWO = { "api/go.mod": "module api", "web/package.json": scripts({ test: "jest" }) };

  test.for([
    [
      "one that is named like a sample",
      { "demo/go.mod": "", ...sources("demo/*.go") },
      GO_GATES.map((gate) => `cd demo && ${gate}`),
    ],
    ["a workspace's own script", { ...WORKSPACE, ...npm({ test: "turbo run test" }) }, ["pnpm test"]],
    [
      "a script for one package",
      { ...WORKSPACE, ...npm({ test: "pnpm --filter web test" }) },
      ["pnpm test", "cd libs/ui && pnpm test"],
    ],
    [
      "a script that no package has",
      { ...WORKSPACE, ...npm({ test: "pnpm -r test", lint: "turbo lint" }) },
      ["pnpm test"],
    ],
    [
      "a target for one folder",
      { ...TWO, Makefile: "test:\n\tcd api && go test ./..." },
      ["make test", "cd api && go vet ./...", "cd web && npm test"],
    ],
    [
      "CI's working directory",
      {
        ...TWO,
        ...ci({ defaults: { run: { "working-directory": "api" } }, steps: [{ run: "go test -short ./..." }] }),
      },
      ["cd api && go vet ./...", "cd api && go test -short ./...", "cd web && npm test"],
    ],
  ])("%s", expectGates);

  test("a package's paths take in what it uses, and the workspace is installed once", async () => {
    expect(await detect({ ...WORKSPACE, ...npm({}) })).toMatchObject({
      gates: {
        check: [
          { cwd: "apps/web", paths: ["apps/web/**", "libs/ui/**", "pnpm-lock.yaml"] },
          { cwd: "libs/ui", paths: ["libs/ui/**", "pnpm-lock.yaml"] },
        ],
      },
      setup: "pnpm install --frozen-lockfile",
    });
  });

  test("the only project is checked after every change", async () => {
    expect((await detect({ "app/mix.exs": "" })).gates.check).toEqual([{ command: "mix test", cwd: "app" }]);
  });
});
