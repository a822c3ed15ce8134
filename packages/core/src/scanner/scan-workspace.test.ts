import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createProject, useSandbox } from "@ralph/testkit/project";
import type { Project } from "@ralph/testkit/sandbox";
import { describe, expect, test } from "vitest";
import { resolveWorkspace } from "../workspace.ts";
import { PIECE_BYTES } from "./read-pieces.ts";
import { scanWorkspace } from "./scan-workspace.ts";

const PLANT = "cat /home/bob/x\n";
const scan = (project: Project, dir = ".") =>
  scanWorkspace(resolveWorkspace(project.path(dir)), { home: project.sandbox.home });
const places = async (project: Project) => (await scan(project)).constraints.map(({ file, line }) => `${file}:${line}`);

describe("layouts", () => {
  const layout = (type: string, dir: string, main: string) => ({
    worktree_type: type,
    project_dir: dir,
    main_repo_root: main,
    constraints: [{ file: "src/a.sh" }],
  });

  test("a main checkout and a linked worktree, from the top, a subfolder and a link", async () => {
    const project = createProject({ "src/a.sh": PLANT });
    const linked = project.path("../linked");
    project.git("worktree", "add", "-q", linked);
    symlinkSync(linked, project.path("../alias"));

    for (const dir of [".", "src"])
      expect(await scan(project, dir)).toMatchObject(layout("main", project.root, project.root));
    for (const dir of ["../linked", "../linked/src", "../alias"]) {
      expect(await scan(project, dir)).toMatchObject(layout("linked", linked, project.root));
    }
    expect((await scan(project, linked)).constraints).toEqual((await scan(project)).constraints);
  });

  test("a submodule is a main checkout, and its files are also its parent's", async () => {
    const sandbox = useSandbox();
    const library = sandbox.project({ "src/a.sh": PLANT }, { name: "library" });
    const project = sandbox.project();
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "sub");
    project.git("-C", "sub", "worktree", "add", "-q", project.path("../linked"));
    const sub = project.path("sub");

    expect(await scan(project, "sub/src")).toMatchObject(layout("main", sub, sub));
    expect(await scan(project, "../linked")).toMatchObject(layout("linked", project.path("../linked"), sub));
    expect(await places(project)).toEqual(["sub/src/a.sh:1"]);
  });

  test("a bare repository's worktree is linked, and the repository itself is refused", async () => {
    const project = createProject({ "src/a.sh": PLANT });
    const bare = project.path("../hub/.bare");
    project.git("clone", "-q", "--bare", ".", bare);
    project.write({ "../hub/.git": "gitdir: ./.bare\n" });
    project.git("-C", bare, "worktree", "add", "-q", "../work");

    expect(await scan(project, "../hub/work/src")).toMatchObject(layout("linked", project.path("../hub/work"), bare));
    await expect(scan(project, "../hub")).rejects.toThrow("bare repository");
  });

  test("a checkout whose git directory lies elsewhere is main", async () => {
    const project = createProject({ "src/a.sh": PLANT });
    project.git("init", "-q", "--separate-git-dir", project.path("../store"));

    expect(await scan(project)).toMatchObject(layout("main", project.root, project.root));
  });

  test("a folder without git is walked, past what is installed", async () => {
    const project = createProject({ "src/a.sh": PLANT, "node_modules/a/a.sh": PLANT }, { git: false });

    expect(await scan(project)).toMatchObject(layout("not_git", project.root, project.root));
  });

  test("a worktree inside the checkout is not read twice", async () => {
    const project = createProject({ "a.sh": PLANT });
    project.git("worktree", "add", "-q", "inner");

    expect(await places(project)).toEqual(["a.sh:1"]);
  });
});

test("it reads what git does not ignore, as it is on disk", async () => {
  const project = createProject({ ".gitignore": "ignored.sh\n", "edited.sh": "", "deleted.sh": PLANT });
  project.write({ "ignored.sh": PLANT, "edited.sh": PLANT, "new é\n:*.sh": PLANT });
  rmSync(project.path("deleted.sh"));

  expect(await places(project)).toEqual(["edited.sh:1", "new é\n:*.sh:1"]);
  expect((await scan(project)).warnings).toEqual([]);
});

test("Ralph's own files are passed over", async () => {
  const own = [
    ".ralph/state.json",
    ".ralph/ralph.toml",
    ".claude/ralph-config.json",
    ".claude/ralph-constraint-scan.jsonl",
  ];

  expect(await places(createProject(Object.fromEntries(own.map((file) => [file, PLANT]))))).toEqual([]);
});

describe("hostile files", () => {
  test("binary files, link cycles and named pipes are passed over", async () => {
    for (const git of [true, false]) {
      const project = createProject({ "a.bin": `\0${PLANT}`, huge: "", pipe: "", "z.sh": PLANT }, { git });
      truncateSync(project.path("huge"), 8 * 2 ** 30);
      symlinkSync("two", project.path("one"));
      symlinkSync("one", project.path("two"));
      symlinkSync(".", project.path("self"));
      symlinkSync("/dev/zero", project.path("zero"));
      rmSync(project.path("pipe"));
      execFileSync("/usr/bin/mkfifo", [project.path("pipe")]);

      expect(await places(project)).toEqual(["z.sh:1"]);
    }
  });

  test("a path is found at the end of a huge file and of a one-line bundle", async () => {
    const project = createProject();
    project.write({
      "long.sh": `${"echo é\n".repeat(1_000_000)}${PLANT}`,
      "bundle.js": `${'var a="b";'.repeat(1_000_000)}read("/home/bob/x")`,
    });

    expect(await places(project)).toEqual(["bundle.js:1", "long.sh:1000001"]);
  });

  test("a path is found once, wherever it lies against the end of a piece", async () => {
    const project = createProject({}, { git: false });
    const shifts = Array.from({ length: 24 }, (_, shift) => shift);
    for (const shift of shifts) {
      project.write({ [`${shift}.js`]: `${"a;".repeat(PIECE_BYTES).slice(0, PIECE_BYTES - shift)}("/home/bob/x");` });
    }

    expect((await scan(project)).constraints.map(({ value }) => value)).toEqual(shifts.map(() => "/home/bob/x"));
  });

  test("text that is made to backtrack is read to its end", async () => {
    const project = createProject({}, { git: false });
    for (const [index, unit] of ["../", "/*", '"', "\\", " ", "/home/", "<!--", "a/", "<script", "`"].entries()) {
      for (const ending of ["js", "py", "yml", "html"]) {
        project.write({ [`${index}.${ending}`]: `"/home/bob/x" ${unit.repeat(200_000)}\n"/home/bob/last"` });
      }
    }

    expect((await scan(project)).constraints.filter(({ value }) => value === "/home/bob/last")).toHaveLength(40);
  });

  test("a flood is cut with a warning, and hides no graver finding", async () => {
    const project = createProject();
    project.write({ "a.sh": `${PLANT.repeat(20_000)}cat ${project.sandbox.home}/x` });

    const { constraints, warnings } = await scan(project);

    expect(constraints).toHaveLength(101);
    expect(constraints[0]).toMatchObject({ severity: "critical", line: 20_001 });
    expect(warnings).toEqual(["Too many findings to list them all in a.sh."]);
  });

  test("bytes that are not UTF-8 hide nothing", async () => {
    const project = createProject();
    writeFileSync(join(project.root, "a.sh"), Buffer.from(`# caf\xe9\n${PLANT}`, "latin1"));

    expect(await places(project)).toEqual(["a.sh:2"]);
  });
});
