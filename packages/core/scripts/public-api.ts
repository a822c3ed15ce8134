// What @ralph/core promises to other tools, worked out from the top-level files of src/.
import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

export const PACKAGE_DIR = fileURLToPath(new URL("..", import.meta.url));
export const REPORT_FILE = join(PACKAGE_DIR, "api-report.md");

function publicModules(): string[] {
  const names = readdirSync(join(PACKAGE_DIR, "src")).flatMap((file) => /^([^.]+)\.ts$/.exec(file)?.[1] ?? []);
  return names.sort();
}

export function publishedExports(): Record<string, { types: string; default: string }> {
  const entries = publicModules().map((name) => [
    name === "index" ? "." : `./${name}`,
    { types: `./dist/${name}.d.ts`, default: `./dist/${name}.js` },
  ]);
  return Object.fromEntries(entries.sort());
}

interface PublicModule {
  name: string;
  exports: string[];
  /** Those of its exports, and of every type of the package that they mention. */
  declarations: ts.Node[];
}

function readModules(): PublicModule[] {
  const outDir = realpathSync(mkdtempSync(join(tmpdir(), "ralph-api-")));
  try {
    const config = ts.readConfigFile(join(PACKAGE_DIR, "tsconfig.build.json"), ts.sys.readFile).config;
    const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, PACKAGE_DIR);
    const onlyTypes = { outDir, declaration: true, emitDeclarationOnly: true, noCheck: true };
    ts.createProgram(fileNames, { ...options, ...onlyTypes }).emit();
    const fileOf = (name: string): string => join(outDir, `${name}.d.ts`);
    const program = ts.createProgram(publicModules().map(fileOf), { ...options, types: [] });
    return publicModules().map((name) => ({ name, ...readModule(program, fileOf(name), outDir) }));
  } finally {
    rmSync(outDir, { recursive: true, force: true });
  }
}

function readModule(program: ts.Program, file: string, outDir: string): Omit<PublicModule, "name"> {
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile(file) as ts.SourceFile) as ts.Symbol;
  const exported = checker.getExportsOfModule(module).sort((a, b) => (a.name < b.name ? -1 : 1));
  const targetOf = (symbol: ts.Symbol): ts.Symbol =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

  const declarations = new Set<ts.Node>();
  function collect(symbol: ts.Symbol | undefined): void {
    for (const node of (symbol && targetOf(symbol).declarations) ?? []) {
      const statement = ts.findAncestor(node, ({ parent }) => parent !== undefined && ts.isSourceFile(parent));
      if (statement?.getSourceFile().fileName.startsWith(outDir)) declarations.add(statement);
    }
  }
  function visit(node: ts.Node): void {
    if (ts.isIdentifier(node)) collect(checker.getSymbolAtLocation(node));
    ts.forEachChild(node, visit);
  }
  exported.forEach(collect);
  // A Set's iterator also visits what is added on the way.
  for (const declaration of declarations) visit(declaration);
  return { exports: exported.map(({ name }) => name), declarations: [...declarations] };
}

function print(node: ts.Node, { removeComments }: { removeComments: boolean }): string {
  return ts.createPrinter({ removeComments }).printNode(ts.EmitHint.Unspecified, node, node.getSourceFile());
}

export function apiReport(): string {
  const sections = readModules().map(({ name, exports, declarations }) => {
    const heading = `## @ralph/core${name === "index" ? "" : `/${name}`}`;
    const names = `Exports ${exports.map((each) => `\`${each}\``).join(", ")}.`;
    if (name === "index") return `${heading}\n\n${names}\n`;
    const code = declarations.map((node) =>
      print(node, { removeComments: true }).replace(/^(export )?(declare )?/, ""),
    );
    return `${heading}\n\n${names}\n\n\`\`\`ts\n${code.join("\n")}\n\`\`\`\n`;
  });
  const note = "Written by `pnpm --filter @ralph/core api`. A change here is a change for everyone who imports it.";
  return [`# The public API of @ralph/core\n\n${note}\n`, ...sections].join("\n");
}

/**
 * The published declaration files, by name. They hold what the report holds. Those that tsc writes also
 * declare the internals, and so need the types of Node and zod.
 */
export function publishedTypes(): Record<string, string> {
  const modules = readModules();
  const all = new Set(modules.flatMap(({ declarations }) => declarations));
  const entries = modules.map(({ name, exports }) => [
    `${name}.d.ts`,
    `export { ${exports.join(", ")} } from "./api.js";\n`,
  ]);
  const code = [...all].map((node) => `${print(node, { removeComments: false })}\n`);
  return { ...Object.fromEntries(entries), "api.d.ts": code.join("") };
}
