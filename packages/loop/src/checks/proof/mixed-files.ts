// Some files hold checks and code together, such as a manifest with its scripts and its dependencies.
import { basename } from "node:path";
import { isTable } from "@ralph/core/source-text/document";
import { type Fields, parseJson } from "@ralph/core/system/fields";
import { diffLines } from "diff";
import { parse as parseToml, stringify, TomlError } from "smol-toml";
import { BUILD_FILE } from "./conventions.ts";

/** The file with the checks of one version and all else of the other. */
type Mix = (versions: { checks: "before" | "after"; code: "before" | "after" }) => string;

interface Surroundings {
  /** The package.json scripts that checks run. */
  packageScripts: ReadonlySet<string>;
  /** The names, without their endings, of the source files that the change adds or removes. */
  sourceNames: readonly string[];
}

type Texts = Record<"before" | "after", string>;

/** Null for a file that is not mixed, or that cannot be taken apart. */
export function mixOf(path: string, texts: Texts, surroundings: Surroundings): Mix | null {
  const name = basename(path);
  if (name === "package.json") {
    const isCheck = ([key = "", script]: string[]): boolean =>
      key === "scripts" ? script !== undefined && isCheckScript(script, surroundings) : PACKAGE_TOOLS.test(key);
    return mixKeys(texts, parseJson, (value) => `${JSON.stringify(value, null, 2)}\n`, isCheck);
  }
  if (name === "pyproject.toml" || name === "Cargo.toml")
    return mixKeys(texts, readToml, stringify, (keys) => TOML_CHECKS.test(keys.join(".")));
  if (name.endsWith(".rs")) return mixRust(texts);
  return BUILD_FILE.test(path) ? mixBuildFile(texts, surroundings) : null;
}

const PACKAGE_TOOLS = /^(?:jest|mocha|ava|tap|c8|nyc|vitest|xo|standard|prettier|knip|eslintConfig|eslintIgnore)$/;

const isCheckScript = (name: string, { packageScripts }: Surroundings): boolean =>
  packageScripts.has(name) || /^(?:pre|post)?(?:test|lint|check|type-?check|verify)\b/.test(name);

const TOML_CHECKS =
  /^(?:tool\.(?:pytest|coverage|mypy|pyright|ruff|pylint|flake8|black|isort|tox|poe)|(?:workspace\.)?lints|test|package\.autotests|lib\.(?:doc)?test|profile\.test)$/;

function readToml(text: string): unknown {
  try {
    return parseToml(text);
  } catch (error) {
    if (error instanceof TomlError) return null;
    throw error;
  }
}

function mixKeys(
  texts: Texts,
  read: (text: string) => unknown,
  write: (value: Fields) => string,
  isCheck: (keys: string[]) => boolean,
): Mix | null {
  const values = { before: read(texts.before), after: read(texts.after) };
  if (!isTable(values.before) || !isTable(values.after)) return null;
  function merge(checks: unknown, code: unknown, keys: string[]): unknown {
    if (isCheck(keys)) return checks;
    if (keys.length > 1 || !(isTable(checks) || isTable(code))) return code;
    const [from, into] = [isTable(checks) ? checks : {}, isTable(code) ? code : {}];
    const merged = Object.keys({ ...into, ...from }).map((key) => [key, merge(from[key], into[key], [...keys, key])]);
    const entries = merged.filter(([, value]) => value !== undefined);
    return entries.length > 0 || code ? Object.fromEntries(entries) : undefined;
  }
  return ({ checks, code }) => write(merge(values[checks], values[code], []) as Fields);
}

/** Rust keeps a file's unit tests in a module of that file. */
const RUST_TESTS = /^#\[cfg\(test\)\]\s*(?:#\[.*\]\s*)*(?:pub )?mod \w+ \{(?:.*\}[ \t\r]*$|[\s\S]*?^\})/gm;

function mixRust(texts: Texts): Mix | null {
  const tests = (version: keyof Texts): string => (texts[version].match(RUST_TESTS) ?? []).join("\n");
  if (tests("before") === tests("after")) return null;
  return ({ checks, code }) => `${texts[code].replace(RUST_TESTS, "").trimEnd()}\n\n${tests(checks)}\n`;
}

const DECLARES_DEPENDENCY =
  /<(?:dependency|[\w.-]*version|artifactId)>|\b(?:implementation|api|find_package|target_link_libraries|dependency|project|VERSION|LDLIBS|LIBS)\b|\s-l\w/i;
const MOST_DIFF_STEPS = 2000;

/** A passage is code where it lists a source file that came or went, or declares a dependency. */
function mixBuildFile(texts: Texts, { sourceNames }: Surroundings): Mix | null {
  const parts = diffLines(texts.before, texts.after, { maxEditLength: MOST_DIFF_STEPS });
  if (!parts) return null;
  const passages: Texts[] = [];
  for (const [index, { added, removed, value }] of parts.entries()) {
    const replaced = added && parts[index - 1]?.removed ? passages.pop()?.before : "";
    passages.push({ before: added ? (replaced ?? "") : value, after: removed ? "" : value });
  }
  const isCode = ({ before, after }: Texts): boolean => {
    const [old, now] = [new Set(before.match(/[\w-]+/g)), new Set(after.match(/[\w-]+/g))];
    return DECLARES_DEPENDENCY.test(before + after) || sourceNames.some((name) => old.has(name) !== now.has(name));
  };
  return ({ checks, code }) => passages.map((passage) => passage[isCode(passage) ? code : checks]).join("");
}
