import * as fs from "node:fs";
import { dirname } from "node:path";
import { useSandbox } from "@ralph/testkit/project";
import type { Project } from "@ralph/testkit/sandbox";
import fc from "fast-check";
import { expect, test } from "vitest";

// Some are both a file and a folder, and some would trip a shell or a pathspec.
const PATHS = ["a.txt", "dir", "dir/b.txt", "dir/deep/c", "-ü *\n.txt", "prd.json"];
const CONTENTS = ["one\n", "two\r\n", "", "\0\xff\r\n"];

const change = fc.record({
  kind: fc.constantFrom(
    "write",
    "write",
    "write",
    "script",
    "private",
    "link",
    "delete",
    "stage",
    "intend",
    "untrack",
    "commit",
    "branch",
    "main",
    "detach",
  ),
  path: fc.constantFrom(...PATHS),
  content: fc.constantFrom(...CONTENTS),
});
const changes = fc.array(change, { minLength: 4, maxLength: 12 });

function apply(project: Project, { kind, path, content }: { kind: string; path: string; content: string }) {
  const gitSteps: Record<string, string[][]> = {
    stage: [["add", "--all"]],
    intend: [["add", "--intent-to-add", "."]],
    untrack: [["rm", "-r", "--cached", "--force", "--", path]],
    commit: [["commit", "--all", "--allow-empty", "-m", "Change"]],
    branch: [["switch", "-C", "other"]],
    main: [["switch", "main"]],
    detach: [["switch", "--detach"]],
  };
  for (const args of gitSteps[kind] ?? []) {
    try {
      project.git("--literal-pathspecs", ...args);
    } catch {
      // Git refuses some of these in some states, and then nothing has changed.
    }
  }
  if (kind in gitSteps) return;
  const file = project.path(path);
  if (path.startsWith("dir/") && !fs.lstatSync(project.path("dir"), { throwIfNoEntry: false })?.isDirectory()) {
    fs.rmSync(project.path("dir"), { force: true });
  }
  fs.rmSync(file, { recursive: true, force: true });
  if (kind === "delete") return;
  fs.mkdirSync(dirname(file), { recursive: true });
  if (kind === "link") fs.symlinkSync("nowhere", file);
  else fs.writeFileSync(file, content, { encoding: "latin1", mode: { script: 0o755, private: 0o600 }[kind] ?? 0o644 });
}

/** Git keeps only the executable bit and the normalised line ends of a committed file, so only the others count exactly. */
function stateOf(project: Project) {
  // Not git status, which calls a file modified by its size alone.
  const queries = [
    "diff --raw -z",
    "diff --raw -z --cached",
    "ls-files --others --exclude-standard -z",
    "rev-parse HEAD --symbolic-full-name HEAD",
  ];
  const status = queries.map((query) => `\0${project.git(...query.split(" "))}`).join("");
  const tracked = project.git("ls-files", "-z").split("\0");
  const files = PATHS.map((path) => {
    const stats =
      fs.existsSync(`${dirname(project.path(path))}/.`) && fs.lstatSync(project.path(path), { throwIfNoEntry: false });
    if (!stats || stats.isDirectory()) return null;
    if (stats.isSymbolicLink()) return fs.readlinkSync(project.path(path));
    const content = fs.readFileSync(project.path(path), "latin1");
    const uncommitted =
      project.git("--literal-pathspecs", "diff", "HEAD", "--", path) !== "" || !tracked.includes(path);
    return uncommitted ? [stats.mode, content] : [stats.mode & 0o100, content.replace("two\r", "two")];
  });
  return { status, files, index: project.git("ls-files", "--stage") };
}

test("after any changes, a rollback gives the snapshot's checkout, and undoing it gives the later one", async () => {
  const sandbox = useSandbox();
  let round = 0;
  const property = fc.asyncProperty(changes, changes, async (earlier, later) => {
    const files = { ".gitattributes": "*.txt text=auto\n", "a.txt": "start\n", "dir/b.txt": "start\n" };
    const project = sandbox.project(files, { name: `round-${++round}` });
    for (const step of earlier) apply(project, step);
    const then = stateOf(project);
    await project.json(["snapshot", "then"]);
    expect(stateOf(project)).toEqual(then);
    for (const step of later) apply(project, step);
    const [now, branches] = [stateOf(project), project.git("for-each-ref", "refs/heads")];

    const { undo } = await project.json(["rollback", "then", "--yes"]);
    expect(stateOf(project)).toEqual(then);

    if (undo) await project.json(["rollback", undo, "--yes"]);
    expect([stateOf(project), project.git("for-each-ref", "refs/heads")]).toEqual([now, branches]);
  });
  const { ROLLBACK_RUNS: runs = "8", ROLLBACK_SEED: seed = "8" } = process.env;
  await fc.assert(property, { seed: Number(seed), numRuns: Number(runs), endOnFailure: true });
}, 900_000);
