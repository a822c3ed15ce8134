import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { anthropic } from "./anthropic.ts";
import { gemini } from "./gemini.ts";
import type { Answer, ModelApi, Reply } from "./model-api.ts";
import { openai } from "./openai.ts";
import { DEFAULT_USAGE, type ModelRequest, playScenario, type Scenario, type Turn } from "./scenario.ts";

function apiFor(path: string): ModelApi<unknown> | undefined {
  if (path.endsWith("/messages")) return anthropic;
  if (path.endsWith("/responses")) return openai;
  return /:(?:streamG|g)enerateContent$/.test(path) ? gemini : undefined;
}

function send(response: ServerResponse, answer: Answer, { headers, dropAfter }: Turn = {}): void {
  if ("status" in answer) {
    response.writeHead(answer.status, { "content-type": "application/json", ...answer.headers, ...headers });
    response.end(JSON.stringify(answer.body));
    return;
  }
  response.writeHead(200, { "content-type": "text/event-stream", ...headers });
  const text = answer.events
    .slice(0, dropAfter)
    .map(({ event, data }) => `${event ? `event: ${event}\n` : ""}data: ${JSON.stringify(data)}\n\n`)
    .join("");
  if (dropAfter === undefined) response.end(text);
  else response.write(text, () => response.socket?.end());
}

const mistake = (status: number, message: string): Answer => ({
  status,
  body: { type: "error", error: { type: "invalid_request_error", message: `Mock model: ${message}` } },
});

/** A scripted stand-in for the three providers' APIs. It does not listen yet. File paths are relative to `root`. */
export function createMockModel(scenario: Scenario, root: string): { server: Server; requests: ModelRequest[] } {
  const nextTurn = playScenario(scenario);
  const requests: ModelRequest[] = [];

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ""] = (request.url ?? "").split("?");
    if (/count_?tokens$/i.test(path)) {
      return send(response, {
        status: 200,
        body: { input_tokens: DEFAULT_USAGE.input, totalTokens: DEFAULT_USAGE.input },
      });
    }
    const api = request.method === "POST" && apiFor(path);
    if (!api) return send(response, mistake(404, `${path} is not served.`));

    const body = (await json(request)) as { model?: string; stream?: boolean };
    const model = body.model ?? /models\/([^:]+)/.exec(path)?.[1] ?? "";
    let turn: Turn = { text: api.aside?.(body) ?? "OK" };
    if (api.offersTools(body)) {
      const logged = { model, prompt: api.userTexts(body).join("\n"), body };
      requests.push(logged);
      turn = nextTurn(logged);
    }
    if (turn.hang) return;
    await sleep(turn.delayMs ?? 0, undefined, { ref: false });

    if (turn.status) return send(response, { status: turn.status, body: turn.body ?? {} }, turn);
    if (turn.error) {
      return send(response, api.errors[turn.error](turn.resetIn ?? (turn.error === "usage_limit" ? 7200 : 1)), turn);
    }
    const reply: Reply = {
      model,
      thinking: turn.thinking ?? "",
      text: turn.text ?? "",
      calls: (turn.tools ?? []).map((tool) =>
        "name" in tool ? { input: {}, ...tool } : api.translate(tool, body, root),
      ),
      usage: { ...DEFAULT_USAGE, ...turn.usage },
    };
    const streams = body.stream || path.includes(":stream");
    send(response, streams ? { events: api.stream(reply) } : { status: 200, body: api.whole(reply) }, turn);
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else send(response, mistake(400, String(error)));
    });
  });
  // As behind a proxy that lets no WebSocket through.
  server.on("upgrade", (_, socket) => socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n"));
  // Closing an idle connection races with the CLI's next request, and the retry would take a turn.
  server.keepAliveTimeout = 0;
  return { server, requests };
}
