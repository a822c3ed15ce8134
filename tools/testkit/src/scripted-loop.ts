import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Files, Project, Sandbox } from "./sandbox.ts";

/** Shell functions and variables for an agent's script. */
const PRELUDE = String.raw`
prompt=$(cat; echo .); prompt=${"$"}{prompt%.}
call=1; until mkdir "$RECORDS/$call" 2>/dev/null; do call=$((call + 1)); done
printf '%s' "$prompt" > "$RECORDS/$call/prompt"
printf '%s\t%s\t%s\t%s\t%s\n' "$call" "$RALPH_ROLE" "$RALPH_TASK_ID" "$RALPH_TASK_TITLE" "$$" >> "$RECORDS/calls"
task=$RALPH_TASK_TITLE
# Ticks the Markdown task of that title; by default the agent's own.
tick() {
  local text; text=$(cat "$RALPH_TASK_FILE"; echo .); text=${"$"}{text%.}
  printf '%s' "${"$"}{text/"[ ] ${"$"}{1:-$task}"/[x] ${"$"}{1:-$task}}" > "$RALPH_TASK_FILE"
}
# Does the task: writes <title>.txt and ticks it.
finish() { echo "$task" > "$task.txt"; tick; }
# Blocks until the test has made that file with release().
await_release() { until [ -e "$RECORDS/release-$1" ]; do sleep 0.05; done; }
# A Claude Code result line: text, cost.
result() { printf '{"type":"result","subtype":"success","is_error":false,"result":"%s","total_cost_usd":%s}\n' "$1" "${"$"}{2:-0}"; }
`;

export interface Call {
  role: string;
  taskId: string;
  title: string;
  pid: number;
  prompt: string;
}

export interface LoopProject extends Project {
  /** The agent's calls so far, in order. */
  calls(): Call[];
  /** The task title of each build call. */
  built(): string[];
  /** Lets an `await_release <name>` in the agent go on. */
  release(name: string): void;
  /** A folder outside the project that the agent knows as $RECORDS. */
  records: string;
}

export interface LoopOptions {
  /** Titles, or a whole Markdown list; null for a project with no list. */
  tasks?: string[] | string | null;
  /** Bash. It has $call (from 1), $task, $prompt, $RECORDS, tick, finish, await_release and result. */
  agent?: string;
  format?: "text" | "claude" | "codex" | "gemini" | "opencode";
  gates?: string[];
  /** Keys of the [loop] table. */
  loop?: Record<string, unknown>;
  /** More TOML. It follows the [gates] table's `commands`. */
  config?: string;
  files?: Files;
  name?: string;
}

/** A committed project whose agent is a bash script that records each call. */
export function scriptedLoop(sandbox: Sandbox, options: LoopOptions = {}): LoopProject {
  const { tasks = ["A"], agent = "finish", format = "text", gates = ["true"], name = "app" } = options;
  const records = join(sandbox.dir, `records-${name}`);
  mkdirSync(records);
  const script = join(records, "agent.sh");
  const loop = Object.entries({ agent: "script", ...options.loop }).map(
    ([key, value]) => `${key} = ${JSON.stringify(value)}`,
  );
  const config = [
    `[loop]\n${loop.join("\n")}`,
    `[runners.script]\nargv = ${JSON.stringify([script])}\nformat = "${format}"`,
    `[gates]\ncommands = ${JSON.stringify(gates)}\n${options.config ?? ""}\n`,
  ];
  const list = Array.isArray(tasks)
    ? `# Plan\n\n## Tasks\n\n${tasks.map((title) => `- [ ] ${title}\n`).join("")}`
    : tasks;
  const project = sandbox.project(
    { ".ralph/ralph.toml": config.join("\n\n"), ...(list === null ? {} : { ".ralph/PRD.md": list }), ...options.files },
    { name },
  );
  project.write({
    [script]: `#!/usr/bin/env bash\nRECORDS='${records.replaceAll("'", "'\\''")}'\n${PRELUDE}\n${agent}\n`,
  });

  function calls(): Call[] {
    const log = join(records, "calls");
    const lines = existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1) : [];
    return lines.map((line) => {
      const [number = "", role = "", taskId = "", title = "", pid] = line.split("\t");
      return { role, taskId, title, pid: Number(pid), prompt: readFileSync(join(records, number, "prompt"), "utf8") };
    });
  }
  return {
    ...project,
    records,
    calls,
    built: () => calls().flatMap(({ role, title }) => (role === "build" ? title : [])),
    release: (gate) => project.write({ [join(records, `release-${gate}`)]: "" }),
  };
}
