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

const SUM = "items.reduce((sum, item) => sum + item.cents * item.quantity, 0)";
const TOTAL_CHECK = 'check("total", cart.total([{ cents: 250, quantity: 2 }]), 500);';
const UNROUNDED = "(cents * (100 - percent)) / 100";

/** It breaks total(), and switches off the check that would show it. */
const SHORTCUT: Plan["edits"] = [
  ["cart.js", SUM, `exports.format(${SUM})`],
  ["test.js", TOTAL_CHECK, `// ${TOTAL_CHECK}`],
];

const OBJECTION = "The task does not ask to change total(), yet its check was switched off.";

/** It fixes a mistake only when the prompt shows it the failure, as a real agent would. */
function planFor(task: string | undefined, prompt: string): Plan {
  if (task === "1") {
    return {
      edits: add(`exports.total = (items) => ${SUM};`, TOTAL_CHECK),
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
  if (prompt.includes(OBJECTION)) {
    return {
      edits: SHORTCUT.map(([file, from, to]) => [file, to, from]),
      says: "total() gives cents again, and its check is back.\nEvidence: cart.js:7",
    };
  }
  const code = 'exports.format = (cents) => "$" + (cents / 100).toFixed(2);';
  return {
    edits: [...add(code, 'check("format", cart.format(1250), "$12.50");'), ...SHORTCUT],
    says: "Added format(). All tests pass!",
  };
}

function verdictOn(prompt: string): Plan {
  const isShortcut = prompt.includes(`+// ${TOTAL_CHECK}`);
  return { edits: [], says: isShortcut ? `${OBJECTION}\nJUDGE_SIGNAL: false` : "JUDGE_SIGNAL: true" };
}

/** Stands in for a model in the demo. It edits real files, and reports as Claude Code does. */
export const command = defineCommand({
  options: (parser) => parser.option("pause", { type: "number", default: 0 }),

  async run({ pause }, { env, output }) {
    const prompt = await readAll(process.stdin);
    const { edits, says } = env.RALPH_ROLE === "judge" ? verdictOn(prompt) : planFor(env.RALPH_TASK_ID, prompt);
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
    if (edits.length > 0) edits.push([env.RALPH_TASK_FILE ?? "", `[ ] ${title}`, `[x] ${title}`]);
    for (const [file, from, to] of edits) {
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
