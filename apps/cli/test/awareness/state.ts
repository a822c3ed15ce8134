// State on disk for the tests of this folder.
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { registerProject } from "@ralph/core/projects";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { requireProgram } from "@ralph/testkit/requirements";

export const jsonl = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();

/** A known project. `files` are written after its commit, as Ralph's own are. */
export async function knownProject(sandbox, name, files = {}) {
  const project = sandbox.project({ "readme.md": "start\n" }, { name });
  project.write(files);
  await registerProject(sandbox.home, project.root);
  return project;
}

export function queueFile(...steps) {
  const records = steps.map(([id, event]) => ({ ts: minutesAgo(125), loop_id: id, event }));
  return { ".ralph/merge-queue.jsonl": jsonl(...records) };
}

export const registryFile = (...loops) => ({ ".ralph/loops.json": JSON.stringify({ loops }) });

/** A real worktree with one commit, as a finished loop leaves it. */
export function addWorktree(project, id, folder = `.worktrees/${id}`) {
  project.git("worktree", "add", "-q", "-b", `ralph/${id}`, folder);
  project.write({ [`${folder}/committed.txt`]: `work of ${id}\n` });
  project.git("-C", folder, "add", "-A");
  project.git("-C", folder, "commit", "-qm", "Work");
  return project.path(folder);
}

/** A living process that is no loop. */
export const bystander = (project) => project.spawn(["sleep", "600"]);

export const isRunning = ({ child }) => child.exitCode === null && child.signalCode === null;

/** Every path below `dir`, with its content and time of change. */
export function snapshot(dir) {
  return readdirSync(dir, { recursive: true })
    .sort()
    .map((name) => {
      const path = join(dir, name);
      const stats = lstatSync(path);
      const content = stats.isFile() ? readFileSync(path, "base64") : stats.isSymbolicLink() && readlinkSync(path);
      return { name, content, changedMs: stats.mtimeMs };
    });
}

/** Runs `ralph` on a terminal of 60 columns, through util-linux's `script`. */
export function onTerminal(project, script, words) {
  const command = `/bin/stty cols 60 rows 40; node '${RALPH_BIN}' ${words}`;
  return project.spawn([script, "-qec", command, "/dev/null"], { stdin: "open", env: { NO_COLOR: "1" } });
}

export function requireTerminal(context) {
  if (process.platform !== "linux") context.skip("only util-linux's `script` takes a command this way");
  return requireProgram(context, "script");
}
