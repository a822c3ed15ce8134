import { mkdirSync, symlinkSync } from "node:fs";
import { createProject } from "@ralph/testkit/project";
import type { Files } from "@ralph/testkit/sandbox";
import { describe, expect, test } from "vitest";
import { scanProject } from "../scan.ts";
import { findCheckoutPath } from "./rules/absolute-paths.ts";

const HOME = "/home/ann";

/** The hooks are looked for in the sandbox, whatever home the scan is told of. */
function scan(project: ReturnType<typeof createProject>, options = {}) {
  return scanProject(project.root, { home: HOME, claudeDir: `${project.sandbox.home}/.claude`, ...options });
}

async function found(files: Files, options = {}, git = false) {
  const { findings } = await scan(createProject(files, { git }), options);
  return findings.map(({ severity, value }) => `${severity} ${value}`);
}

function cases(name: string, rows: [file: string, text: string, ...expected: string[]][]) {
  describe(name, () => {
    for (const [file, text, ...expected] of rows) {
      test(`${file}: ${JSON.stringify(text)}`, async () => expect(await found({ [file]: text })).toEqual(expected));
    }
  });
}

cases("the user's own home", [
  ["package.json", '{"scripts": {"x": "/home/ann/bin/x --fast"}}', "critical /home/ann/bin/x"],
  ["src/a.py", 'DATA = "/home/ann"', "critical /home/ann"],
  ["run", "#!/home/ann/venv/bin/python\n", "critical /home/ann/venv/bin/python"],
  ["Makefile", "CFLAGS = -I/home/ann/include", "critical /home/ann/include"],
  [".env", "PATH=/usr/bin:/home/ann/bin\r\n", "critical /home/ann/bin"],
  ["a.sh", "cd $" + "{DIR:-/home/ann/x}", "critical /home/ann/x"],
  ["a.ts", 'open("file:///home/ann/a.db")', "critical /home/ann/a.db"],
  ["a.py", 'URL = "sqlite:////home/ann/a.db"', "critical /home/ann/a.db"],
  ["a.js", 'const url = "https://a.example", dir = "/home/ann/x";', "critical /home/ann/x"],
  ["a.js", 'glob("src/*"); read("/home/ann/x"); glob("**/a")', "critical /home/ann/x"],
  ["a.js", 'spawn("cat " + "/home/ann/x")', "critical /home/ann/x"],
  ["tests/test_a.py", 'load("/home/ann/set.csv")', "critical /home/ann/set.csv"],
  ["Dockerfile", "COPY /home/ann/x /x", "critical /home/ann/x"],
  ["src/history.ts", 'read("/home/ann/x")', "critical /home/ann/x"],
  ["src/README-maker.ts", 'read("/home/ann/x")', "critical /home/ann/x"],
  ["plot.gv", 'label = "/home/ann/x"', "medium /home/ann/x"],
  ["deploy.sh", "scp a ann@example.com:/home/ann/x"],
  ["a.js", 'read("/home/anna/x")', "high /home/anna/x"],
  ["a.js", 'read("/home/ann.lee/x")', "high /home/ann.lee/x"],
  ["a.js", 'read("/srv/backup/home/ann/x")'],
  ["a.js", 'fetch("https://example.com/home/ann/1")'],
]);

