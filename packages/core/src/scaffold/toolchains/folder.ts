import { accessSync, constants, existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { RalphError } from "../../errors.ts";
import { documentOf } from "../../source-text/document.ts";
import { parseJsonDocument } from "../../source-text/json.ts";
import { parseToml } from "../../source-text/toml.ts";
import { parseYamlTree } from "../../source-text/yaml.ts";
import { type Fields, isFields } from "../../system/fields.ts";
import { isFile, isFolder, readBytes } from "../../system/files.ts";
import { splitNul, tryGit } from "../../system/git.ts";
import { insideRoot } from "../../system/paths.ts";
import { orProblem, orRalphError } from "../../system/problems.ts";
import { shellQuote } from "../../system/text.ts";

const LARGEST_FILE_BYTES = 2 ** 22;
const INSTALLED = /(?:^|\/)(?:node_modules|\.?venv|site-packages|vendor|Pods|\.git|\.ralph)\//;

interface Tree {
  root: string;
  folders: Map<string, Folder>;
  notes: Set<string>;
}

/** A folder of the project, as far as its files tell. What cannot be read is taken as absent. */
export class Folder {
  readonly #tree: Tree;
  readonly #data = new Map<string, Fields>();
  #files: readonly string[] | undefined;
  /** From the root; "." for the root itself. */
  readonly path: string;

  private constructor(tree: Tree, path: string, files?: readonly string[]) {
    this.#tree = tree;
    this.#files = files;
    this.path = path;
    tree.folders.set(path, this);
  }

  static root(root: string, files: readonly string[]): Folder {
    return new Folder({ root, folders: new Map(), notes: new Set() }, ".", files);
  }

  /** What was passed over anywhere in the project, and why. */
  get notes(): Set<string> {
    return this.#tree.notes;
  }

  /** The same object for the same folder. Null where the project has no such folder. */
  at(name: string): Folder | null {
    const { root, folders } = this.#tree;
    const inside = insideRoot(root, name.startsWith("/") ? name : join(this.path, name));
    if (inside === null || !this.#try(inside, isFolder, root)) return null;
    return folders.get(inside || ".") ?? new Folder(this.#tree, inside);
  }

  /** This folder, then each one above it up to the root. */
  get upwards(): Folder[] {
    return [this, ...(this.path === "." ? [] : (this.at("..")?.upwards ?? []))];
  }

  /** The project's own files at any depth, by path from here. */
  get files(): readonly string[] {
    const prefix = this.path.slice(dirname(this.path) === "." ? 0 : dirname(this.path).length + 1);
    this.#files ??= (this.at("..")?.files ?? []).flatMap((file) =>
      file.startsWith(`${prefix}/`) ? file.slice(prefix.length + 1) : [],
    );
    return this.#files;
  }

  find(pattern: RegExp): string[] {
    return this.files.filter((file) => pattern.test(file));
  }

  /** Also of files that git ignores. */
  has(...names: string[]): boolean {
    return names.some((name) => this.#try(name, existsSync));
  }

  /** The texts of those that exist, joined, with plain line ends. */
  read(...names: string[]): string {
    return names
      .flatMap((name) => this.#try(name, textOf) || [])
      .join("\n")
      .replace(/\r\n?/g, "\n");
  }

  /** The table at `keys` in a JSON, TOML or YAML file. Empty where there is none. */
  table(name: string, ...keys: string[]): Fields {
    const top = this.#data.get(name) ?? this.#parse(name);
    this.#data.set(name, top);
    return keys.reduce((table, key) => fieldsOf(table[key]), top);
  }

  /** The command that starts a script of the project's, also where it has lost its executable bit. */
  start(script: string, interpreter = "bash"): string {
    const path = shellQuote(script.includes("/") && !script.startsWith("-") ? script : `./${script}`);
    const isExecutable = this.#try(script, (file) => accessSync(file, constants.X_OK)) !== null;
    return isExecutable ? path : `${interpreter} ${path}`;
  }

  #try<T>(name: string, read: (path: string) => T, from = join(this.#tree.root, this.path)): T | null {
    return orProblem(name, [], () => read(join(from, name)));
  }

  #parse(name: string): Fields {
    const [file, text] = [join(this.path, name), this.read(name)];
    const document = orRalphError(() => {
      if (/\.ya?ml$/.test(name)) return documentOf(file, text, parseYamlTree(file, text));
      return name.endsWith(".toml") ? parseToml(file, text) : parseJsonDocument(file, text);
    });
    if (!(document instanceof RalphError)) return fieldsOf(document.value);
    this.notes.add(`${document.message} No gate is taken from it.`);
    return {};
  }
}

function textOf(path: string): string {
  const bytes = isFile(path) ? readBytes(path, 0, LARGEST_FILE_BYTES) : Buffer.alloc(0);
  // PowerShell writes UTF-16, as with `pip freeze > requirements.txt`.
  return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
}

export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});

/** One text, or a list of them. */
export const textsOf = (value: unknown): string[] => [value].flat(3).filter((item) => typeof item === "string");

/** The project's root, with the files that git does not ignore. */
export async function openProject(root: string): Promise<Folder> {
  const { code, stdout } = await tryGit(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const files = code === 0 ? splitNul(stdout) : walk(root);
  return Folder.root(
    root,
    files.filter((file) => !INSTALLED.test(file)),
  );
}

const MOST_WALKED_FOLDERS = 2000;

/** Outside git. Nearest first, so that the limit cuts off only what is deep. */
function walk(root: string): string[] {
  const [folders, files]: [string[], string[]] = [["."], []];
  for (const folder of folders) {
    for (const entry of orProblem(folder, [], () => readdirSync(join(root, folder), { withFileTypes: true })) ?? []) {
      const path = join(folder, entry.name);
      if (!entry.isDirectory()) files.push(path);
      else if (folders.length < MOST_WALKED_FOLDERS && !INSTALLED.test(`${path}/`)) folders.push(path);
    }
  }
  return files;
}
