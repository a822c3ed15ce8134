import type { IncomingMessage, ServerResponse } from "node:http";
import { SNAPSHOT_SIZE } from "../../lib/protocol.ts";
import { type Fleet, totalsOf } from "../feed/fleet.ts";
import type { Broadcast } from "./broadcast.ts";
import { createPageHandler } from "./page.ts";
import { eventListParts } from "./snapshot.ts";

export type Routes = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

function reply(response: ServerResponse, status: number, type: string, body: string | Buffer): void {
  response.writeHead(status, { "Content-Type": type, "Cache-Control": "no-store" }).end(body);
}

export const replyText = (response: ServerResponse, status: number, text: string): void =>
  reply(response, status, "text/plain; charset=utf-8", `${text}\n`);

const replyJson = (response: ServerResponse, status: number, value: unknown): void =>
  reply(response, status, "application/json", JSON.stringify(value));

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Every route only reads. */
export function createRoutes(fleet: Fleet, broadcast: Broadcast): Routes {
  const servePage = createPageHandler();

  function replyEvents(response: ServerResponse, loopId: string): void {
    const vm = fleet.vms.find(({ loops }) => loops.has(loopId));
    if (!vm) {
      replyJson(response, 404, { ok: false, error: "There is no such loop." });
      return;
    }
    const events = vm.ring.all().filter((event) => event.loopId === loopId);
    const head = Buffer.from(`{"loopId":${JSON.stringify(loopId)},"events":`);
    const parts = [head, ...eventListParts(events.slice(-SNAPSHOT_SIZE)), Buffer.from("}")];
    reply(response, 200, "application/json", Buffer.concat(parts));
  }

  return async (request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    const loopId = path.match(/^\/api\/loops\/(.+)\/events$/)?.[1];
    if (request.method !== "GET" && request.method !== "HEAD") {
      replyText(response.setHeader("Allow", "GET, HEAD"), 405, "The monitor is read-only.");
    } else if (path === "/api/status") {
      const now = Date.now();
      const vms = fleet.vms.map((vm) => vm.state);
      replyJson(response, 200, { ok: true, loops: fleet.loops(now), vms, totals: totalsOf(fleet.vms, now) });
    } else if (loopId) {
      replyEvents(response, decoded(loopId));
    } else if (path.startsWith("/api/")) {
      replyJson(response, 404, { ok: false, error: "There is no such route." });
    } else if (path === "/metrics") {
      const registry = (await import("./metrics.ts")).collectMetrics(fleet, broadcast);
      reply(response, 200, registry.contentType, await registry.metrics());
    } else if (servePage) {
      servePage(request, response);
    } else {
      replyText(response, 503, 'The page has not been built. Run "pnpm build", and start the monitor again.');
    }
  };
}
