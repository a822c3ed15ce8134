import { requirePerson } from "@ralph/core/operations/caller";
import type { Context } from "../context.ts";

export function refuseAgents({ env, workspace }: Context, command: string): void {
  requirePerson({ env, workspace: workspace() }, command);
}
