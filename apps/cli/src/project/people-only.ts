import { RalphError } from "@ralph/core/errors";
import { unlessMissing } from "@ralph/core/system/errno";
import { resolveWorkspace } from "@ralph/core/workspace";
import type { Context } from "../context.ts";

/** The caller's role, where it is an agent or gate of this project. In a scratch project of its own it is a user. */
export function agentRole({ env, workspace }: Context): string | null {
  const { RALPH_ROLE: role, RALPH_WORKSPACE_ROOT: root } = env;
  if (!role || !root) return null;
  return unlessMissing(() => resolveWorkspace(root))?.projectRoot === workspace().projectRoot ? role : null;
}

/** For commands that take a person's word, with which an agent could get round the checks. */
export function refuseAgents(context: Context, command: string): void {
  if (!agentRole(context)) return;
  throw new RalphError(`ralph ${command} is for people, and was called by an agent of this project's loop.`, {
    hint: "Claim a finished task as your prompt says, and Ralph will check it. If it cannot be done, say why in your last message.",
  });
}
