import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Finished } from "../sandbox.ts";
import { ATTEMPTS, COST_PER_CALL, type Job, USERS_FILES } from "./job.ts";

interface TaskStatus {
  id: string;
  title: string;
  status: string;
  verified: boolean;
  attempts: number;
  cost_usd: number | null;
}

const LEFTOVER = /\.lock$|\.lockdir|\.tmp$|^\.git\/ralph\/(runs|lanes|spares)\/./;

export const linesOf = (text: string): string[] => text.split("\n").filter(Boolean);

function recorded({ project }: Job, name: string): string[] {
  const file = join(project.records, name);
  return project.exists(file) ? linesOf(project.read(file)) : [];
}

const committedIds = ({ project }: Pick<Job, "project">): string[] =>
  linesOf(project.git("log", "main", "--format=%(trailers:key=Ralph-Task,valueonly)"));

/** What must hold even between a crash and the next run. */
export async function faultsAfterCrash(job: Pick<Job, "project">): Promise<string[]> {
  const { tasks }: { tasks: TaskStatus[] } = await job.project.json(["status"]);
  const committed = committedIds(job);
  return tasks
    .filter(({ id, status }) => status === "done" && !committed.includes(id))
    .map(({ title }) => `status shows ${title} as done, with no commit`);
}

/** What must hold once a run has reached the end. `lostCalls` is how many calls' cost the crashes may have hidden. */
export async function faultsAtEnd(job: Job, last: Finished, lostCalls: number): Promise<string[]> {
  const { tasks }: { tasks: TaskStatus[] } = await job.project.json(["status"]);
  const ended = last.code === 1 && last.stdout.includes("1 task is blocked");
  return [
    ...(ended ? [] : [`the last run ended with status ${last.code}, and not on the blocked task`]),
    ...recorded(job, "faults"),
    ...taskFaults(job, tasks),
    ...lostWork(job),
    ...treeFaults(job),
    ...costFaults(job, tasks, lostCalls),
    ...leftovers(job),
  ];
}

function* taskFaults(job: Job, tasks: TaskStatus[]): Iterable<string> {
  const { project, titles, listFile, listIsTracked } = job;
  const committed = committedIds(job);
  const lists = [project.read(listFile), ...(listIsTracked ? [project.git("show", `main:${listFile}`)] : [])];
  for (const [index, title] of titles.entries()) {
    const task = tasks[index];
    const wanted = { hopeless: "blocked", waits: "open" }[title] ?? "done";
    const done = wanted === "done";
    const commits = committed.filter((id) => id === task?.id).length;
    if (task?.status !== wanted) yield `${title} is ${task?.status}, not ${wanted}`;
    if (commits !== Number(done)) yield `${title} has ${commits} commits`;
    if (done && !task?.verified) yield `${title} is not verified`;
    if (task?.attempts !== (ATTEMPTS[title] ?? 1)) yield `${title} has used ${task?.attempts} attempts`;
    if (lists.some((list) => list.includes(`[x] ${title}`) !== done)) yield `the list has the wrong mark on ${title}`;
  }
}

function* lostWork(job: Job): Iterable<string> {
  const { project } = job;
  const branches = linesOf(project.git("for-each-ref", "--format=%(refname:short)", "refs/heads/ralph/blocked/"));
  if (branches.length !== 1) yield `the blocked work is on ${branches.length} branches`;
  const search = (ref: string): string[] =>
    linesOf(project.git("grep", "-e", "^call ", "-e", "^old$", "-e", "^new$", ref)).map((line) =>
      line.slice(ref.length + 1).replace(".work:", " "),
    );
  const [onMain, setAside] = [search("main"), branches.flatMap(search)];
  for (const line of recorded(job, "written")) {
    if (!(line.startsWith("hopeless") ? setAside : onMain).includes(line)) yield `the work "${line}" is lost`;
  }
  if (!onMain.includes("kept.txt:new") || onMain.includes("old.txt:old")) yield "the work of tidies is lost";
}

function* treeFaults({ project, listFile, listIsTracked }: Job): Iterable<string> {
  const users = Object.keys(USERS_FILES);
  for (const [file, text] of Object.entries(USERS_FILES)) {
    if (!project.exists(file) || project.read(file) !== text) yield `${file} is not as the user left it`;
  }
  const allowed = /^(\.ralph\/ralph\.toml|check|(old|kept|style)\.txt|commits\.more|lies\.bad|(?!hopeless)\w+\.work)$/;
  for (const file of new Set(linesOf(project.git("log", "main", "--format=", "--name-only")))) {
    if (!allowed.test(file) && !(listIsTracked && file === listFile)) yield `${file} was committed`;
  }
  for (const line of linesOf(project.git("status", "--porcelain", "--untracked-files=all"))) {
    const file = line.slice(3);
    const expected =
      users.includes(file) || file === listFile || /^(report\.log|\.ralph\/(\.gitignore|progress\.md))$/.test(file);
    if (!expected || !/^[ ?]/.test(line)) yield `git status shows "${line}"`;
  }
  if (project.git("branch", "--show-current") !== "main") yield "the checkout has left main";
  if (linesOf(project.git("worktree", "list")).length !== 1) yield "a worktree is left";
}

function* costFaults(job: Job, tasks: TaskStatus[], lostCalls: number): Iterable<string> {
  const charged = recorded(job, "charged");
  let missing = 0;
  for (const { title, cost_usd } of tasks) {
    const [booked, made] = [(cost_usd ?? 0) / COST_PER_CALL, charged.filter((other) => other === title).length];
    if (booked > made) yield `${title} was charged for ${booked} calls, and made ${made}`;
    missing += made - booked;
  }
  if (missing > lostCalls) yield `${missing} calls were not charged`;
  const total = JSON.parse(job.project.read(".ralph/state.json")).spent[job.listFile].cost_usd / COST_PER_CALL;
  if (total !== charged.length - missing)
    yield `the total counts ${total} calls, the tasks ${charged.length - missing}`;
}

export function leftovers({ project }: Pick<Job, "project">): string[] {
  return [project.root, project.sandbox.home, String(project.sandbox.env.TMPDIR)]
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }))
    .filter((path) => LEFTOVER.test(path))
    .map((path) => `${path} is left`);
}
