import { type Answer, fragments, inputTokens, type ModelApi, newId, type Reply } from "./model-api.ts";

interface Schema {
  type?: string;
  enum?: unknown[];
  properties?: Record<string, Schema>;
}

interface Body {
  tools?: { functionDeclarations?: unknown[] }[];
  contents: { role: string; parts: { text?: string }[] }[];
  generationConfig?: { responseJsonSchema?: Schema };
}

const refusal = (code: number, status: string, message: string, ...details: object[]): Answer => ({
  status: code,
  body: { error: { code, message, status, details } },
});

const detail = (type: string, fields: object): object => ({
  "@type": `type.googleapis.com/google.rpc.${type}`,
  ...fields,
});

const SMALLEST_VALUES: Record<string, unknown> = { array: [], boolean: false, integer: 1, number: 0 };

function smallestValue(schema: Schema): unknown {
  if (schema.enum) return schema.enum[0];
  const type = String(schema.type).toLowerCase();
  if (type !== "object") return SMALLEST_VALUES[type] ?? "OK";
  return Object.fromEntries(Object.entries(schema.properties ?? {}).map(([key, value]) => [key, smallestValue(value)]));
}

const partsOf = ({ thinking, text, calls }: Reply): object[] => [
  ...(thinking ? [{ text: thinking, thought: true }] : []),
  ...fragments(text).map((fragment) => ({ text: fragment })),
  ...calls.map(({ name, input }) => ({ functionCall: { name, args: input }, thoughtSignature: "bW9jaw==" })),
];

function chunk({ model, usage }: Reply, responseId: string, parts: object[], last: boolean): object {
  const candidate = { index: 0, content: { role: "model", parts } };
  if (!last) return { responseId, modelVersion: model, candidates: [candidate] };
  return {
    responseId,
    modelVersion: model,
    candidates: [{ ...candidate, finishReason: "STOP" }],
    usageMetadata: {
      promptTokenCount: inputTokens(usage),
      cachedContentTokenCount: usage.cacheRead,
      candidatesTokenCount: usage.output - usage.reasoning,
      thoughtsTokenCount: usage.reasoning,
      totalTokenCount: inputTokens(usage) + usage.output,
    },
  };
}

export const gemini: ModelApi<Body> = {
  offersTools: (body) => Boolean(body.tools?.some((tool) => tool.functionDeclarations?.length)),
  userTexts: (body) =>
    body.contents.filter(({ role }) => role === "user").flatMap(({ parts }) => parts.map((part) => part.text ?? "")),
  aside(body) {
    const schema = body.generationConfig?.responseJsonSchema;
    return schema ? JSON.stringify(smallestValue(schema)) : "OK";
  },
  translate(tool) {
    if ("shell" in tool)
      return { name: "run_shell_command", input: { command: tool.shell, description: tool.description } };
    if ("read" in tool) return { name: "read_file", input: { file_path: tool.read } };
    if ("write" in tool) return { name: "write_file", input: { file_path: tool.write, content: tool.content } };
    const input = {
      file_path: tool.edit,
      instruction: "Replace the text.",
      old_string: tool.old,
      new_string: tool.new,
    };
    return { name: "replace", input };
  },
  errors: {
    auth: () => refusal(401, "UNAUTHENTICATED", "Request had invalid authentication credentials."),
    billing: () =>
      refusal(
        429,
        "RESOURCE_EXHAUSTED",
        "You exceeded your current quota.",
        detail("QuotaFailure", { violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel-FreeTier" }] }),
      ),
    rate_limit: (resetIn) =>
      refusal(
        429,
        "RESOURCE_EXHAUSTED",
        "Too many requests per minute.",
        detail("RetryInfo", { retryDelay: `${resetIn}s` }),
      ),
    usage_limit(resetIn) {
      const wait = `${Math.floor(resetIn / 3600)}h${Math.floor(resetIn / 60) % 60}m${resetIn % 60}s`;
      return refusal(
        429,
        "RESOURCE_EXHAUSTED",
        `You have exhausted your capacity on this model. Your quota will reset after ${wait}.`,
        detail("ErrorInfo", { reason: "QUOTA_EXHAUSTED", domain: "cloudcode-pa.googleapis.com" }),
        detail("RetryInfo", { retryDelay: `${resetIn}s` }),
      );
    },
    overloaded: () => refusal(503, "UNAVAILABLE", "The model is overloaded. Please try again later."),
    server: () => refusal(500, "INTERNAL", "Internal error encountered."),
    too_long: () =>
      refusal(
        400,
        "INVALID_ARGUMENT",
        "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
      ),
  },
  whole: (reply) => chunk(reply, newId("resp"), partsOf(reply), true),
  stream(reply) {
    const id = newId("resp");
    return partsOf(reply).map((part, index, all) => ({ data: chunk(reply, id, [part], index === all.length - 1) }));
  },
};
