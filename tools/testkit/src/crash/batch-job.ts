// A job that is mostly merging: a long queue with one branch that fails on main, and more tasks that join it.
import { readdirSync, rmSync } from "node:fs";
import type { Finished, Sandbox } from "../sandbox.ts";
import { type LoopProject, scriptedLoop } from "../scripted-loop.ts";
import { leftovers, linesOf } from "./invariants.ts";

const QUEUED = ["q1", "q2", "q3", "q4", "q5", "q6", "q7", "q8"];
const LATER = ["n1", "n2", "n3", "n4"];
const TITLES = [...QUEUED, ...LATER];
const LIST = ".ralph/PRD.md";

const listOf = (titles: string[]): string => titles.map((title) => `- [ ] ${title}\n`).join("");

// Each task also edits its own line of one file, which so differs between the merges of one batch.
const AGENT = `
[ "$RALPH_ROLE" = build ] || { touch glue.txt; exit; }
sed "s/^$task open/$task done/" board > board.new && mv board.new board
finish`;

/** It notes each set of files that it has passed. */
const gateAgainst = (bad: string): string =>
  `if [ -e rule.txt -a -e ${bad}.txt -a ! -e glue.txt ]; then echo no glue; exit 1; fi; echo *.txt >> "$HOME/passed"`;

export async function createBatchJob(sandbox: Sandbox, random: () => number): Promise<LoopProject> {
  const project = scriptedLoop(sandbox, {
    tasks: listOf(QUEUED),
    agent: AGENT,
    gates: [gateAgainst(QUEUED[Math.floor(random() * QUEUED.length)] ?? "")],
    files: { board: TITLES.map((title) => `${title} open\n\n\n`).join("") },
  });
  // Files in the way of every merge fill the queue.
  project.write(Object.fromEntries(QUEUED.map((title) => [`${title}.txt`, "mine\n"])));
  await project.ralph(["run", "--max-workers", String(QUEUED.length)]);
  for (const title of QUEUED) rmSync(project.path(`${title}.txt`));
  project.write({ "rule.txt": "", [LIST]: listOf(TITLES) });
  project.git("add", "rule.txt", LIST);
  project.git("commit", "-qm", "Add a rule");
  return project;
}

/** Whether the journal has several branches in the middle of a merge. */
export function isInBatch(project: LoopProject): boolean {
  const files = readdirSync(project.path(".git/ralph/lanes")).filter((name) => name.endsWith(".json"));
  const phases = files.map((name) => JSON.parse(project.read(`.git/ralph/lanes/${name}`)).state.phase);
  return phases.filter((phase) => ["merging", "landing", "landed"].includes(phase)).length > 1;
}

export async function batchFaults(project: LoopProject, last: Finished): Promise<string[]> {
  const { tasks }: { tasks: { id: string; title: string; verified: boolean }[] } = await project.json(["status"]);
  const faults = last.code === 0 ? [] : [`the last run ended with status ${last.code}`];
  const committed = linesOf(project.git("log", "main", "--format=%(trailers:key=Ralph-Task,valueonly)"));
  const merged = linesOf(project.git("log", "main", "--first-parent", "--merges", "--format=%s"));
  const [list, board] = [project.git("show", `main:${LIST}`), project.git("show", "main:board")];
  for (const title of TITLES) {
    const task = tasks.find((each) => each.title === title);
    const commits = committed.filter((id) => id === task?.id).length;
    const merges = merged.filter((subject) => subject.includes(title)).length;
    if (commits !== 1 || merges !== 1) faults.push(`${title} has ${commits} commits and ${merges} merges`);
    if (!task?.verified || !list.includes(`[x] ${title}`)) faults.push(`${title} is not verified and ticked`);
    if (!board.includes(`${title} done`)) faults.push(`the work of ${title} is lost`);
  }
  if (QUEUED.some((title) => project.built().filter((other) => other === title).length > 1))
    faults.push("a queued task was begun again");

  const passed = linesOf(project.read(`${project.sandbox.home}/passed`));
  // All but the first two commits, which are the user's.
  for (const commit of linesOf(project.git("rev-list", "--walk-reflogs", "main")).slice(0, -2)) {
    const files = linesOf(project.git("ls-tree", "--name-only", commit)).filter((file) => file.endsWith(".txt"));
    if (!passed.includes(files.join(" "))) faults.push(`main moved to ${commit}, on which no gate had passed`);
  }
  for (const line of linesOf(project.git("status", "--porcelain", "--", ".", ":!.ralph")))
    faults.push(`git status shows "${line}"`);
  if (linesOf(project.git("worktree", "list")).length !== 1) faults.push("a worktree is left");
  if (project.git("for-each-ref", "refs/heads/ralph")) faults.push("a branch is left");
  return [...faults, ...leftovers({ project })];
}
