import { readFileSync, writeFileSync } from "node:fs";
import { text as readAll } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { defineCommand } from "../command.ts";

interface Plan {
  /** Each edit replaces a text in a file, or appends to it where that text is "". */
  edits: [file: string, from: string, to: string][];
  says: string;
}

const add = (code: string, check: string): Plan["edits"] => [
  ["cart.js", "", `\n${code}\n`],
  ["test.js", "", `${check}\n`],
];

const UNROUNDED = "(cents * (100 - percent)) / 100";

/** It fixes its mistake only when the prompt shows it the failure, as a real agent would. */
function planFor(task: string | undefined, prompt: string): Plan {
  if (task === "1") {
    const code = "exports.total = (items) => items.reduce((sum, item) => sum + item.cents * item.quantity, 0);";
    return {
      edits: add(code, 'check("total", cart.total([{ cents: 250, quantity: 2 }]), 500);'),
      says: "Added total().\nEvidence: cart.js:3",
    };
  }
  if (task === "2" && prompt.includes("expected 849, got 849.15")) {
    return {
      edits: [["cart.js", UNROUNDED, `Math.floor(${UNROUNDED})`]],
      says: "The gate was right: I had not rounded.\nEvidence: cart.js:5",
    };
  }
  if (task === "2") {
    const code = `exports.discount = (cents, percent) => ${UNROUNDED};`;
    return {
      edits: add(code, 'check("discount", cart.discount(999, 15), 849);'),
      says: "Added discount(). All tests pass!",
    };
  }
  const code = 'exports.format = (cents) => "$" + (cents / 100).toFixed(2);';
  return {
    edits: add(code, 'check("format", cart.format(1250), "$12.50");'),
    says: "Added format().\nEvidence: cart.js:7",
  };
}

/** Stands in for a model in the demo. It edits real files, and reports as Claude Code does. */
export const command = defineCommand({
  options: (parser) => parser.option("pause", { type: "number", default: 0 }),

  async run({ pause }, { env, output }) {
    const { edits, says } = planFor(env.RALPH_TASK_ID, await readAll(process.stdin));
    const print = (record: object): void =>
      output.line(JSON.stringify({ session_id: `demo-${process.pid}`, ...record }));
    const speak = (type: string, block: object): void => print({ type, message: { content: [block] } });
    let calls = 0;
    async function useTool(name: string, input: object, act: () => string): Promise<void> {
      const id = `call-${process.pid}-${++calls}`;
      speak("assistant", { type: "tool_use", id, name, input });
      await sleep(pause);
      speak("user", { type: "tool_result", tool_use_id: id, content: act() });
    }

    print({ type: "system", subtype: "init", model: "a script" });
    await useTool("Read", { file_path: "cart.js" }, () => readFileSync("cart.js", "utf8"));
    const title = env.RALPH_TASK_TITLE;
    for (const [file, from, to] of [...edits, [env.RALPH_TASK_FILE ?? "", `[ ] ${title}`, `[x] ${title}`] as const]) {
      await useTool("Edit", { file_path: file, old_string: from, new_string: to }, () => {
        const before = readFileSync(file, "utf8");
        writeFileSync(file, from ? before.replace(from, () => to) : before + to);
        return "Edited.";
      });
    }
    speak("assistant", { type: "text", text: says });
    await sleep(pause);
    print({ type: "result", subtype: "success", is_error: false, result: says, total_cost_usd: 0 });
  },
});
