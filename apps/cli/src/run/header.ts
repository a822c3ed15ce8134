import type { LoopEvent } from "@ralph/agents/loop-events";
import { lacksTestGate } from "@ralph/core/scaffold/test-gate";
import { oneLine } from "@ralph/core/system/text";
import type { Output } from "../output/output.ts";

export function describeGates(root: string, gates: readonly string[]): string {
  if (gates.length === 0) return "none: with no test gate, only Verify: commands can prove a task";
  return `${gates.join(" · ")}${lacksTestGate(root, gates) ? " (no test gate: these run no tests)" : ""}`;
}

/** What the user is walking away from: the agent, what it works on, what checks it, and what stops it. */
export function runHeader(output: Output, run: Extract<LoopEvent, { type: "run_started" }>): string[] {
  const { done, total, blocked } = run.progress;
  const facts = [
    [
      "Agent",
      `${run.agent}, which runs without permission prompts${run.isSandboxed ? ", in the sandbox" : ""}${run.workers > 1 && !run.fleet ? ` (${run.workers} at once)` : ""}`,
    ],
    ...(run.fleet ? [["Fleet", `${run.fleet}; the work goes through origin, under refs/ralph/fleet/`]] : []),
    run.mode === "tasks"
      ? ["Tasks", `${run.source}, ${done} of ${total} done${blocked > 0 ? `, ${blocked} blocked` : ""}`]
      : ["Prompt", run.source ?? "given as text"],
    ["Gates", describeGates(run.root, run.gates)],
    ["Limits", run.limits.join(", ")],
  ];
  return [
    `${output.style("bold", `Ralph · ${oneLine(run.project)}`)}${output.style("dim", ` · ${run.branch} · ${run.loopId}`)}`,
    ...facts.map(([label = "", text = ""]) => `  ${output.style("dim", label.padEnd(7))}${oneLine(text, 2000)}`),
    "",
  ];
}