cases("someone else's home", [
  [".claude/settings.json", '{"env": {"A": "/Users/someone/data"}}', "high /Users/someone/data"],
  ["a.toml", 'dir = "/home/bob"', "high /home/bob"],
  ["a.toml", 'dir = "/home/zoë/x"', "high /home/zoë/x"],
  ["a.bat", String.raw`cd C:\Users\Bob\src`, String.raw`high C:\Users\Bob\src`],
  ["a.json", String.raw`{"a": "D:\\Users\\bob\\x"}`, String.raw`high D:\\Users\\bob\\x`],
  ["a.json", String.raw`{"a": "\/home\/bob\/x"}`, String.raw`high \/home\/bob\/x`],
  ["a.py", 'p = "C:/Users/bob/x"', "high C:/Users/bob/x"],
  ["a.sh", "ls /mnt/c/Users/bob/x", "high /mnt/c/Users/bob/x"],
  ["a.html", '<img src="file:///Users/bob/a.png">', "high /Users/bob/a.png"],
  ["compose.yml", "volumes:\n  - /home/bob/data:/home/svc/data", "high /home/bob/data"],
  ["a.js", 'get("https://example.com/home/page/1", "https://example.com/?next=/home/bob/")'],
  ["a.js", 'import "src/home/views/a"; import "./home/bob/a"; import "@/home/bob/a"'],
  ["a.sh", "cd /home/$USER/x /home/$" + "{USER}/x /home/<name>/x /home/*/x /home/{{user}}/x /home/user_$ID"],
  ["a.sh", 'cd "$ROOT"/home/bob $(pwd)/home/bob'],
  ["a.js", 'read(base + "/home/bob")'],
  ["a.yml", "a: [/root/x, /home/runner/work, /home/node/app, /Users/runner/x, /Users/Shared/x, /home/vscode]"],
  ["a.ps1", String.raw`cd C:\Users\runneradmin\x; cd C:\Users\Public; cd C:\Users\%USERNAME%`],
  ["a.js", 'const help = "such as /home/username/x or /Users/you/x"'],
  ["a.jsx", 'app.get("/home/orders"); <a href="/Users/orders" />; go("/home/index.html", "/Users/42")'],
  ["a.sh", "docker run -v /home/bob/.m2:/home/svc/.m2 -w /home/ann/x image", "high /home/bob/.m2"],
  ["a.sh", "docker run --mount type=bind,src=/home/bob/x,dst=/home/svc/x image", "high /home/bob/x"],
  ["pod.yaml", "mountPath: /home/svc/x\npath: /home/bob/x", "high /home/bob/x"],
  ["a.js", 'tabs = [{ path: "/home/news" }, { path: "/home/bob/x" }, "redirect:/home/done"]', "high /home/bob/x"],
  ["Dockerfile", "WORKDIR /home/svc/app"],
  ["ci.sh", "useradd -m svc\ncp a /home/svc/"],
]);

cases("Windows drives", [
  ["build.bat", String.raw`cd /d d:\repos\shop`, String.raw`high d:\repos\shop`],
  ["a.py", String.raw`ROOT = r"E:\tables"`, String.raw`high E:\tables`],
  ["a.java", String.raw`new File("D:\\Work\\a.png");`, String.raw`high D:\\Work\\a.png`],
  ["a.toml", 'data = "F:/Photos"', "high F:/Photos"],
  ["a.sh", "cd /mnt/d/Work", "high /mnt/d/Work"],
  ["a.ps1", String.raw`cd C:\USERS\Bob`, String.raw`high C:\USERS\Bob`],
  ["a.ps1", String.raw`ls C:\Windows\Fonts "C:\Program Files\Git" C:\temp C:\path\to\it C:\$name C:\ `],
  ["a.py", String.raw`text = "Q:\nWhy?" + "option C:\tnone"`],
  ["a.js", "const signs = {e:/plus/g}; get('s://host')"],
  ["a.test.ts", String.raw`split("D:\\Work\\a")`],
  ["README.md", String.raw`cd D:\Work`],
]);

test("the home of an account that one of the project's images creates is nobody's", async () => {
  const files = { "a.py": 'f("/home/miner/x", "/home/bob/x")', "z/Dockerfile": "RUN useradd -m miner" };

  expect(await found(files)).toEqual(["high /home/bob/x"]);
});

test("a path is a route where the project has such a page", async () => {
  const files = { "menu.js": 'items = ["/home/orders", "/home/bob"]', "pages/Home/Orders.vue": "" };

  expect(await found(files)).toEqual(["high /home/bob"]);
});

