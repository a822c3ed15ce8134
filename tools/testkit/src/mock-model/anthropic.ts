import { resolve } from "node:path";
import {
  type Answer,
  epochIn,
  fragments,
  type ModelApi,
  namedEvent,
  newId,
  type Reply,
  type ServerEvent,
} from "./model-api.ts";
import type { NativeCall } from "./scenario.ts";

interface Body {
  tools?: { name: string }[];
  messages: { role: string; content: string | { text?: string }[] }[];
}

type Block =
  | { type: "thinking"; thinking: string; signature: string }
  | { type: "text"; text: string }
  | { type: "tool_use"; id: string; name: string; input: unknown };

type Translate = ModelApi<Body>["translate"];

const refusal = (status: number, type: string, message: string, headers: Record<string, string> = {}): Answer => ({
  status,
  body: { type: "error", error: { type, message } },
  headers,
});

function claudeCall(tool: Parameters<Translate>[0], root: string): NativeCall {
  if ("shell" in tool) return { name: "Bash", input: { command: tool.shell, description: tool.description } };
  if ("read" in tool) return { name: "Read", input: { file_path: resolve(root, tool.read) } };
  if ("write" in tool) return { name: "Write", input: { file_path: resolve(root, tool.write), content: tool.content } };
  return { name: "Edit", input: { file_path: resolve(root, tool.edit), old_string: tool.old, new_string: tool.new } };
}

function opencodeCall(tool: Parameters<Translate>[0], root: string): NativeCall {
  if ("shell" in tool) return { name: "bash", input: { command: tool.shell, description: tool.description ?? "Run" } };
  if ("read" in tool) return { name: "read", input: { filePath: resolve(root, tool.read) } };
  if ("write" in tool) return { name: "write", input: { filePath: resolve(root, tool.write), content: tool.content } };
  return { name: "edit", input: { filePath: resolve(root, tool.edit), oldString: tool.old, newString: tool.new } };
}

function copilotCall(tool: Parameters<Translate>[0], root: string): NativeCall {
  if ("shell" in tool) return opencodeCall(tool, root);
  if ("read" in tool) return { name: "view", input: { path: resolve(root, tool.read) } };
  if ("write" in tool) return { name: "create", input: { path: resolve(root, tool.write), file_text: tool.content } };
  return { name: "edit", input: { path: resolve(root, tool.edit), old_str: tool.old, new_str: tool.new } };
}

const QWEN_NAMES: Record<string, string> = {
  Bash: "run_shell_command",
  Read: "read_file",
  Write: "write_file",
  Edit: "edit",
};

function qwenCall(tool: Parameters<Translate>[0], root: string): NativeCall {
  const { name, input } = claudeCall(tool, root);
  return { name: QWEN_NAMES[name] ?? name, input };
}

/** By a tool that tells the CLI from those after it. */
const TRANSLATORS = Object.entries({ view: copilotCall, bash: opencodeCall, run_shell_command: qwenCall });

function blocksOf({ thinking, text, calls }: Reply): Block[] {
  return [
    ...(thinking ? [{ type: "thinking", thinking, signature: "bW9jaw==" } as const] : []),
    ...(text ? [{ type: "text", text } as const] : []),
    ...calls.map(({ name, input }) => ({ type: "tool_use", id: newId("toolu"), name, input }) as const),
  ];
}

function messageOf(reply: Reply): { content: Block[]; stop_reason: string; usage: object; [field: string]: unknown } {
  return {
    id: newId("msg"),
    type: "message",
    role: "assistant",
    model: reply.model,
    content: blocksOf(reply),
    stop_reason: reply.calls.length > 0 ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: {
      input_tokens: reply.usage.input,
      cache_creation_input_tokens: reply.usage.cacheWrite,
      cache_read_input_tokens: reply.usage.cacheRead,
      output_tokens: reply.usage.output,
    },
  };
}

function blockEvents(block: Block, index: number): ServerEvent[] {
  const events = (empty: object, deltas: object[]): ServerEvent[] => [
    namedEvent("content_block_start", { index, content_block: { ...block, ...empty } }),
    ...deltas.map((delta) => namedEvent("content_block_delta", { index, delta })),
    namedEvent("content_block_stop", { index }),
  ];
  switch (block.type) {
    case "text":
      return events(
        { text: "" },
        fragments(block.text).map((text) => ({ type: "text_delta", text })),
      );
    case "thinking":
      return events({ thinking: "", signature: "" }, [
        { type: "thinking_delta", thinking: block.thinking },
        { type: "signature_delta", signature: block.signature },
      ]);
    case "tool_use":
      return events({ input: {} }, [{ type: "input_json_delta", partial_json: JSON.stringify(block.input) }]);
  }
}

/** The Messages API, for Claude Code, opencode, Copilot CLI and Qwen Code. */
export const anthropic: ModelApi<Body> = {
  offersTools: (body) => Boolean(body.tools?.length),
  userTexts: (body) =>
    body.messages
      .filter(({ role }) => role === "user")
      .flatMap(({ content }) => (typeof content === "string" ? [content] : content.map((block) => block.text ?? ""))),
  translate: (tool, body, root) =>
    (TRANSLATORS.find(([own]) => body.tools?.some(({ name }) => name === own))?.[1] ?? claudeCall)(tool, root),
  errors: {
    auth: () => refusal(401, "authentication_error", "invalid x-api-key"),
    billing: () => refusal(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."),
    rate_limit: (resetIn) =>
      refusal(429, "rate_limit_error", "Too many requests per minute.", { "retry-after": String(resetIn) }),
    usage_limit: (resetIn) =>
      refusal(429, "rate_limit_error", "This request would exceed your account's rate limit. Please try again later.", {
        "retry-after": String(resetIn),
        "anthropic-ratelimit-unified-status": "rejected",
        "anthropic-ratelimit-unified-reset": String(epochIn(resetIn)),
        "anthropic-ratelimit-unified-representative-claim": resetIn > 5 * 3600 ? "seven_day" : "five_hour",
      }),
    overloaded: () => refusal(529, "overloaded_error", "Overloaded"),
    server: () => refusal(500, "api_error", "Internal server error"),
    too_long: () => refusal(400, "invalid_request_error", "prompt is too long: 1200000 tokens > 1000000 maximum"),
  },
  whole: messageOf,
  stream(reply) {
    const message = messageOf(reply);
    const { content, stop_reason, usage } = message;
    // As on the real API, the true output count comes only at the end.
    const opening = { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
    return [
      namedEvent("message_start", { message: opening }),
      ...content.flatMap(blockEvents),
      namedEvent("message_delta", { delta: { stop_reason, stop_sequence: null }, usage }),
      namedEvent("message_stop"),
    ];
  },
};
