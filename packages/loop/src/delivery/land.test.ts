// A merge's steps are git's, so their recovery is tested on a real repository.
import { configSchema } from "@ralph/core/config/schema";
import { Ledger } from "@ralph/core/state/ledger";
import { resolveWorkspace } from "@ralph/core/workspace";
import { createProject, enterSandbox } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { SOURCE } from "../../test/stand-ins.ts";
import { Checkout } from "../git/checkout.ts";
import { FileCopies } from "../git/file-copies.ts";
import { ownFilesOf } from "../git/own-files.ts";
import { WorktreeLane } from "../journal/worktree-lane.ts";
import { endMerge } from "../workplace/worktree/end-merge.ts";
import { resumeLanding } from "./land.ts";

/** Task A has passed in a worktree, and its merge commit exists. The lane is in the phase `merging`. */
function createMerge() {
  const project = createProject({ "TODO.md": "- [ ] A\n", "a.txt": "old\n" });
  enterSandbox(project.sandbox);
  const [workspace, config, dir] = [resolveWorkspace(project.root), configSchema.parse({}), project.path("../w")];
  project.git("worktree", "add", "-q", "-b", "ralph/w", dir);
  project.write({ "../w/a.txt": "new\n" });
  project.git("-C", dir, "commit", "-qam", "A");
  const [tip, tree] = ["ralph/w", "ralph/w^{tree}"].map((name) => project.git("rev-parse", name));
  const commit = project.git("commit-tree", tree, "-p", "main", "-p", tip, "-m", "Merge");

  const ledger = new Ledger(workspace, SOURCE);
  const lane = WorktreeLane.create(workspace, { id: "w", dir, source: SOURCE, target: "main", prompt: null });
  lane.occupy();
  lane.finishTask({ key: ledger.read().entries[0].record.key, title: "A", verified: true });
  lane.startMerge(tip, { tree, head: tip });
  const checkout = new Checkout(dir, ownFilesOf(project.root, config, SOURCE, []), new FileCopies(workspace));
  return {
    ...{ project, lane, tip, commit },
    place: { workspace, config, lane, checkout, ledger, emit() {} },
    startLanding: () => lane.startLanding({ tree, head: tip }, commit, ["a.txt"], { level: "checked", flags: [] }),
    saved: () => project.git("for-each-ref", "--format=%(refname)", "refs/ralph/saved"),
    status: () => ledger.read().entries[0].task.status,
  };
}

test("a crash while merging returns the worktree to its branch, and saves what an agent wrote", async () => {
  const { project, lane, place, tip, saved } = createMerge();
  lane.startMerge(tip);
  project.write({ "../w/a.txt": "half fixed\n", "../w/glue.txt": "glue\n" });

  await endMerge(place);

  expect(lane.state.phase).toBe("idle");
  expect(project.read("../w/a.txt")).toBe("new\n");
  expect(project.exists("../w/glue.txt")).toBe(false);
  expect(project.git("show", `${saved()}:a.txt`, `${saved()}:glue.txt`)).toBe("half fixed\nglue");
});

test.for([
  ["takes back what git had written", "new\n", "old\n"],
  ["leaves what the user has written since", "mine\n", "mine\n"],
])("a crash while landing, before the branch moved, %s", async ([, onDisk, after]) => {
  const { project, lane, place, startLanding, status } = createMerge();
  startLanding();
  project.write({ "a.txt": onDisk });

  expect(await resumeLanding(place)).toBe(false);

  expect([lane.state.phase, status(), project.read("a.txt")]).toEqual(["merging", "open", after]);
});

test("a crash while landing, after the branch moved, finishes the task; and once landed, the worktree follows", async () => {
  const { project, lane, place, commit, startLanding, status, saved } = createMerge();
  startLanding();
  project.git("merge", "-q", "--ff-only", commit);

  expect(await resumeLanding(place)).toBe(true);
  expect([lane.state.phase, status()]).toEqual(["landed", "done"]);

  await endMerge(place);
  expect([lane.state.phase, project.git("rev-parse", "ralph/w"), saved()]).toEqual(["idle", commit, ""]);
});
