import { createLoop, until } from "@ralph/testkit/project";
import type { LoopOptions, LoopProject } from "@ralph/testkit/scripted-loop";
import { expect, test } from "vitest";
import { addSubmodule } from "../night/submodule.ts";
import { expectNothingLeft, linesOf, ralphExits, savedRefs } from "./scenes.ts";

const INSTALL =
  'echo \\"$PWD\\" >> \\"$HOME/installs\\"; mkdir -p node_modules/lib; echo v1 > node_modules/lib/index.js';
const LOOK = `{ pwd; echo $RALPH_WORKER_INDEX; cat node_modules/lib/index.js .env; find . -name .ralph -prune -o -name .git -prune -o -print | sort; } > "$RECORDS/saw-$task"`;
const ONE_WORKER = ["run", "--max-workers", "1"];

/** Each agent first notes what it finds. Task A then does `mess`. */
function createTasks(mess: string, { install = INSTALL, ...options }: LoopOptions & { install?: string } = {}) {
  const project = createLoop({
    tasks: ["A", "B"],
    agent: `${LOOK}; [ $task != A ] || { ${mess}; }; finish`,
    files: { ".gitignore": "node_modules/\n.env\ndist/\n*.log\n", "package.json": "{}\n" },
    config: `[proof]\nclean_checkout = false\n[parallel]\nsetup_command = "${install}"\ncopy_files = [".env"]`,
    ...options,
  });
  project.write({ ".env": "secret\n" });
  return project;
}

const seenBy = (project: LoopProject, task: string) => linesOf(project.read(`${project.records}/saw-${task}`));
const installs = (project: LoopProject) =>
  linesOf(project.read(`${project.sandbox.home}/installs`)).filter((dir) => dir !== project.root);

test.for([
  ["leaves files about", "mkdir -p dist empty/er logs; touch dist/a.js logs/run.log", 1],
  ["fills a cache among the packages", "touch node_modules/.cache", 1],
  ["patches a package", "echo patched > node_modules/lib/index.js", 2],
  ["adds a package", "mkdir node_modules/extra", 2],
  ["deletes part of a package", "rm node_modules/lib/index.js", 2],
  ["edits a copied file", "echo mine > .env", 2],
  ["changes a manifest", "echo '{ }' > package.json", 2],
  ["makes the checkout sparse", "git sparse-checkout set --no-cone '/*' '!package.json'", 2],
] as const)("the next task finds the worktree as new after one that %s", async ([, mess, installed]) => {
  const project = createTasks(mess);

  await ralphExits(0, project, ONE_WORKER);

  expect(seenBy(project, "B").filter((line) => line !== "./A.txt")).toEqual(seenBy(project, "A"));
  expect(installs(project)).toHaveLength(installed);
  expectNothingLeft(project);
  expect(project.exists(".ralph/worktrees/1")).toBe(false);
});

test("nothing of a blocked task reaches the next", async () => {
  const project = createTasks(
    "touch draft; git add draft; git commit -qm Try; echo x > package.json; echo 'BLOCKED: why?'; exit",
  );

  await ralphExits(1, project, ONE_WORKER);

  expect(seenBy(project, "B")).toEqual(seenBy(project, "A"));
  expect(project.git("log", "main", "--format=%s")).not.toContain("Try");
  expect(project.git("show", "ralph/blocked/1:package.json")).toBe("x");
});

test("a set-up that cannot run twice gets a new worktree", async () => {
  const project = createTasks("echo mine > .env", { install: `mkdir node_modules && { ${INSTALL}; }` });

  await ralphExits(0, project, ONE_WORKER);

  expect(seenBy(project, "B")).toContain("v1");
  expectNothingLeft(project);
});

test("a submodule is as new too", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    agent:
      'git -C vendor branch --list mine > "$task.saw"; cat vendor/lib >> "$task.saw"; git -C vendor branch mine; finish',
  });
  addSubmodule(project);

  await ralphExits(0, project, ONE_WORKER);

  expect(project.read("B.saw")).toBe("v1\n");
});

test("a worker keeps its worktree while its branch is in the queue, which needs only one more", async () => {
  const project = createTasks("true", { tasks: [..."ABCDEFGH"] });

  await ralphExits(0, project, ["run", "--max-workers", "2"]);

  // One more is made if a worker asks while the queue still has the last one's.
  expect(installs(project).length).toBeLessThanOrEqual(4);
  expect(project.git("ls-files", "*.txt").split("\n")).toHaveLength(8);
  expect(savedRefs(project)).toEqual([]);
  expectNothingLeft(project);
});

test("the next run removes the spare worktrees of one that was killed", async () => {
  const project = createLoop();
  const run = project.start([...ONE_WORKER, "--watch"]);
  await until(() => run.output().includes("Waiting"));
  run.child.kill("SIGKILL");
  await run.finished;
  expect(project.exists(".ralph/worktrees/1/A.txt")).toBe(true);

  await ralphExits(0, project, ["run"]);

  expectNothingLeft(project);
});