cases("homes in docs, comments and fixtures", [
  ["README.md", "Mine is in /home/ann/x.", "low /home/ann/x"],
  ["docs/conf.html", "<p>/Users/bob/x</p>", "low /Users/bob/x"],
  ["test/fixtures/a.json", '{"a": "/home/ann/x"}', "low /home/ann/x"],
  ["a.test.ts", 'expect(f("/home/bob/x"))', "low /home/bob/x"],
  ["a.ts", "run(); // was /home/ann/x", "low /home/ann/x"],
  ["a.c", '/*\n see /home/ann/x\n*/\nchar *p = "/home/ann/y";', "critical /home/ann/y", "low /home/ann/x"],
  [
    "a.py",
    'def f():\n    """Reads\n    /home/ann/x"""\n    return """/home/ann/y"""',
    "critical /home/ann/y",
    "low /home/ann/x",
  ],
  ["a.yml", 'a: "#1 /home/ann/y" # /home/ann/x', "critical /home/ann/y", "low /home/ann/x"],
  ["scan.c", '#line 7 "/home/ann/scan.l"', "low /home/ann/scan.l"],
  ["coverage/final.json", '{"/home/ann/a.js": 1}', "low /home/ann/a.js"],
  ["a.html", "<p>In /home/bob/x</p><script>f('/home/bob/y')</script>", "high /home/bob/y", "low /home/bob/x"],
  ["job.xml", "<run>\n# cp /home/bob/x .\n</run>", "low /home/bob/x"],
  ["a.h", '#  define DIR "/home/bob/x"', "high /home/bob/x"],
  ["a.js", 'print("A folder, e.g. /home/mary/src")', "low /home/mary/src"],
  ["a.js", 'fail("The folder must look like /home/mary/src")', "low /home/mary/src"],
  ["a.js", 'run("rsync -a out /home/mary/src")', "high /home/mary/src"],
  ["a.el", '(defun a ()\n  "Plays\n  \\"/home/mary/a.wav\\"")', "low /home/mary/a.wav"],
  ["locales/fr.json", '{"a": "/home/moi/x"}', "low /home/moi/x"],
  ["a.pl", "=pod\n\n/home/bob/x\n\n=cut\n", "low /home/bob/x"],
  ["a.xml", "<!-- /home/bob/x --><a>/home/bob/y</a>", "high /home/bob/y", "low /home/bob/x"],
]);

const notebook = (...cells: object[]) => JSON.stringify({ cells }, null, 1);

cases("homes that nothing opens, beside ones that are used", [
  [
    "a.ipynb",
    notebook(
      { cell_type: "markdown", source: ["See /home/ann/notes"] },
      { cell_type: "code", outputs: [{ text: "/home/ann/lib.py" }], source: ["# /home/ann/old", "f('/home/ann/y')"] },
      { cell_type: "code", source: ["g('/home/ann/z')"], outputs: [{ text: "/home/ann/out" }] },
    ),
    ...["y", "z"].map((name) => `critical /home/ann/${name}`),
    ...["notes", "lib.py", "old", "out"].map((name) => `low /home/ann/${name}`),
  ],
  ...[
    ["a.rs", 'f("/home/bob/y");\n#[cfg(test)]\nmod tests {\n f("/home/bob/x");\n}'],
    ["a.c", '#if 0\nf("/home/bob/x");\n#else\nf("/home/bob/y");\n#endif'],
    ["a.m", "% load('/home/bob/x')\nload('/home/bob/y')"],
    ["a.m", "%{\nload('/home/bob/x')\n%}\nload('/home/bob/y')"],
    ["a.m", "load('/home/bob/y') % or '/home/bob/x'"],
    ["a.sh", ": <<'SKIP'\ncd /home/bob/x\nSKIP\nsh <<RUN\ncd /home/bob/y\nRUN"],
    ["a.ini", "[MRU]\nfile0=/home/bob/x\n[Paths]\ndata=/home/bob/y"],
    ["a.ml", '(* f "/home/bob/x" *) f "/home/bob/y"'],
    ["a.f90", 'call f("/home/bob/y") ! "/home/bob/x"'],
    ["a.vb", 'F("/home/bob/y") \' "/home/bob/x"'],
    ["a.ps1", "<#\ncd /home/bob/x\n#>\ncd /home/bob/y"],
  ].map(([file, text]) => [file, text, "high /home/bob/y", "low /home/bob/x"]),
  ["a.js", 'var _jsxFileName = "/home/ann/a.jsx";', "low /home/ann/a.jsx"],
  ["package.json", '{"_where": "/home/ann/app"}', "low /home/ann/app"],
  ["a.js", 'print("A folder, e.g. /home/ann/src")', "low /home/ann/src"],
  ["a.sh", "cp env.example /home/ann/env", "critical /home/ann/env"],
  ["dist/a.js", 'f("/home/bob/x", "/home/ann/y")', "low /home/ann/y", "low /home/bob/x"],
  ["a.go", '// Code generated by x. DO NOT EDIT.\nvar a = "/home/bob/x"', "low /home/bob/x"],
  ["check.m4", 'return run("/home/bob/x");', "low /home/bob/x"],
  [".idea/workspace.xml", '<a path="/home/ann/x"/>', "low /home/ann/x"],
  ["unit-tests/a.js", 'f("/home/bob/x")', "low /home/bob/x"],
  ["latest/a.js", 'f("/home/bob/x")', "high /home/bob/x"],
  ["a.sh", "cp /home/somewhere/x /home/project-web/x"],
  ["a.sh", "cp /home/toto/x /home/foobar/x /home/totoro/x", "high /home/totoro/x"],
]);

