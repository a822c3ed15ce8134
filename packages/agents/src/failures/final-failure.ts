import type { Agent } from "../agents/agent.ts";
import type { AgentExit, AgentFailure } from "../events.ts";
import type { Session } from "../session.ts";
import { classifyApiError, classifyStartUp, crashOf } from "./classify.ts";

/** Weighs what an agent last said against how it ended. `session` is absent where it printed no event. */
export function finalFailure(agent: Agent, session: Session | undefined, exit: AgentExit): AgentFailure | null {
  if (session?.forbidden) return session.forbidden;
  const failedByItself = !exit.endedByRalph && exit.code !== 0;
  const retried = exit.endedByRalph && !session?.finished && agent.silentRetry?.(exit.stderr, session?.timeMs ?? 0);
  if (retried) return classifyApiError(agent, { message: retried, otherwise: "outage" }, Date.now());
  if (!session) return failedByItself ? (classifyStartUp(agent, exit.stderr) ?? crashOf(exit)) : null;

  const { failure, retrying } = session;
  if (exit.endedByRalph) return (session.interrupted ? null : failure) ?? retrying;
  const status = exit.code === null ? undefined : agent.statusOfExit?.(exit.code);
  if (status && (!failure || failure.kind === "crash")) {
    return session.classify({ message: failure?.message ?? `The API answered ${status}`, status });
  }
  if (failure) return failure;
  return failedByItself && !session.finished ? (retrying ?? crashOf(exit)) : null;
}
