import type { createLoop } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import {
  createClash,
  expectCleanCheckout,
  expectNothingLeft,
  onlyLoop,
  ralphBranches,
  ralphExits,
  savedRefs,
  statuses,
} from "./scenes.ts";

const PARALLEL = ["run", "--parallel"];
const fixCalls = (project: ReturnType<typeof createLoop>) => project.calls().filter(({ role }) => role === "merge");

/** Each task passes alone; the gate fails once both are there. */
const TOGETHER = {
  change: "true",
  gates: ['[ ! -e A.txt ] || [ ! -e B.txt ] || [ -e glue.txt ] || { echo "A and B need glue"; exit 1; }'],
};

test("of two changes to one line one merges, and the other needs review and survives", async () => {
  const project = createClash();
  project.write({ "notes.txt": "mine\n" });

  expect(await ralphExits(1, project, PARALLEL)).toContain("needs review: conflict in shared.txt line 2");
  await ralphExits(0, project, ["clean"]);
  await ralphExits(0, project, ["loops", "prune"]);
  await ralphExits(1, project, PARALLEL);

  const loop = await onlyLoop(project);
  expect(loop).toMatchObject({ status: "needs-review", failure_reason: "conflict in shared.txt line 2" });
  expect(await statuses(project)).toEqual({ A: "done", B: "open" });
  expect(project.built()).toHaveLength(2);
  expect(fixCalls(project)).toHaveLength(2);
  expect(project.git("show", `ralph/${loop.id}:shared.txt`)).toBe("one\nB\nthree");
  expect(project.git("-C", loop.location, "status", "--porcelain")).toBe("");
  expect(project.read("shared.txt")).toBe("one\nA\nthree\n");
  expect(project.read("notes.txt")).toBe("mine\n");
  expectCleanCheckout(project);
});

test.for(["", "; git commit -qam Merge"])("the agent fixes a conflict%s", async (then) => {
  const project = createClash({ fix: `printf 'one\\nA and B\\nthree\\n' > shared.txt${then}` });

  await ralphExits(0, project, PARALLEL);

  expect(fixCalls(project)).toMatchObject([{ title: "B", prompt: expect.stringContaining("shared.txt line 2") }]);
  expect(project.read("shared.txt")).toBe("one\nA and B\nthree\n");
  expect(savedRefs(project)).toEqual([]);
  expectCleanCheckout(project);
  expectNothingLeft(project);
});

const RESOLVE = "printf 'one\\nA and B\\nthree\\n' > shared.txt";
const OPINIONS = "[gates.llm_judge]\nenabled = true\n[gates.review]\nenabled = true";

/** The judge objects to any change that has the word "sloppy" in it, and scribbles in the tree as it does. */
const withOpinions = (options) =>
  createClash({
    config: OPINIONS,
    before: `case $RALPH_ROLE in
      judge) echo scribble >> shared.txt; case $prompt in *+sloppy*) echo "It is sloppy."; echo "JUDGE_SIGNAL: false";; *) echo "JUDGE_SIGNAL: true";; esac; exit;;
      review) echo SHIP; exit;;
    esac`,
    ...options,
  });

test("a resolved conflict meets the judge and the reviewer, and a merge that git made alone does not", async () => {
  const project = withOpinions({ fix: RESOLVE });

  await ralphExits(0, project, PARALLEL);

  const rolesOn = (title) => project.calls().flatMap((call) => (call.title === title ? call.role : []));
  expect(rolesOn("A")).toEqual(["build", "judge", "review"]);
  expect(rolesOn("B")).toEqual(["build", "judge", "review", "merge", "judge", "review"]);
  expect(project.calls().at(-2).prompt).toMatch(/Task 2: B.*conflict in shared.txt.*\n-A\n\+A and B\n/s);
  expect(project.calls().at(-2).prompt).not.toContain("B.txt");
  expect(project.read("shared.txt")).toBe("one\nA and B\nthree\n");
  expectCleanCheckout(project);
  expectNothingLeft(project);
});

test("the judge reads the fix that would land, not what a gate makes of it", async () => {
  const project = withOpinions({
    fix: `${RESOLVE}; echo sloppy > glue.txt`,
    gates: ["[ ! -e glue.txt ] || echo tidy > glue.txt"],
  });

  await ralphExits(1, project, PARALLEL);

  expect(await statuses(project)).toEqual({ A: "done", B: "open" });
});

test("a judge that gives no verdict on a fix pays for no second fix", async () => {
  const before = '[ "$RALPH_ROLE" != judge ] || { [[ $prompt = *"is a merge"* ]] || echo "JUDGE_SIGNAL: true"; exit; }';
  const project = createClash({ fix: RESOLVE, before, config: "[gates.llm_judge]\nenabled = true" });

  expect(await ralphExits(1, project, PARALLEL)).toContain("on the merged result, the judge gave no verdict");

  expect(fixCalls(project)).toHaveLength(1);
});