cases("paths that leave the checkout", [
  ["Jenkinsfile", "cp -r ../../docs ."],
  ["circle.yml", "command: ../tools/report"],
  ["package.json", '{"dependencies": {"a": "file:../sibling"}}', "high ../sibling"],
  ["Cargo.toml", 'a = { path = "../sibling" }', "high ../sibling"],
  ["go.mod", "replace a => ../sibling", "high ../sibling"],
  ["tsconfig.json", '{"extends": "../tsconfig.json"}', "high ../tsconfig.json"],
  ["src/a.ts", 'import "../../sibling/a";', "high ../../sibling/a"],
  ["run.sh", "source ../secrets/env.sh", "high ../secrets/env.sh"],
  [".claude/settings.json", '{"additionalDirectories": ["../sibling"]}', "high ../sibling"],
  [".vscode/settings.json", '{"a": "$' + '{workspaceFolder}/../sibling"}', "high ../sibling"],
  ["src/a.py", 'DATA = "../../sibling/a.csv"', "high ../../sibling/a.csv"],
  ["a.py", 'rows = read_csv("../sibling/a.csv")', "high ../sibling/a.csv"],
  ["a.js", 'const attack = "../../etc/passwd"; get("/a?file=../secret"); suffixes = [\n"../vc/bin"]'],
  [".github/workflows/a.yml", "run: cp a ../../../b"],
  ["a.d.ts", 'type A = import("../../node_modules/b").B;'],
  ["dist/a.js", 'join(__dirname, "../../sibling")'],
  ["a.c", 'static const char *dir = "../sibling";', "high ../sibling"],
  ["knip.json", '{"ignoreUnresolved": ["../dist/main.js"]}'],
  ["src/a.ts", 'import "../lib/a";'],
  ["a/b/package.json", '{"dependencies": {"a": "file:../../c"}}'],
  ["a.js", 'if (path.startsWith("../")) refuse(dir + "/../x");'],
  ["build.sh", "mkdir out && cd out\n../configure"],
  ["a.js", 'spawn("x", { cwd: dir });\nreadFile("../sibling/a");', "high ../sibling/a"],
  ["a.js", 'spawn("x", {\n  cwd: dir,\n  input: resolve("../sibling/a"),\n});'],
  ["a.py", 'run(resolve("../sibling/a"), cwd=build)'],
  ["a.py", 'run("x", cwd=build)\n\nopen("../sibling/a")', "high ../sibling/a"],
  ["a.py", 'os.chdir(build)\n\nopen("../sibling/a")'],
  ["a.R", 'setwd("out")\n\nload("../sibling/a")'],
  ["tasks.yml", "cwd: out\n\nrun: ../sibling/a"],
  ["package.json", '{"scripts": {"a": "pack --cwd ./src -o=../artifacts && node ../sibling"}}', "high ../sibling"],
  ["package.json", '{"scripts": {"a": "make -C ../sibling"}}', "high ../sibling"],
  ["browser.js", '({1:[function(require,module,exports){\nrequire("../utils");\n},{"../utils":2}]})'],
  ["browser.js", 'function __webpack_require__(id) {}\nrequire("../utils");'],
  ["browser.js", 'require("../utils");', "high ../utils"],
  ["a.mjs", 'const __dirname = dirname(fileURLToPath(import.meta.url));\njoin(__dirname, "../up");', "high ../up"],
  ["a.js", "// see ../sibling/a"],
  ["patch.py", `add("import A from '../parts/a';")`],
  ["patch.js", 'write(`\nimport A from "../parts/a";\n`);\n'],
  [".gitmodules", "url = ../sibling.git"],
  ["README.md", "[a](../sibling/a.md)"],
]);

