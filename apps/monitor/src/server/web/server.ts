import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, ServerResponse } from "node:http";
import { RalphError } from "@ralph/core/errors";
import { hasCode, messageOf } from "@ralph/core/system/errno";
import { WebSocketServer } from "ws";
import type { Settings } from "../config/settings.ts";
import type { Fleet } from "../feed/fleet.ts";
import type { Broadcast } from "./broadcast.ts";
import { refusalOf } from "./guard.ts";
import { replyText } from "./reply.ts";
import { createRoutes } from "./routes.ts";
import { snapshotParts } from "./snapshot.ts";

/** Room for a search that is far too long, so that it is told why it is refused. */
const LARGEST_REQUEST_BYTES = 256 * 1024;

const SAFETY_HEADERS = new Map([
  // The page brings the rest of its policy with it.
  ["Content-Security-Policy", "frame-ancestors 'none'"],
  ["X-Content-Type-Options", "nosniff"],
  ["Cross-Origin-Resource-Policy", "same-origin"],
  ["Referrer-Policy", "no-referrer"],
]);

export async function startWebServer(settings: Settings, fleet: Fleet, broadcast: Broadcast): Promise<Server> {
  const routes = createRoutes(fleet, broadcast);
  const server = createServer({ maxHeaderSize: LARGEST_REQUEST_BYTES }, (request, response) => {
    response.setHeaders(SAFETY_HEADERS);
    const refusal = refusalOf(request.headers, settings);
    if (refusal) return replyText(response, 403, refusal);
    routes(request, response).catch((error) =>
      response.headersSent ? response.destroy() : replyText(response, 500, messageOf(error)),
    );
  });

  // Browsers have nothing to say, so they are allowed next to nothing.
  const webSockets = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: 1024 });
  server.on("upgrade", (request, socket, head) => {
    socket.on("error", () => socket.destroy());
    if (request.headers.upgrade?.toLowerCase() !== "websocket") return answerWithoutUpgrade(server, request);
    const [path, query] = (request.url ?? "").split("?");
    const status = refusalOf(request.headers, settings) ? "403 Forbidden" : path === "/ws" ? null : "404 Not Found";
    if (status) return void socket.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`, () => socket.destroy());
    webSockets.handleUpgrade(request, socket, head, (webSocket) =>
      broadcast.add(webSocket, socket, snapshotParts(fleet, new URLSearchParams(query))),
    );
  });

  await once(server.listen(settings.port, settings.host), "listening").catch((error) => {
    throw explainListen(error, settings);
  });
  return server;
}

/** Node hands over every offer to upgrade, and some clients offer HTTP/2 with each request. */
function answerWithoutUpgrade(server: Server, request: IncomingMessage): void {
  const { socket } = request;
  const response = new ServerResponse(request);
  response.shouldKeepAlive = false;
  response.assignSocket(socket);
  socket.on("drain", () => response.emit("drain"));
  response.on("finish", () => socket.destroySoon());
  server.emit("request", request, response);
}

function explainListen(cause: unknown, { host, port }: Settings): RalphError {
  const say = (message: string, hint: string): RalphError => new RalphError(message, { hint, cause });
  if (hasCode(cause, "EADDRINUSE")) {
    return say(
      `Port ${port} is in use.`,
      "A monitor may be running there already. Otherwise choose another with --port.",
    );
  }
  if (hasCode(cause, "EACCES")) return say(`You may not listen on port ${port}.`, "Choose one above 1023 with --port.");
  return say(
    `The monitor cannot listen on ${host}: ${messageOf(cause)}`,
    "--host takes an address of this machine, or 0.0.0.0 for all of them.",
  );
}
