import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import type { AddressInfo } from "node:net";

export interface RelayedCall {
  method: string;
  /** With its query. */
  path: string;
  headers: NodeJS.Dict<string | string[]>;
  body: string;
}

/** `lose_call` cuts the line before the server has the call, `lose_reply` after it has acted. */
export type Fault = "lose_call" | "lose_reply" | { status: number; headers?: Record<string, string>; body?: unknown };

export interface Relay {
  url: string;
  calls: RelayedCall[];
  /** Asked about each call. */
  interfere(call: RelayedCall): Fault | undefined | Promise<Fault | undefined>;
  close(): Promise<void>;
}

/** Stands on loopback between Ralph and a forge, records the calls, and spoils those that a test picks. */
export async function startRelay(upstream: string): Promise<Relay> {
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray().catch(() => []));
    const { method = "", url: path = "", headers } = request;
    const call = { method, path, headers, body: body.toString() };
    if (!request.complete) return void response.destroy();
    relay.calls.push(call);
    const fault = await relay.interfere(call);
    if (fault === "lose_call") return void response.destroy();
    if (typeof fault === "object") {
      const text = typeof fault.body === "string" ? fault.body : JSON.stringify(fault.body ?? {});
      return void response.writeHead(fault.status, { "content-type": "application/json", ...fault.headers }).end(text);
    }
    forward(`${upstream}${path}`, { method, headers, agent: false }, (reply) => {
      if (fault) reply.resume().on("end", () => response.destroy());
      else reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
    })
      .on("error", () => response.destroy())
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const relay: Relay = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls: [],
    interfere: () => undefined,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
  return relay;
}

/** A loopback port that was free a moment ago. */
export async function freePort(): Promise<number> {
  const relay = await startRelay("");
  await relay.close();
  return Number(new URL(relay.url).port);
}