cases("rigid structure", [
  ["pyproject.toml", 'results = "outputs/runs/latest"', "medium outputs/runs/latest"],
  ["a.yml", "dir: ./outputs/runs", "medium outputs/runs"],
  ["a.yml", "dir: my_outputs/runs/\nb: outputs/runs_old"],
  ["README.md", "See outputs/runs/"],
]);

test("config that needs an ignored or empty folder is medium; tracked and rebuilt folders are not", async () => {
  const project = createProject({
    ".gitignore": "/data/\nmodels/\ndist/\nscratch/\n",
    "data/raw/a.csv": "",
    "metadata/raw/a.csv": "",
    "app.yml": [
      "input: data/raw/a.csv",
      "weights: models/trained/",
      "upload_dir: uploads",
      "meta: metadata/raw/",
      "main: dist/a.js",
      "type: text/plain",
      "exclude:",
      "  - scratch/a",
    ].join("\n"),
  });
  mkdirSync(project.path("uploads"));

  expect((await scan(project)).findings).toMatchObject([
    { severity: "medium", line: 1, value: "data/raw/a.csv" },
    { severity: "medium", line: 2, value: "models/trained/" },
    { severity: "medium", line: 3, value: "uploads" },
  ]);
});

test("a blank CRLF line in .gitignore ignores nothing, and a link on the way hides nothing", async () => {
  const project = createProject({ ".gitignore": "\r\nmodels/\r\n\r\n", "src/a": "" });
  symlinkSync("src", project.path("link"));
  project.write({ "app.yml": "type: font/woff\r\nin: link/a/b\r\nweights: models/best\r\n" });

  expect((await scan(project)).findings).toMatchObject([{ severity: "medium", value: "models/best" }]);
});

test.for([
  ["/home/ubuntu/shop", "/home/ubuntu", 1],
  ["/root/shop", "/root", 1],
  ["/home/user/shop", "/root", 1],
  ["/home/ann/shop", "/home/ann", 0],
  ["/home/bob/shop", "/root", 0],
] as const)("a checkout at %s, with a home of %s, is found by its own rule %i times", ([mainRoot, home, times]) => {
  const piece = { file: "a.sh", text: `cd ${mainRoot}/src`, line: 1, isLink: false };

  expect(findCheckoutPath(piece, { mainRoot, home, hasName: () => false, imageAccounts: new Set() })).toHaveLength(
    times,
  );
});

test.for(["/root", "/home/runner", "/home/node", "/github/home", "/"])("a home of %s is nobody's", async (home) => {
  expect(await found({ "a.sh": `cd ${home}/x /usr/bin` }, { home })).toEqual([]);
});

test("a home anywhere, even with spaces and signs, is the user's", async () => {
  const home = "/srv/people (old)/a+b";
  expect(await found({ "a.sh": `cd "${home}/x"` }, { home: `${home}/` })).toEqual([`critical ${home}/x`]);
});

