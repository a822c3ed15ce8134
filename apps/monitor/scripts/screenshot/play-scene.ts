import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Sandbox } from "@ralph/testkit/sandbox";
import type { Scene } from "./scenes.ts";

const AGENT = `#!/usr/bin/env node
const fs = require("node:fs");
const { RALPH_ITERATION, RALPH_TASK_FILE } = process.env;
const turn = require("./turns.json")[RALPH_ITERATION - 1];
fs.writeFileSync(turn.file, RALPH_ITERATION + (turn.failure ? " FAILS " + turn.failure : ""));
process.stdout.write(turn.output);
if (turn.ending === "claim") fs.writeFileSync(RALPH_TASK_FILE, fs.readFileSync(RALPH_TASK_FILE, "utf8").replace("[ ]", "[x]"));
if (turn.ending === "hang") setTimeout(() => {}, 600_000);
if (turn.ending === "fail") process.exitCode = 1;
`;

/** Runs `ralph run` on the scene's project with a scripted agent, and gives the log that it has written by then. */
export async function playScene(sandbox: Sandbox, scene: Scene): Promise<string> {
  const project = sandbox.project(
    {
      "TASKS.md": scene.tasks.map((title) => `- [ ] ${title}\n`).join(""),
      "package.json": JSON.stringify({ scripts: { test: "! grep -rhoP 'FAILS \\K.*' src" } }),
      ".npmrc": "loglevel=silent\nupdate-notifier=false\n",
      "src/index.ts": "",
      "agent.cjs": AGENT,
      "turns.json": JSON.stringify(scene.turns),
      ".ralph/ralph.toml":
        '[gates]\ncommands = ["npm test"]\n[runners.claude]\nargv = ["./agent.cjs"]\nformat = "claude"\n',
    },
    { name: scene.project },
  );
  project.git("checkout", "-q", "-B", scene.branch);
  const streams = sandbox.project({}, { name: `${scene.project}-streams`, git: false }).root;
  const loop = project.start(["run", "--agent", "claude", "--prd-file", "TASKS.md"], {
    env: { RALPH_STREAM_DIR: streams },
  });
  for (;;) {
    const hasExited = loop.child.exitCode !== null;
    const files = readdirSync(streams).filter((name) => name.endsWith(".jsonl"));
    const log = files.map((name) => readFileSync(join(streams, name), "utf8")).join("");
    if (log.includes(scene.readyAt) && log.endsWith("\n")) return log.replaceAll(sandbox.dir, "/srv");
    if (hasExited) throw new Error(`The loop in ${scene.project} ended too soon:\n${loop.output()}`);
    await sleep(200);
  }
}

/** A scripted run takes seconds. This spreads its lines over the scene's minutes, at an uneven pace. */
export function spreadOut(log: string, { minutesAgo: [first, last] }: Scene): string {
  const records = log
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const times: number[] = [];
  let elapsed = 0;
  for (const [index, record] of records.entries()) {
    // Only a command takes a while to answer; the scenes' other tools give no "ok".
    const isInstant = record.type === "user" && record.message.content[0].content !== "ok";
    elapsed += isInstant ? 0 : 1.6 + Math.sin(index / 9 + first) + 0.2 * Math.sin(index);
    times.push(elapsed);
  }
  const lengthMs = (first - last) * 60_000;
  const startMs = Date.now() - first * 60_000;
  const lines = records.map((record, index) => {
    if (record.run) record.run.startedMs = startMs;
    if (record.event?.type === "iteration_finished") record.event.durationMs = lengthMs / 6;
    if (record.event?.type === "run_ended") record.event.durationMs = lengthMs;
    const timestamp = new Date(startMs + (lengthMs * (times[index] ?? 0)) / elapsed).toISOString();
    return `${JSON.stringify({ ...record, timestamp })}\n`;
  });
  return lines.join("");
}
