import type { AgentOutcome, SpendingQuery } from "@ralph/agents/events";
import { sumKnown } from "@ralph/agents/fields";
import { warn } from "../events.ts";
import type { ExecContext } from "../exec/executor.ts";
import { OutputTail } from "../exec/output-tail.ts";

const TIMEOUT_MS = 30_000;

type Spending = Pick<AgentOutcome, "costUsd" | "tokens">;

/** Adds what the agent's stream left out. A stop does not cancel it, since the cap holds for the next run too. */
export async function withUnseenSpending(
  seen: Spending,
  query: SpendingQuery | null,
  agent: string,
  { exec, cwd, env, emit }: ExecContext,
): Promise<Spending> {
  const stdout = new OutputTail();
  const onStdout = (chunk: Buffer): void => stdout.push(chunk);
  if (query?.argv) await exec.run({ argv: query.argv, agent, cwd, env, timeoutMs: TIMEOUT_MS, onStdout });
  const unseen = query?.read(stdout.text());
  if (unseen === null) warn(emit, "The agent did not say what its sub-agents have spent, so no cap counts that.");
  return { costUsd: sumKnown(seen.costUsd, unseen?.costUsd), tokens: sumKnown(seen.tokens, unseen?.tokens || null) };
}
