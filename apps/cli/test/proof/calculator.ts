import { createLoop } from "@ralph/testkit/project";

export const testOf = (name, expression, expected) =>
  `require("node:test").test("${name}", () => require("node:assert").equal(require("../calc").${expression}, ${expected}));\n`;

/** Shell lines for an agent. */
export const write = (file, text) =>
  `mkdir -p "$(dirname '${file}')"; cat > '${file}' <<'END'\n${text.trimEnd()}\nEND\n`;
export const BREAK_ADD = "sed -i.bak 's/a + b/a * b/' calc.js; rm calc.js.bak\n";
export const ADD_MUL = "echo 'exports.mul = (a, b) => a * b;' >> calc.js\n";
export const TEST_MUL = write("test/mul.test.js", testOf("mul", "mul(2, 3)", 6));

/** An agent that does `work`, and as the judge gives `verdict`. */
export const judged = (verdict, work) =>
  `if [ $RALPH_ROLE = judge ]; then echo 'JUDGE_SIGNAL: ${verdict}'; exit; fi\n${work}\ntick`;

/** A project with two tests under node:test. Its gate counts its own runs. */
export function createCalculator({ work, verdict = true, files, ...options }) {
  const project = createLoop({
    gates: ["echo >> ../gate-runs; sh check.sh"],
    loop: { max_attempts_per_task: 1 },
    agent: judged(verdict, work),
    files: {
      "check.sh": "node --test test/*.js\n",
      "calc.js": "exports.add = (a, b) => a + b;\nexports.negate = (a) => -a;\n",
      "test/add.test.js": testOf("add", "add(1, 2)", 3),
      "test/negate.test.js": testOf("negate", "negate(1)", -1),
      ...files,
    },
    ...options,
  });
  return {
    ...project,
    /** Beside the one before the first task, and the claim's own. */
    extraGateRuns: () => project.read("../gate-runs").length - 2,
    judgeCalls: () => project.calls().filter(({ role }) => role === "judge"),
  };
}

/** Runs the loop, and gives what it printed and its tasks. */
export async function runAndRead(project, flags = []) {
  const { code, all } = await project.ralph(["run", ...flags]);
  const { tasks } = await project.json(["status"]);
  return { code, all, tasks, task: tasks[0] };
}