test("the checkout's own absolute path is high, and a longer name is not", async () => {
  const project = createProject();
  project.write({ "a.sh": `cd ${project.root}/src\ncd ${project.root}-old` });

  expect((await scan(project)).findings).toMatchObject([{ severity: "high", value: `${project.root}/src` }]);
});

test("a link is judged by its target", async () => {
  const project = createProject({ "src/a": "" });
  symlinkSync("/home/ann/data", project.path("data"));
  symlinkSync("../../sibling", project.path("src/out"));
  symlinkSync("../src/a", project.path("src/in"));

  expect((await scan(project)).findings).toMatchObject([
    { severity: "critical", file: "data" },
    { severity: "high", file: "src/out" },
  ]);
});

describe("hooks", () => {
  async function scanHooks(settings: string) {
    const project = createProject();
    project.write({ [`${project.sandbox.home}/.claude/settings.json`]: settings });
    return scan(project, { home: "/home/ralph" });
  }

  test("each one that is not Ralph's is low, also beside one of Ralph's", async () => {
    const hooks = [{ command: "ralph emit x" }, { command: "/home/ralph/notify.sh" }];
    const { findings } = await scanHooks(JSON.stringify({ hooks: { Stop: [{ hooks }] } }, null, 1));

    expect(findings).toMatchObject([
      { severity: "low", category: "global_hook", line: 10, value: "Stop: /home/ralph/notify.sh" },
    ]);
  });

  test.for(["[]", "null", "", '{"hooks": [1]}', '{"hooks": {"Stop": [null, 3]}}'])("%j holds none", async (text) => {
    expect(await scanHooks(text)).toMatchObject({ findings: [], warnings: [] });
  });

  test("broken settings are named", async () => {
    expect((await scanHooks("{\n oops")).warnings).toEqual([expect.stringContaining("settings.json:2")]);
  });
});

describe("a project's own settings", () => {
  test("a pattern is found, with its words", async () => {
    const patterns = [
      { pattern: "^host = db\\d", severity: "high", description: "Live database", remedy: "Use a copy." },
    ];
    const { findings } = await scan(createProject({ "a.ini": "\nhost = db1\nghost = db2" }), { patterns });

    expect(findings).toMatchObject([
      { severity: "high", description: "Live database in a.ini:2", value: "host = db1", recommendation: "Use a copy." },
    ]);
  });

  test("a pattern that is broken, or never ends, is refused by name", async () => {
    const files = { "a.txt": `${"a".repeat(60)}!` };
    const withPattern = (pattern: string) => found(files, { patterns: [{ pattern, severity: "low" }] });

    await expect(withPattern("(")).rejects.toThrow("not valid");
    await expect(withPattern("(a+)+$")).rejects.toThrow("/(a+)+$/ under [scan] takes too long on a.txt");
    expect(await withPattern("x*")).toEqual([]);
  });

  test("ignore takes names, folders and globs", async () => {
    const files = Object.fromEntries(
      ["legacy/a.sh", "x/legacy/a.sh", "x/b.gen.js", "top/a.sh", "x/top/a.sh"].map((file) => [
        file,
        `cat /home/bob/${file}`,
      ]),
    );

    expect(await found(files, { ignore: ["legacy/", "*.gen.js", "/top", "/"] })).toEqual(["high /home/bob/x/top/a.sh"]);
  });
});

test("an id survives moved lines and new neighbours, and repeats get their own", async () => {
  const project = createProject({ "a.sh": "cat /home/ann/x\ncat /home/ann/x\n" });
  const ids = async () => (await scan(project)).findings.map(({ id }) => id);
  const before = await ids();

  project.write({ "a.sh": "\ufeffcat /home/ann/new\r\n\r\n  tac /home/ann/x\r\ncat /home/ann/x\r\n" });

  expect(new Set(before).size).toBe(2);
  expect((await ids()).slice(1)).toEqual(before);
});
