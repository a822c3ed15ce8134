import { expect, test } from "vitest";
import { agentArgv } from "./command.ts";
import { upgradeStockRunner } from "./stock-runner.ts";

const upgrade = (command, model) => upgradeStockRunner(command.split(" "), model)?.args;

test.for([
  ["claude -p", "claude", {}],
  ["claude -p --model=opus", "claude", { model: "opus" }],
  ["codex exec --full-auto -", "codex", {}],
  ["/opt/bin/codex exec -m big --full-auto --json -c a=b -", "codex", { model: "big", extraArgs: ["-c", "a=b"] }],
])("%s becomes the built-in command", ([command, agent, options]) => {
  expect(upgrade(command)).toEqual(agentArgv(agent, options).slice(1));
});

test("a chosen model replaces the runner's, since Codex refuses two", () => {
  expect(upgrade("codex exec --full-auto -m big -", "small")).toEqual(agentArgv("codex", { model: "small" }).slice(1));
});

test("a runner that limits what the agent may do gains no more rights", () => {
  expect(upgrade("claude -p --allowedTools Edit")).toBeUndefined();
  expect(upgrade("codex exec --json")).toBeUndefined();
  expect(upgrade("codex exec --full-auto -s workspace-write").join(" ")).not.toMatch(/bypass|full-auto/);
});
