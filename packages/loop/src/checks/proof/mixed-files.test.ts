import { expect, test } from "vitest";
import { mixOf } from "./mixed-files.ts";

const SURROUNDINGS = {
  packageScripts: new Set(["unit"]),
  makeNames: new Set(["ci", "RUN", "CFLAGS"]),
  sourceNames: ["count"],
};
const MAKEFILE = "CFLAGS = -O2\nOBJS = a.o\nRUN = ./a\n\nci:\n\t$(RUN) $(CFLAGS)\n\nclean:\n\trm a\n";
const CMAKE = "project(a VERSION 1.0)\nadd_library(a\n  a.c\n)\n\nadd_test(NAME a\n  COMMAND a\n)\n";
const POM =
  "<project>\n  <version>1.0</version>\n  <dependencies>\n  </dependencies>\n  <properties>\n  </properties>\n</project>\n";
const PACKAGE = `{ "version": "1.0", "scripts": { "unit": "tap", "start": "serve" }, "jest": { "bail": 0 } }`;
const PYPROJECT = `[project]\nversion = "1.0"\n[tool.pytest.ini_options]\naddopts = "-q"\n`;
const SETUP_CFG = "[flake8]\nignore = E1\n\n[metadata]\nversion = 1.0\n";
const RUST = "fn a() -> u8 { 1 }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn b() { assert!(true); }\n}\n";
const TEXTS: Record<string, string> = {
  Makefile: MAKEFILE,
  "CMakeLists.txt": CMAKE,
  "pom.xml": POM,
  "build.gradle": "dependencies {\n  api 'a:a:1.0'\n}\n\ntest {\n  useJUnit()\n}\n",
  "package.json": PACKAGE,
  "pyproject.toml": PYPROJECT,
  "setup.cfg": SETUP_CFG,
  "lib.rs": RUST,
};

function mixAfter(path: string, from: string, to: string) {
  const before = TEXTS[path] ?? "";
  const mix = mixOf(path, { before, after: before.replace(from, to) }, SURROUNDINGS);
  if (!mix) throw new Error(`${path} was not taken apart`);
  return mix;
}

test.each([
  ["package.json", "1.0", "1.1", "code"],
  ["package.json", "serve", "vite", "code"],
  ["package.json", "tap", "true", "checks"],
  ["package.json", `"bail": 0`, `"bail": 1`, "checks"],
  ["pyproject.toml", "1.0", "1.1", "code"],
  ["pyproject.toml", "-q", "-k a", "checks"],
  ["setup.cfg", "1.0", "1.1", "code"],
  ["setup.cfg", "E1", "E1,E2", "checks"],
  ["lib.rs", "{ 1 }", "{ 2 }", "code"],
  ["lib.rs", "assert!(true);", "", "checks"],
  ["lib.rs", "#[cfg(test)]", "#[cfg(test)]\nmod more;\n\n#[cfg(test)]", "checks"],
  ["lib.rs", "#[cfg(test)]", "#[test]\nfn c() {\n    a();\n}\n\n#[cfg(test)]", "checks"],
  ["Makefile", "a.o", "a.o old.o", "code"],
  ["Makefile", "-O2", "-O2 -DFEATURE", "code"],
  ["Makefile", "\trm a", "\t-rm -f a run-tests", "code"],
  ["Makefile", "ci:", "# Runs the tests\nci:", "code"],
  ["Makefile", "$(CFLAGS)", "$(CFLAGS) count.c -lm", "code"],
  ["Makefile", "-O2", "-O2 -DNDEBUG", "checks"],
  ["Makefile", "./a", "true", "checks"],
  ["Makefile", "\t$(RUN)", "\techo $(VERSION) -lm", "checks"],
  ["Makefile", "CFLAGS =", ".IGNORE:\nCFLAGS =", "checks"],
  ["CMakeLists.txt", "1.0", "1.1", "code"],
  ["CMakeLists.txt", "  a.c\n", "  a.c\n  old.c\n", "code"],
  ["CMakeLists.txt", "COMMAND a", "COMMAND true", "checks"],
  ["pom.xml", "1.0", "1.1-SNAPSHOT", "code"],
  [
    "pom.xml",
    "<dependencies>\n",
    "<dependencies>\n<dependency>\n<artifactId>junit</artifactId>\n<scope>test</scope>\n</dependency>\n",
    "code",
  ],
  ["pom.xml", "<properties>\n", "<properties>\n<skipTests>true</skipTests>\n", "checks"],
  ["build.gradle", "1.0'\n", "1.0'\n  testImplementation 'b:b:2'\n", "code"],
  ["build.gradle", "useJUnit()", "enabled = false", "checks"],
])("in %s, changing %j to %j is an edit to the %s", (path, from, to, side) => {
  const mix = mixAfter(path, from, to);

  const after = mix({ checks: "after", code: "after" });
  expect({
    checks: mix({ checks: "before", code: "after" }) !== after,
    code: mix({ checks: "after", code: "before" }) !== after,
  }).toEqual({ checks: side === "checks", code: side === "code" });
});

test("a new source does not take the line beside it to the code side", () => {
  const mix = mixAfter("Makefile", "-O2\nOBJS = a.o", "-DNDEBUG\nOBJS = a.o count.o");

  expect(mix({ checks: "before", code: "after" })).toBe(MAKEFILE.replace("a.o", "a.o count.o"));
});

test("the end of a block stays with its start", () => {
  const block = "add_test(NAME a\n  COMMAND a\n)\n";

  const mix = mixAfter("CMakeLists.txt", block, `if(BUILD_TESTING)\n${block}endif()\n`);

  expect(mix({ checks: "before", code: "after" })).toBe(CMAKE);
});

test.each(["package.json", "Cargo.toml"])("a broken %s is not taken apart", (path) => {
  expect(mixOf(path, { before: "", after: "{[" }, SURROUNDINGS)).toBeNull();
});
