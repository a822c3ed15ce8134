// Whether a person or a loop's own agent asks for something.
import { RalphError } from "../errors.ts";
import { unlessMissing } from "../system/errno.ts";
import { resolveWorkspace, type Workspace } from "../workspace.ts";

export interface Caller {
  workspace: Workspace;
  env: NodeJS.ProcessEnv;
}

/** The caller's role, where it is an agent or gate of this project. In a scratch project of its own it is a user. */
export function agentRole({ env, workspace }: Caller): string | null {
  const { RALPH_ROLE: role, RALPH_WORKSPACE_ROOT: root } = env;
  if (!role || !root) return null;
  return unlessMissing(() => resolveWorkspace(root))?.projectRoot === workspace.projectRoot ? role : null;
}

/** For commands that take a person's word, with which an agent could get round the checks. */
export function requirePerson(caller: Caller, command: string): void {
  if (!agentRole(caller)) return;
  throw new RalphError(`ralph ${command} is for people, and was called by an agent of this project's loop.`, {
    hint: "Claim a finished task as your prompt says, and Ralph will check it. If it cannot be done, say why in your last message.",
  });
}
