import { addCost, type TaskRecord } from "@ralph/core/state/schema";

/** What one model of one agent has done, over all tasks. */
export interface ModelReport {
  agent: string;
  /** Null for the default of an agent that does not name it. */
  model: string | null;
  tasks: number;
  iterations: number;
  /** The tasks whose first attempt it made, and those of them that passed with it. */
  firstTries: number;
  firstTriesPassed: number;
  /** Of its iterations, their judge and reviewer included. */
  costUsd: number | null;
  tokens: number;
}

/** In the order in which the list first meets them. */
export function reportOnModels(records: readonly TaskRecord[]): ModelReport[] {
  const reports = new Map<string, ModelReport>();
  for (const { agent, model, iterations, cost_usd, tokens, first_try } of records.flatMap(
    ({ models }) => models ?? [],
  )) {
    // It was refused, or met a limit, before it had done anything.
    if (iterations === 0 && !cost_usd && tokens === 0) continue;
    const key = JSON.stringify([agent, model]);
    const sum = reports.get(key);
    reports.set(key, {
      agent,
      model,
      tasks: (sum?.tasks ?? 0) + 1,
      iterations: (sum?.iterations ?? 0) + iterations,
      firstTries: (sum?.firstTries ?? 0) + Number(first_try !== undefined),
      firstTriesPassed: (sum?.firstTriesPassed ?? 0) + Number(first_try === true),
      costUsd: addCost(sum?.costUsd ?? null, cost_usd),
      tokens: (sum?.tokens ?? 0) + tokens,
    });
  }
  return [...reports.values()];
}
