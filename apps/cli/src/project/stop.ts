import type { ResolvedLoop } from "@ralph/core/loops/resolve";
import { type StopMode, type Stopped, stopLoop } from "@ralph/core/loops/stop";
import type { Context } from "../context.ts";
import { findLoop, notRunning, type TargetArgs } from "./loop-target.ts";

type StoppedLoop = Stopped & { loop: ResolvedLoop };

export async function stopNamedLoop(context: Context, target: TargetArgs, mode: StopMode): Promise<StoppedLoop> {
  const loop = await findLoop(target, context);
  const stopped = await stopLoop(loop.project, loop.id, mode);
  if (!stopped) throw notRunning(loop);
  return { ...stopped, loop };
}

export function stoppedJson({ loop, outcome, alongWith }: StoppedLoop): object {
  return { id: loop.id, project: loop.project, outcome, along_with: alongWith };
}
