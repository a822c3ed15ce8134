import { spawnSync } from "node:child_process";
import { appendFileSync, symlinkSync, truncateSync } from "node:fs";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { createSandbox, type Project, type Sandbox } from "@ralph/testkit/sandbox";
import { type Figure, type Suite, timeInTurns } from "../figure.ts";
import { peakMegabytes } from "../peak-memory.ts";

const SCAN_ARGS = ["scan", "--json"];
const SCAN = [RALPH_BIN, ...SCAN_ARGS];

function run(project: Project, command: string, args: string[]): { stdout: string; stderr: string } {
  const options = { cwd: project.root, env: project.sandbox.env, encoding: "utf8", maxBuffer: 2 ** 30 } as const;
  const result = spawnSync(command, args, options);
  if (result.status !== 0) throw new Error(`${command} ${args.join(" ")} failed: ${result.stderr}`);
  return result;
}

/** In pieces, so that a scan of this repository does not find it here. */
const PLANTED_HOME = ["", "home", "bob"].join("/");

/** About 3 kB, with the relative imports, comments and URLs that real code has. */
function sourceFile(number: number): string {
  const functions = Array.from(
    { length: 16 },
    (_, n) =>
      `/** See https://example.com/docs/${n}. */\nexport function step${number}_${n}(items: number[]): number {\n  const total = items.reduce((sum, item) => sum + item, ${n});\n  return total / items.length;\n}\n`,
  );
  const planted = number % 500 === 0 ? `read("${PLANTED_HOME}/${number}");\n` : "";
  return `import { a } from "../shared/a.ts";\nimport { b } from "./b.ts";\n\n${functions.join("\n")}${planted}`;
}

function codeBase(sandbox: Sandbox, size: number): Project {
  const files: Record<string, string> = { ".gitignore": "node_modules/\n", "package.json": '{"main": "app/main.js"}' };
  for (let n = 0; n < size; n++) {
    const folder = `packages/p${Math.floor(n / 500)}/m${Math.floor(n / 25)}`;
    if (n % 50 === 1) files[`${folder}/config.json`] = `{"input": "data/${n}/a.csv", "type": "text/csv"}\n`;
    else files[`${folder}/file${n}.ts`] = sourceFile(n);
  }
  // Git would otherwise repack in the background while the clock runs.
  appendFileSync(`${sandbox.home}/.gitconfig`, "[gc]\nauto = 0\n");
  const project = sandbox.project(files, { name: `size-${size}` });
  const { constraints } = JSON.parse(run(project, process.execPath, SCAN).stdout);
  if (constraints.length !== Math.ceil(size / 500)) throw new Error(`The scan gave ${constraints.length} findings.`);
  return project;
}

async function ordinary(project: Project): Promise<Figure> {
  const times = await timeInTurns(21, {
    scan: () => run(project, process.execPath, SCAN),
    node: () => run(project, process.execPath, ["-e", "0"]),
  });
  const baseline = { name: "node -e 0", value: times.node };
  return { name: "scan of 500 files", value: times.scan, unit: "ms", baseline, target: { maxRatio: 5 } };
}

async function large(project: Project, empty: Project): Promise<Figure> {
  const needles = [
    project.sandbox.home,
    project.root,
    "/home/",
    "/Users/",
    "\\Users\\",
    "../../../../",
    "outputs/runs",
  ];
  const times = await timeInTurns(7, {
    scan: () => run(project, process.execPath, SCAN),
    startUp: () => run(empty, process.execPath, SCAN),
    grep: () => run(project, "git", ["grep", "-InF", "--untracked", ...needles.flatMap((needle) => ["-e", needle])]),
  });
  return {
    name: "scan of 50,000 files, less start-up",
    value: times.scan - times.startUp,
    unit: "ms",
    baseline: { name: "git grep", value: times.grep },
    target: { maxRatio: 2.5 },
  };
}

async function hostile(sandbox: Sandbox, empty: Project): Promise<Figure> {
  const project = sandbox.project({}, { name: "hostile" });
  project.write({ "disk.img": "" });
  truncateSync(project.path("disk.img"), 8 * 2 ** 30);
  symlinkSync(".", project.path("cycle"));
  for (let megabyte = 0; megabyte < 200; megabyte++) {
    appendFileSync(project.path("bundle.js"), 'var a="b";'.repeat(100_000));
    appendFileSync(project.path("huge.log"), `opened ${PLANTED_HOME}/a.txt..\n`.repeat(40_000));
  }
  return {
    name: "peak memory with a 200 MB line, a 200 MB log, an 8 GB binary and a link cycle",
    value: await peakMegabytes(project, SCAN_ARGS),
    unit: "MB",
    baseline: { name: "an empty project", value: await peakMegabytes(empty, SCAN_ARGS) },
    target: { maxRatio: 2 },
  };
}

export const suite: Suite = async function* () {
  const sandbox = createSandbox();
  try {
    const empty = sandbox.project({}, { name: "empty" });
    yield await ordinary(codeBase(sandbox, 500));
    yield await hostile(sandbox, empty);
    yield await large(codeBase(sandbox, 50_000), empty);
  } finally {
    await sandbox.dispose();
  }
};
