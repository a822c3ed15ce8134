// A comparison is worth something only if each run really tests the code that it is meant to.
import { symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { createLoop } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import { describe, expect, test } from "vitest";
import { judged, runAndRead, write } from "./calculator.ts";

const ONE_TRY = { max_attempts_per_task: 1 };

describe.for([[[]], [["--parallel"]]])("%j", ([flags]) => {
  function createWorkspaces(work) {
    const project = createLoop({
      gates: ["node test.js"],
      loop: ONE_TRY,
      files: {
        ".gitignore": "node_modules\n",
        "packages/lib/index.js": "exports.add = (a, b) => a + b;\n",
        "test.js": 'require("assert").equal(require("lib").add(1, 2), 3);\n',
      },
      agent: judged(true, work),
    });
    project.write({ "node_modules/.keep": "" });
    symlinkSync("../packages/lib", project.path("node_modules/lib"));
    return project;
  }

  test("a fault behind a workspace link is found", async () => {
    const project = createWorkspaces("echo 'exports.add = () => 0;' > packages/lib/index.js");

    expect((await runAndRead(project, flags)).task.status).toBe("blocked");
  });

  test("a change behind a workspace link is proved", async () => {
    const project = createWorkspaces(
      `echo 'exports.one = 1;' >> packages/lib/index.js; echo 'require("assert")(require("lib").one);' >> test.js`,
    );

    expect((await runAndRead(project, flags)).task).toMatchObject({ proof: "proved", flags: [] });
  });

  test("a change of one character is proved through an editable install and its compiled files", async (context) => {
    const testOf = (sum) => `from calc import add\nassert add(2, 2) == 4\n${sum}`;
    const project = createLoop({
      gates: ["python tests/test_add.py"],
      loop: ONE_TRY,
      files: {
        ".gitignore": "__pycache__\n",
        "src/calc.py": "def add(a, b): return a * b\n",
        "tests/test_add.py": testOf(""),
      },
      agent: judged(
        true,
        write("src/calc.py", "def add(a, b): return a + b") +
          write("tests/test_add.py", testOf("assert add(1, 2) == 3")),
      ),
    });
    // Or Python would take the agent's own edit, made within the second, for the file that it has compiled.
    utimesSync(project.path("src/calc.py"), 1e9, 1e9);
    const venv = join(project.sandbox.dir, "venv");
    await project.spawn([requireProgram(context, "python3"), "-m", "venv", "--without-pip", venv]).finished;
    const site = await project.spawn([join(venv, "bin/python"), "-c", "import site; print(site.getsitepackages()[0])"])
      .finished;
    project.write({ [join(site.stdout.trim(), "calc.pth")]: `${project.path("src")}\n` });
    project.sandbox.env.PATH += `:${join(venv, "bin")}`;

    const { code, task } = await runAndRead(project, flags);

    expect({ code, ...task }).toMatchObject({ code: 0, proof: "proved", flags: [] });
  });
});

test("make builds the old code for the comparison, and the new code again after it", async () => {
  const project = createLoop({
    tasks: "- [ ] A\n  - Verify: `grep -q new build/out`\n",
    gates: ["make"],
    files: {
      ".gitignore": "build\n",
      "in.txt": "old\n",
      Makefile: "build/out: in.txt\n\tmkdir -p build; cp in.txt $@\n",
    },
    agent: "echo new > in.txt; tick",
  });

  expect((await runAndRead(project)).task.proof).toBe("proved");
  expect(project.read("build/out")).toBe("new\n");
});

test("where a file has become a folder, there is no comparison, and that is said", async () => {
  const project = createLoop({
    tasks: "- [ ] A\n  - Verify: `test -d thing`\n",
    files: { thing: "a file\n" },
    agent: "rm thing; mkdir thing; echo x > thing/part; tick",
  });

  expect((await runAndRead(project)).task).toMatchObject({ proof: "checked", flags: [{ kind: "not_compared" }] });
});
