import { createLoop } from "@ralph/testkit/project";
import { describe, expect, test } from "vitest";

const BLOCKS = { gates: ["test ! -e A.txt"], loop: { max_attempts_per_task: 1 } };

function addRepository(project, folder, files) {
  project.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text])));
  project.git("init", "-q", folder);
  project.git("-C", folder, "add", "-A");
  project.git("-C", folder, "commit", "-qm", "Inner");
}

function withSubmodule(options, files = { "lib.txt": "old\n" }) {
  const project = createLoop(options);
  addRepository(project, "../lib", files);
  project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", `${project.root}/../lib`, "lib");
  project.git("commit", "-qm", "Add lib");
  return project;
}

describe("a submodule", () => {
  test("with uncommitted edits refuses the claim, until they are committed in it", async () => {
    const project = withSubmodule({
      agent: "finish; if [ $call = 1 ]; then echo new > lib/lib.txt; else git -C lib commit -qam New; fi",
    });

    expect((await project.ralph(["run"])).code).toBe(0);
    expect(project.calls()[1]?.prompt).toContain("the submodule lib has edits that are not committed");
    expect(project.git("rev-parse", "HEAD:lib")).toBe(project.git("-C", "lib", "rev-parse", "HEAD"));
  });

  test.each(["true", "git -C lib add -A; git -C lib commit -qm New"])(
    "is saved and put back when the task is blocked (%s)",
    async (andThen) => {
      const project = withSubmodule({
        ...BLOCKS,
        agent: `finish; echo new | tee lib/lib.txt > lib/more.txt; ${andThen}`,
      });

      const run = await project.ralph(["run"]);

      expect(project.git("status", "--porcelain", "--", "lib")).toBe("");
      const [saved] = run.stdout.match(/refs\/ralph\/saved\/[\w-]+/);
      expect(project.git("-C", "lib", "show", `${saved}:lib.txt`, `${saved}:more.txt`)).toBe("new\nnew");
    },
  );

  test("keeps the user's own edits, which refuse nothing", async () => {
    const project = withSubmodule({ ...BLOCKS, tasks: ["A", "B"] });
    project.write({ "lib/lib.txt": "mine" });

    await project.ralph(["run"]);

    expect((await project.json(["status"])).tasks).toMatchObject([{ status: "blocked" }, { status: "done" }]);
    expect(project.read("lib/lib.txt")).toBe("mine");
  });

  test("may hold the task list", async () => {
    const project = withSubmodule({ tasks: null }, { "PRD.md": "- [ ] A\n- [ ] B\n" });

    expect((await project.ralph(["run", "--prd-file", "lib/PRD.md"])).code).toBe(0);
    expect(project.git("ls-tree", "HEAD", "lib")).toMatch(/^160000/);
  });
});

test("a repository that the agent starts inside the project refuses the claim", async () => {
  const project = createLoop({
    agent: "tick; if [ $call = 1 ]; then git init -q web; echo x > web/index.html; else rm -rf web/.git; fi",
  });

  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.calls()[1]?.prompt).toContain("web is a git repository of its own");
  expect(project.git("show", "HEAD:web/index.html")).toBe("x");
});

test("the user's own clone stays out of the agent's commit", async () => {
  const project = createLoop({ agent: "finish; git add -A; git commit -qm Mine" });
  addRepository(project, "clone", { "x.txt": "x" });

  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.git("ls-files", ":!.ralph")).toBe("A.txt");
});

describe("links", () => {
  const link = (project, from, to) =>
    project.spawn(["sh", "-c", `mv ${from} ${to} && ln -s "$PWD/${to}" ${from}`]).finished;

  test("a tick in a linked list is no change, and is committed with a real one", async () => {
    const project = createLoop({ agent: "[ $RALPH_ROLE = judge ] || if [ $call = 1 ]; then tick; else finish; fi" });
    await link(project, ".ralph/PRD.md", "plan.md");
    project.git("add", "-A");
    project.git("commit", "-qm", "Link");

    expect((await project.ralph(["run"])).code).toBe(0);
    expect(project.calls().map(({ role }) => role)).toEqual(["build", "judge", "build"]);
    expect(project.git("show", "HEAD:plan.md")).toContain("[x] A");
  });

  test(".ralph may be a link to a folder elsewhere", async () => {
    const project = createLoop({ tasks: ["A", "B"] });
    await link(project, ".ralph", "../elsewhere");
    project.git("add", "-A");
    project.git("commit", "-qm", "Link");

    expect((await project.ralph(["run"])).code).toBe(0);
    expect(project.git("ls-files")).toBe(".ralph\nA.txt\nB.txt");
  });
});
