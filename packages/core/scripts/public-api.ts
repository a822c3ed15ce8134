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

/** Each module's exports, with every type of the package that they mention. */
export function apiReport(): string {
  const outDir = realpathSync(mkdtempSync(join(tmpdir(), "ralph-api-")));
  try {
    const config = ts.readConfigFile(join(PACKAGE_DIR, "tsconfig.build.json"), ts.sys.readFile).config;
    const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, PACKAGE_DIR);
    ts.createProgram(fileNames, { ...options, outDir, emitDeclarationOnly: true, noCheck: true }).emit();
    const fileOf = (name: string): string => join(outDir, `${name}.d.ts`);
    const program = ts.createProgram(publicModules().map(fileOf), { ...options, types: [] });
    const sections = publicModules().map((name) => section(program, name, fileOf(name), outDir));
    const note = "Written by `pnpm --filter @ralph/core api`. A change here is a change for everyone who imports it.";
    return [`# The public API of @ralph/core\n\n${note}\n`, ...sections].join("\n");
  } finally {
    rmSync(outDir, { recursive: true, force: true });
  }
}

function section(program: ts.Program, name: string, file: string, outDir: string): string {
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile(file) as ts.SourceFile) as ts.Symbol;
  const exported = checker.getExportsOfModule(module).sort((a, b) => (a.name < b.name ? -1 : 1));
  const heading = `## @ralph/core${name === "index" ? "" : `/${name}`}`;
  const names = `Exports ${exported.map((symbol) => `\`${symbol.name}\``).join(", ")}.`;
  if (name === "index") return `${heading}\n\n${names}\n`;

  const declarations = new Set<ts.Node>();
  function collect(symbol: ts.Symbol | undefined): void {
    const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    for (const node of target?.declarations ?? []) {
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

  const printer = ts.createPrinter({ removeComments: true });
  const code = [...declarations].map((node) =>
    printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()).replace(/^(export )?(declare )?/, ""),
  );
  return `${heading}\n\n${names}\n\n\`\`\`ts\n${code.join("\n")}\n\`\`\`\n`;
}