test.for([
  ["a resolved conflict", { fix: `${RESOLVE}; echo sloppy > glue.txt` }],
  ["a repaired gate", { ...TOGETHER, fix: "echo sloppy > glue.txt" }],
])("%s that the judge objects to goes back to the agent, and does not land", async ([, options]) => {
  const project = withOpinions(options);

  await ralphExits(1, project, PARALLEL);

  expect((await onlyLoop(project)).failure_reason).toBe("on the merged result, the judge objected: It is sloppy.");
  expect(fixCalls(project)[1].prompt).toContain("It is sloppy.");
  expect(await statuses(project)).toEqual({ A: "done", B: "open" });
  expect(project.exists("glue.txt")).toBe(false);
});

test("two changes that merge cleanly but fail together do not land", async () => {
  const project = createClash({ ...TOGETHER, fix: "echo idea >> idea.txt" });

  await ralphExits(1, project, PARALLEL);

  expect((await onlyLoop(project)).failure_reason).toMatch(
    /^on the merged result, the gate .* failed: A and B need glue$/,
  );
  expect(project.exists("B.txt")).toBe(false);
  expect(await statuses(project)).toEqual({ A: "done", B: "open" });
  expect(project.git("show", `${savedRefs(project)[0]}:idea.txt`)).toBe("idea\nidea");
  expectCleanCheckout(project);
});

test("the agent fixes a red gate from its output, and that call is charged to the task", async () => {
  const project = createClash({
    ...TOGETHER,
    format: "claude",
    change: "result Done 1",
    fix: "touch glue.txt; result Done 0.5",
  });

  await ralphExits(0, project, PARALLEL);

  expect(fixCalls(project)[0]?.prompt).toContain("A and B need glue");
  expect(project.git("ls-files", "*.txt")).toContain("glue.txt");
  expect(await project.json(["status"])).toMatchObject({ cost_usd: 2.5, tasks: [{ cost_usd: 1 }, { cost_usd: 1.5 }] });
});

test.for([
  ["aborts the merge", "git merge --abort", "gave the merge up"],
  ["resets to the target", "git reset -q --hard main", "gave the merge up"],
  ["puts back its own side", "git rm -qf A.txt", "dropped one side's changes to A.txt"],
  ["removes its own side", "git rm -qf B.txt", "dropped one side's changes to B.txt"],
])("an agent that %s gets green gates, and nothing lands", async ([, fix, reason]) => {
  const project = createClash({ ...TOGETHER, fix });

  await ralphExits(1, project, PARALLEL);

  expect((await onlyLoop(project)).failure_reason).toContain(reason);
  expect(project.git("ls-files", "?.txt")).toBe("A.txt");
  expect(project.git("show", `${ralphBranches(project)[0]}:B.txt`)).toBe("B");
});

test("a file that one side deleted is named, and fixing can be switched off", async () => {
  const project = createClash({
    change: 'if [ "$task" = A ]; then rm shared.txt; else echo four >> shared.txt; fi',
    config: "[parallel]\nmax_mend_attempts = 0",
  });

  await ralphExits(1, project, PARALLEL);

  expect((await onlyLoop(project)).failure_reason).toBe("conflict in shared.txt");
  expect(fixCalls(project)).toEqual([]);
});

test("no fixing starts past the cost cap", async () => {
  const project = createClash({ format: "claude", change: 'echo "$task" > shared.txt; result Done 1' });

  await ralphExits(2, project, [...PARALLEL, "--max-cost", "1.5"]);

  expect(fixCalls(project)).toEqual([]);
  expect((await onlyLoop(project)).failure_reason).toMatch(/^conflict in shared.txt .*not fixed: Reached the cost cap/);
});

test("a person fixes it in the worktree, and retry merges it", async () => {
  const project = createClash({ config: "[parallel]\nmax_mend_attempts = 0" });
  await ralphExits(1, project, PARALLEL);
  const { id } = await onlyLoop(project);
  const inWorktree = (script: string) => project.ralph(["loops", "attach", id], { stdin: script });

  expect(await ralphExits(1, project, ["loops", "retry", id])).toContain("conflict in shared.txt line 2");
  await inWorktree("git merge main");
  expect(await ralphExits(1, project, ["loops", "retry", id])).toContain("has an unfinished git merge");
  await inWorktree("echo both > shared.txt; git commit -qam Settle; echo loose > loose.txt");
  await ralphExits(0, project, ["loops", "retry", id]);

  expect(project.git("show", "main:shared.txt", "main:loose.txt")).toBe("both\nloose");
  expect(await statuses(project)).toEqual({ A: "done", B: "done" });
  expectCleanCheckout(project);
  expectNothingLeft(project);
});

test.for([
  ["drops what has landed", 'sed -i.bak "s/two/$task/" shared.txt; rm shared.txt.bak', 1, "one\nA\nthree\n"],
  ["holds that too", "{ echo A; [ $task = A ] || echo B; } >> shared.txt", 0, "one\ntwo\nthree\nA\nB\n"],
] as const)("a conflict is fixed with the branch's version, which %s", async ([, change, status, text]) => {
  const project = createClash({ change, fix: "git checkout --ours shared.txt" });

  const said = await ralphExits(status, project, PARALLEL);

  expect(said).toContain("conflict in shared.txt");
  expect(said.includes("dropped one side's changes to shared.txt")).toBe(status === 1);
  expect(project.read("shared.txt")).toBe(text);
});
