import { existsSync } from "node:fs";
import { join } from "node:path";
import { isTable } from "../../source-text/document.ts";
import { parseToml } from "../../source-text/toml.ts";
import { namesIn, readTextIfPresent } from "../../system/files.ts";
import { orRalphError } from "../../system/problems.ts";
import { node } from "./node.ts";
import { PYTHON_FILES, python } from "./python.ts";
import { type Commands, type Folder, KINDS } from "./toolchain.ts";

export interface ProjectCommands {
  gates: string[];
  /** Installs the dependencies in a fresh checkout. */
  setup: string | null;
  /** What was passed over, and why. */
  notes: string[];
}

/** Finds the project's own checks from the files at its root. It runs nothing. */
export function detectCommands(root: string): ProjectCommands {
  const folder: Folder = {
    has: (...files) => files.some((file) => existsSync(join(root, file))),
    read: (...files) => files.map((file) => readTextIfPresent(join(root, file)) ?? "").join("\n"),
    list: (name) => namesIn(join(root, name)),
    notes: [],
  };
  const languages = [node, python, rust, go].map((detect) => detect(folder));
  const targets = make(folder);
  // A Makefile's target is the project's own way in, and usually calls the language's tool.
  const commands = (kind: keyof Commands): string[] =>
    (targets[kind] ? [targets] : languages).flatMap((found) => found[kind] ?? []);
  return { gates: KINDS.flatMap(commands), setup: commands("setup").join(" && ") || null, notes: folder.notes };
}

function rust(folder: Folder): Commands {
  if (!folder.has("Cargo.toml")) return {};
  // A broken manifest is for cargo to report.
  const manifest = orRalphError(() => parseToml("Cargo.toml", folder.read("Cargo.toml")).value);
  const scope = isTable(manifest) && "workspace" in manifest ? " --workspace" : "";
  return { lint: `cargo clippy${scope} --all-targets`, test: `cargo test${scope}`, setup: "cargo fetch" };
}

function go(folder: Folder): Commands {
  if (!folder.has("go.mod")) return {};
  const golangci = folder.has(".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json");
  return { lint: golangci ? "golangci-lint run" : "go vet ./...", test: "go test ./...", setup: "go mod download" };
}

function make(folder: Folder): Commands {
  const rules = folder.read("GNUmakefile", "Makefile", "makefile").matchAll(/^([\w-][\w ./-]*):(?!:?=)/gm);
  const targets = new Set([...rules].flatMap(([, names = ""]) => names.split(" ")));
  const target = (...names: string[]): string | undefined =>
    names.filter((name) => targets.has(name)).map((name) => `make ${name}`)[0];
  return {
    typecheck: target("typecheck", "type-check"),
    lint: target("lint"),
    test:
      target("test", "tests") ??
      (folder.has("package.json", "Cargo.toml", "go.mod", ...PYTHON_FILES) ? undefined : target("check")),
    // Never `make install`, which copies the program into the system.
    setup: target("deps"),
  };
}
