import type { IncomingMessage, ServerResponse } from "node:http";
import { type Fleet, totalsOf } from "../feed/fleet.ts";
import type { Broadcast } from "./broadcast.ts";
import { readEventsQuery } from "./events-query.ts";
import { replyEvents } from "./events-route.ts";
import { createPageHandler } from "./page.ts";
import { reply, replyError, replyJson, replyText } from "./reply.ts";

export type Routes = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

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

  async function replyAbout(
    request: IncomingMessage,
    response: ServerResponse,
    owner: string,
    name: string,
    part: string,
  ): Promise<void> {
    const vm = fleet.vms.find(({ loops, state }) => (owner === "vms" ? state.name === name : loops.has(name)));
    const loop = (owner === "loops" && vm?.loops.get(name)) || null;
    if (!vm || (part === "story" && !loop))
      return replyError(response, 404, `There is no such ${vm || owner === "loops" ? "loop" : "VM"}.`);
    if (part === "story") return replyJson(response, 200, loop?.story());
    const query = readEventsQuery(new URLSearchParams(request.url?.replace(/^[^?]*/, "")));
    if (typeof query === "string") return replyError(response, 400, query);
    await replyEvents(request, response, { vm, loop, seq: fleet.seq }, query);
  }

  return async (request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    const [, owner, name = "", part = ""] = path.match(/^\/api\/(loops|vms)\/(.+)\/(events|story)$/) ?? [];
    if (request.method !== "GET" && request.method !== "HEAD") {
      replyText(response.setHeader("Allow", "GET, HEAD"), 405, "The monitor is read-only.");
    } else if (path === "/api/status") {
      const now = Date.now();
      const vms = fleet.vms.map((vm) => vm.state);
      const alerts = fleet.vms.flatMap((vm) => vm.alerts);
      replyJson(response, 200, { ok: true, loops: fleet.loops(now), vms, alerts, totals: totalsOf(fleet.vms, now) });
    } else if (owner) {
      await replyAbout(request, response, owner, decoded(name), part);
    } else if (path.startsWith("/api/")) {
      replyError(response, 404, "There is no such route.");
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
