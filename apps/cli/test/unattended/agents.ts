// Pieces of bash for scripted agents that speak Claude Code's format.
import type { LoopProject } from "@ralph/testkit/scripted-loop";

const say = (line: object): string => `echo '${JSON.stringify(line).replaceAll("'", `'"'"'`)}'`;

/** Ends the call as Claude Code does on an error from the API. */
function apiError(error: string, status: number, text: string, cost = 0): string {
  const message = { model: "<synthetic>", content: [{ type: "text", text }] };
  const result = { type: "result", subtype: "success", is_error: true, api_error_status: status, result: text };
  return `${say({ type: "assistant", error, message })}; ${say({ ...result, total_cost_usd: cost })}; exit 1`;
}

export const outage = (cost = 0): string => apiError("server_error", 529, "API Error: 529 Overloaded", cost);
export const BAD_KEY = apiError("authentication_failed", 401, "Invalid API key");
export const EMPTY_ACCOUNT = apiError("billing_error", 400, "Credit balance is too low");

/** A usage limit that lifts in so many seconds. That time goes to $RECORDS/reset. */
export const usageLimit = (seconds: number): string => `
  reset=$(($(date +%s) + ${seconds})); echo $reset > "$RECORDS/reset"
  echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$reset'}}'
  ${apiError("rate_limit", 429, "You've hit your 5-hour limit")}`;

export const backgroundTasks = (count: number): string =>
  say({ type: "system", subtype: "background_tasks_changed", tasks: Array(count).fill({ task_id: "t" }) });

export const TOOL_CALL = say({
  type: "assistant",
  message: { id: "m", content: [{ type: "tool_use", id: "t", name: "Bash", input: { command: "make" } }] },
});

export const codexTurn = (tokens: number): string =>
  say({ type: "turn.completed", usage: { input_tokens: tokens, output_tokens: 0 } });

/** Starts a process that ignores SIGTERM and lives as long as the sandbox. Its pid goes to $RECORDS/pids. */
export const stubborn = (wrapper = ""): string =>
  `${wrapper} /bin/sh -c 'trap "" TERM HUP; echo $$ >> "$0/pids"; while [ -d "$0" ]; do /bin/sleep 0.2; done' "$RECORDS" &`;

export const HANG = "await_release never";

export function recorded(project: LoopProject, name: string): string[] {
  const file = `${project.records}/${name}`;
  return project.exists(file) ? project.read(file).split("\n").slice(0, -1) : [];
}

export const recordedPids = (project: LoopProject): number[] => recorded(project, "pids").map(Number);
