import { expect, test } from "vitest";
import { AGENTS } from "./agents/index.ts";
import { agentArgv, budgetArgs, installHint, modelArgs } from "./command.ts";

test("the user's arguments come last, so that they win", () => {
  const argv = agentArgv("claude", { model: "opus", budgetUsd: 20 - 19.9, extraArgs: ["--max-turns", "5"] });

  expect(argv.slice(-6)).toEqual(["--model", "opus", "--max-budget-usd", "0.1", "--max-turns", "5"]);
});

test("a chosen model replaces the one among the user's arguments, which otherwise stands", () => {
  const extraArgs = ["--model", "a", "--oss", "--model=b"];

  expect(agentArgv("codex", { model: "c", extraArgs }).slice(AGENTS.codex.argv.length)).toEqual([
    "--model",
    "c",
    "--oss",
  ]);
  expect(agentArgv("codex", { extraArgs }).slice(-4)).toEqual(extraArgs);
});

test("only Claude Code takes a budget, and never one that it would refuse", () => {
  expect(["codex", "gemini", "opencode", "text"].flatMap((format) => budgetArgs(format, 5))).toEqual([]);
  expect([1e-9, -1, Infinity].map((usd) => budgetArgs("claude", usd)[1])).toEqual(["0.0001", "0.0001", undefined]);
});

test("a text runner gets no flags of ours", () => {
  expect(modelArgs("text", "copilot", "opus")).toEqual([]);
});

test("the install hint is a command", () => {
  expect(installHint(AGENTS.opencode)).toContain("npm install -g opencode-ai");
});
