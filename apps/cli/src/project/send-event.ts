import { runningLoops } from "@ralph/core/loops/registry";
import { type Emission, type Emitted, emit } from "@ralph/core/operations/emit";
import type { Context } from "../context.ts";
import { agentWorkspace, type ScopeArgs } from "./scope.ts";

type Address = ScopeArgs & { loop?: string };

/** Sends an event to the loop or the project that was named, else to the caller's own. */
export async function sendEvent(context: Context, to: Address, event: Emission): Promise<Emitted> {
  const emitted = await (to.loop === undefined ? sendToProject : sendToLoop)(context, to, event);
  for (const warning of emitted.warnings) context.output.warn(warning);
  return emitted;
}

async function sendToProject(context: Context, to: Address, event: Emission): Promise<Emitted> {
  return emit(
    { workspace: await agentWorkspace(to, context), env: to.project === undefined ? context.env : {} },
    event,
  );
}

async function sendToLoop(context: Context, to: Address, event: Emission): Promise<Emitted> {
  const { findLoop, notRunning } = await import("./loop-target.ts");
  const loop = await findLoop({ ...to, id: to.loop }, context);
  if (!runningLoops(loop.project).some(({ id }) => id === loop.id)) throw notRunning(loop);
  return emit({ workspace: { root: loop.project, projectRoot: loop.project }, env: {} }, { ...event, loopId: loop.id });
}
