// Some files hold checks and code together, such as a manifest with its scripts and its dependencies.
import { basename } from "node:path";
import { isTable } from "@ralph/core/source-text/document";
import { type Fields, parseJson } from "@ralph/core/system/fields";
import { parse as parseToml, stringify, TomlError } from "smol-toml";
import { type BuildContext, buildPassages } from "./build-files.ts";
import { BUILD_FILE } from "./conventions.ts";
import type { Texts } from "./passages.ts";

/** The file with the checks of one version and all else of the other. */
export type Mix = (versions: { checks: "before" | "after"; code: "before" | "after" }) => string;

interface Surroundings extends BuildContext {
  /** The package.json scripts that checks run. */
  packageScripts: ReadonlySet<string>;
}

/** Null for a file that is not mixed, or that cannot be taken apart. */
export function mixOf(path: string, texts: Texts, surroundings: Surroundings): Mix | null {
  const name = basename(path);
  if (name === "package.json") {
    const isCheck = ([key = "", script]: string[]): boolean =>
      key === "scripts" ? script !== undefined && isCheckScript(script, surroundings) : PACKAGE_TOOLS.test(key);
    return mixKeys(
      texts,
      (text) => parseJson(text || "{}"),
      (value) => `${JSON.stringify(value, null, 2)}\n`,
      isCheck,
    );
  }
  if (name === "pyproject.toml" || name === "Cargo.toml")
    return mixKeys(texts, readToml, stringify, (keys) => TOML_CHECKS.test(keys.join(".")));
  if (name.endsWith(".rs")) return mixSections(texts, RUST_TESTS);
  if (name === "setup.cfg") return mixSections(texts, INI_CHECKS);
  if (!BUILD_FILE.test(path)) return null;
  const passages = buildPassages(path, texts, surroundings);
  return ({ checks, code }) => passages.map((passage) => passage[passage.isCheck ? checks : code]).join("");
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

/** Rust keeps a file's unit tests in that file, or names their module there. */
const RUST_TESTS =
  /^#\[(?:cfg\((?:all\()?test\b.*\)|(?:\w+::)?test)\]\s*(?:#\[.*\]\s*)*(?:pub\S* )?(?:async )?(?:mod|fn) \w+(?:;|.*\{(?:.*\}[ \t\r]*$|[\s\S]*?^\}))/gm;

const INI_CHECKS =
  /^\[(?:tool:pytest|flake8|mypy|coverage:|pycodestyle|pydocstyle|pylint|isort|tox:|testenv).*(?:\r?\n(?!\[).*)*/gm;

/** For a file whose checks are sections that may stand anywhere in it. */
function mixSections(texts: Texts, section: RegExp): Mix {
  const checksIn = (text: string): string => (text.match(section) ?? []).map((each) => each.trimEnd()).join("\n");
  if (checksIn(texts.before) === checksIn(texts.after)) return ({ code }) => texts[code];
  return ({ checks, code }) => `${texts[code].replace(section, "").trimEnd()}\n\n${checksIn(texts[checks])}\n`;
}
