// Which project a call is about, and who makes it.
import { join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { runningLoops } from "@ralph/core/loops/registry";
import { agentRole } from "@ralph/core/operations/caller";
import { planNotes } from "@ralph/core/state/journal";
import { isFolder } from "@ralph/core/system/files";
import { isInOwnNamespace, type ProcessIdentity } from "@ralph/core/system/process-identity";
import { describeProcess, type ProcessRow } from "@ralph/core/system/process-table";
import { listSome } from "@ralph/core/system/text";
import { resolveWorkspace, type Workspace } from "@ralph/core/workspace";
import { type Context, inProject } from "../context.ts";
import { knownProjects, namedProject } from "../project/scope.ts";

/** The surroundings of a command that was typed in that project. */
export async function openProject(server: Context, project: string | undefined): Promise<Context> {
  const cwd = project === undefined ? await folderAround(server) : await namedProject(server, project);
  const context = { ...inProject(server, cwd), cwd };
  const [workspace, { env }] = [context.workspace(), server];
  if (agentRole({ workspace, env })) return context;
  // The agent of another project is a user here, and its variables would lead back to that project.
  const { RALPH_WORKSPACE_ROOT, RALPH_EVENTS_FILE, RALPH_LOOP_ID, ...asUser } = env;
  return { ...context, env: { ...asUser, ...variablesOfLoopAbove(workspace) } };
}

/** Clients start their servers anywhere, and the home folder's `.ralph` is no project's. */
async function folderAround(context: Context): Promise<string> {
  const { root, gitDir } = resolveWorkspace(context.cwd);
  if (gitDir || (root !== context.home && isFolder(join(root, ".ralph")))) return context.cwd;
  const names = (await knownProjects(context, true)).map(({ name }) => name);
  throw new RalphError(`The server was started in ${root}, which is no project.`, {
    hint: `Give "project": a path${names.length > 0 ? `, or one of ${listSome(names, 20)}` : ""}.`,
  });
}

/**
 * Codex passes its servers none of the variables by which a loop's agent is known.
 * Such a server still descends from the loop's process.
 */
function variablesOfLoopAbove({ root, projectRoot }: Workspace): NodeJS.ProcessEnv {
  const running = runningLoops(projectRoot);
  const ancestors = running.length > 0 ? ancestorsOf(process.ppid) : [];
  const isAbove = (other: ProcessIdentity | null): boolean =>
    other !== null && isInOwnNamespace(other) && ancestors.some(({ pid }) => pid === other.pid);
  const loops = running.filter(({ process, foreign }) => !foreign && isAbove(process));
  const loop = loops.find(({ worktreePath }) => worktreePath === root) ?? loops[0];
  if (!loop) return {};
  const isPlan = planNotes.all(resolveWorkspace(root)).some(({ loopId }) => loopId === loop.id);
  return { RALPH_ROLE: isPlan ? "plan" : "build", RALPH_WORKSPACE_ROOT: root, RALPH_LOOP_ID: loop.id };
}

function ancestorsOf(pid: number): ProcessRow[] {
  const row = describeProcess(pid);
  return row ? [row, ...ancestorsOf(row.parent)] : [];
}
