// What the tests of worktrees and merging share.
import { readdirSync } from "node:fs";
import { createLoop, until } from "@ralph/testkit/project";
import type { Project } from "@ralph/testkit/sandbox";
import type { LoopOptions, LoopProject } from "@ralph/testkit/scripted-loop";
import { expect } from "vitest";

/** Bash: waits until this many calls have begun, so that they really overlap. */
export const meet = (calls: number) => `until [ -e "$RECORDS/${calls}" ]; do sleep 0.02; done`;

/** Bash: waits until main has this file. */
export const afterMergeOf = (file: string) => `until git cat-file -e main:${file} 2>/dev/null; do sleep 0.05; done`;

/** Tasks A and B start together and write `change`; B's merge comes second. `fix` is the agent's part in it, and `before` starts every call. */
export function createClash({
  fix = "true",
  before = "",
  change = 'sed -i.bak "s/two/$task/" shared.txt; rm shared.txt.bak',
  ...options
}: LoopOptions & { fix?: string; before?: string; change?: string } = {}) {
  const agent = `
    ${before}
    if [ "$RALPH_ROLE" = merge ]; then ${fix}; exit; fi
    ${meet(2)}
    [ "$task" != B ] || ${afterMergeOf("A.txt")}
    ${change}; finish`;
  return createLoop({ tasks: ["A", "B"], agent, files: { "shared.txt": "one\ntwo\nthree\n" }, ...options });
}

export const linesOf = (text: string) => text.split("\n").filter(Boolean);

export const ralphBranches = (project: Project) =>
  linesOf(project.git("for-each-ref", "--format=%(refname:short)", "refs/heads/ralph/"));

export const savedRefs = (project: Project) =>
  linesOf(project.git("for-each-ref", "--format=%(refname)", "refs/ralph/saved/"));

export async function statuses(project: Project): Promise<Record<string, string>> {
  const { tasks } = await project.json(["status"]);
  return Object.fromEntries(tasks.map(({ title, status }: Record<string, string>) => [title, status]));
}

export const queueSteps = (project: Project) =>
  linesOf(project.read(".ralph/merge-queue.jsonl")).map((line) => JSON.parse(line).event.type);

export async function onlyLoop(project: Project) {
  const loops = await project.json(["loops", "list"]);
  expect(loops).toHaveLength(1);
  return loops[0];
}

export const untilCalls = (project: LoopProject, calls: number) => until(() => project.calls().length >= calls);

/** Runs `ralph`, and shows all that it printed if it ends with another status. */
export async function ralphExits(code: number, project: Project, args: string[]): Promise<string> {
  const result = await project.ralph(args);
  expect(result.code, result.all).toBe(code);
  return result.all;
}

export function expectNothingLeft(project: Project) {
  expect(linesOf(project.git("worktree", "list"))).toHaveLength(1);
  expect(ralphBranches(project)).toEqual([]);
  expect(readdirSync(project.path(".git/ralph/lanes"))).toEqual([]);
  if (project.exists(".git/ralph/spares")) expect(readdirSync(project.path(".git/ralph/spares"))).toEqual([]);
}

/** On its own branch, with nothing half done, and no change to a tracked file. */
export function expectCleanCheckout(project: Project) {
  expect(project.git("branch", "--show-current")).toBe("main");
  expect(project.exists(".git/MERGE_HEAD")).toBe(false);
  expect(project.git("status", "--porcelain", "--untracked-files=no")).toBe("");
}
