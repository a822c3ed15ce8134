import { randomUUID } from "node:crypto";

// Lines with the fields and the mix of sizes of Claude Code's stream: about 1 KB each on average.

const SESSION = randomUUID();
const SOURCE = 'export const total = (items) => items.reduce((sum, { price }) => sum + price, 0); // "cents"\n';

const envelope = (): object => ({
  parent_tool_use_id: null,
  session_id: SESSION,
  uuid: randomUUID(),
  timestamp: new Date().toISOString(),
});

function assistant(block: object): string {
  const usage = {
    input_tokens: 100,
    cache_creation_input_tokens: 200,
    cache_read_input_tokens: 9000,
    output_tokens: 1,
  };
  const message = {
    id: `msg_${randomUUID()}`,
    type: "message",
    role: "assistant",
    model: "claude-bench",
    content: [block],
  };
  return `${JSON.stringify({ type: "assistant", message: { ...message, stop_reason: null, usage }, ...envelope() })}\n`;
}

export const textLine = (text: string): string => assistant({ type: "text", text });

const TOOLS: [name: string, input: object, output: string][] = [
  ["Read", { file_path: "/srv/shop/src/cart.ts" }, SOURCE.repeat(35)],
  ["Edit", { file_path: "/srv/shop/src/cart.ts", old_string: SOURCE, new_string: SOURCE.repeat(3) }, "Updated."],
  ["Bash", { command: "npm test -- cart", description: "Run the tests" }, "ok 1 - adds up the cart\n".repeat(50)],
];

/** Line `index` of an endless session. Each line makes one event. */
function sessionLine(index: number): string {
  const step = index % (TOOLS.length * 2 + 1);
  const tool = TOOLS[step >> 1];
  if (!tool) return textLine("The tests pass, so I will look at the next part of the cart.");
  const [name, input, output] = tool;
  if (step % 2 === 0) return assistant({ type: "tool_use", id: `toolu_${index}`, name, input });
  const content = [{ type: "tool_result", tool_use_id: `toolu_${index - 1}`, content: output }];
  return `${JSON.stringify({ type: "user", message: { role: "user", content }, ...envelope() })}\n`;
}

export const sessionLines = (from: number, count: number): string =>
  Array.from({ length: count }, (_, offset) => sessionLine(from + offset)).join("");
