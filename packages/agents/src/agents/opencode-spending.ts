import { parseJson } from "@ralph/core/system/fields";
import type { SpendingQuery } from "../events.ts";
import { asAmount, asFields, asList } from "../fields.ts";

const TOKENS = "tokens_input + tokens_output + tokens_reasoning + tokens_cache_read + tokens_cache_write";

/** Each sub-agent is a session of its own, which only opencode's database shows. */
export function subAgentSpending(argv: readonly string[], sessionId: string): SpendingQuery {
  const query = `with recursive below(id) as (
      select id from session where parent_id = '${sessionId.replaceAll("'", "''")}'
      union select session.id from session join below on session.parent_id = below.id)
    select total(cost) as cost, total(${TOKENS}) as tokens from session where id in below`;
  const program = argv.slice(0, Math.max(0, argv.lastIndexOf("run")));
  return { argv: program.length > 0 ? [...program, "db", query, "--format", "json"] : null, read };
}

function read(stdout: string): ReturnType<SpendingQuery["read"]> {
  const row = asFields(asList(parseJson(stdout))[0]);
  const tokens = asAmount(row.tokens);
  // Zero is what it stores for a model whose price it does not know.
  return tokens === null ? null : { costUsd: asAmount(row.cost) || null, tokens };
}
