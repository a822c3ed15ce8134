import { shellQuote } from "../../../../packages/core/src/system/text.ts";
import {
  type Answer,
  epochIn,
  fragments,
  inputTokens,
  type ModelApi,
  namedEvent,
  newId,
  type Reply,
} from "./model-api.ts";
import type { NativeCall } from "./scenario.ts";

interface Tool {
  name?: string;
  /** Where it is a namespace. */
  tools?: Tool[];
}

interface Body {
  tools?: Tool[];
  input: {
    type?: string;
    role?: string;
    tools?: Tool[];
    content?: string | { text?: string; encrypted_content?: string }[];
  }[];
}

interface Item {
  type: string;
  id: string;
  [field: string]: unknown;
}

const refusal = (status: number, error: object, headers: Record<string, string> = {}): Answer => ({
  status,
  body: { error },
  headers,
});

const toolsOf = (body: Body): Tool[] =>
  [body, ...body.input].flatMap((holder) => holder.tools ?? []).flatMap((tool) => tool.tools ?? tool);

/** Newer models reach their tools through a JavaScript `exec` tool; older ones call them directly. */
const callIn = (body: Body, name: string, input: unknown): NativeCall =>
  toolsOf(body).some((tool) => tool.name === "exec")
    ? { name: "exec", input: `text(await tools.${name}(${JSON.stringify(input)}));` }
    : { name, input };

const marked = (mark: string, text: string): string => text.replace(/\n$/, "").replace(/^/gm, mark);

function callItem({ name, namespace, input }: NativeCall): Item {
  const kind =
    typeof input === "string"
      ? { type: "custom_tool_call", input }
      : { type: "function_call", arguments: JSON.stringify(input) };
  return { id: newId("fc"), call_id: newId("call"), name, namespace, ...kind };
}

function responseOf({ model, thinking, text, calls, usage }: Reply): { output: Item[]; [field: string]: unknown } {
  const reasoning = { type: "reasoning", id: newId("rs"), summary: [{ type: "summary_text", text: thinking }] };
  const content = [{ type: "output_text", text, annotations: [] }];
  const message = { type: "message", id: newId("msg"), role: "assistant", content };
  return {
    id: newId("resp"),
    object: "response",
    status: "completed",
    model,
    output: [...(thinking ? [reasoning] : []), ...(text ? [message] : []), ...calls.map(callItem)],
    usage: {
      input_tokens: inputTokens(usage),
      input_tokens_details: { cached_tokens: usage.cacheRead },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: usage.reasoning },
      total_tokens: inputTokens(usage) + usage.output,
    },
  };
}

/** The Responses API, for Codex. */
export const openai: ModelApi<Body> = {
  offersTools: (body) => toolsOf(body).length > 0,
  userTexts: (body) =>
    body.input
      .filter(({ role, type }) => role === "user" || type === "agent_message")
      .flatMap(({ content = [] }) =>
        typeof content === "string" ? [content] : content.map((part) => part.text ?? part.encrypted_content ?? ""),
      ),
  translate(tool, body) {
    const patch = (change: string): NativeCall =>
      callIn(body, "apply_patch", `*** Begin Patch\n${change}\n*** End Patch\n`);
    if ("shell" in tool) return callIn(body, "exec_command", { cmd: tool.shell });
    if ("read" in tool) return callIn(body, "exec_command", { cmd: `cat ${shellQuote(tool.read)}` });
    if ("write" in tool) return patch(`*** Add File: ${tool.write}\n${marked("+", tool.content)}`);
    return patch(`*** Update File: ${tool.edit}\n@@\n${marked("-", tool.old)}\n${marked("+", tool.new)}`);
  },
  errors: {
    auth: () =>
      refusal(401, { type: "invalid_request_error", code: "invalid_api_key", message: "Incorrect API key provided." }),
    billing: () =>
      refusal(429, {
        type: "insufficient_quota",
        code: "insufficient_quota",
        message: "You exceeded your current quota.",
      }),
    rate_limit: (resetIn) =>
      refusal(
        429,
        {
          type: "tokens",
          code: "rate_limit_exceeded",
          message: `Rate limit reached. Please try again in ${resetIn}s.`,
        },
        { "retry-after": String(resetIn) },
      ),
    usage_limit: (resetIn) =>
      refusal(429, {
        type: "usage_limit_reached",
        message: "The usage limit has been reached",
        plan_type: "plus",
        resets_at: epochIn(resetIn),
        resets_in_seconds: resetIn,
      }),
    overloaded: () =>
      refusal(503, { type: "server_error", code: "server_is_overloaded", message: "The server is overloaded." }),
    server: () => refusal(500, { type: "server_error", code: null, message: "Internal server error" }),
    // This API reports an overflow inside a stream that began well.
    too_long() {
      const error = {
        code: "context_length_exceeded",
        message: "Your input exceeds the context window of this model.",
      };
      return { events: [namedEvent("response.failed", { response: { id: newId("resp"), status: "failed", error } })] };
    },
  },
  whole: responseOf,
  stream(reply) {
    const response = responseOf(reply);
    const itemEvents = response.output.flatMap((item, output_index) => {
      const isMessage = item.type === "message";
      return [
        namedEvent("response.output_item.added", { output_index, item: isMessage ? { ...item, content: [] } : item }),
        ...fragments(isMessage ? reply.text : "").map((delta) =>
          namedEvent("response.output_text.delta", { output_index, item_id: item.id, content_index: 0, delta }),
        ),
        namedEvent("response.output_item.done", { output_index, item }),
      ];
    });
    return [
      namedEvent("response.created", { response: { ...response, status: "in_progress", output: [], usage: null } }),
      ...itemEvents,
      namedEvent("response.completed", { response }),
    ];
  },
};
