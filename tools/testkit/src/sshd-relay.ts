import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { Transform } from "node:stream";

/** A TCP relay on loopback that misbehaves as a network does. */
export interface Relay {
  port: number;
  /** Connections accepted so far. */
  connections(): number;
  /** Drops every connection. New ones pass. */
  cut(): void;
  /** Drops every connection, and new ones too until `restore`. */
  block(): void;
  /** Keeps connections open and passes nothing on, until `restore`. */
  stall(): void;
  restore(): void;
  /** Passes no more than this in each direction, on connections that are made from now on. */
  throttle(bytesPerSecond: number): void;
  /** Holds back everything for this long in each direction, on connections that are made from now on. */
  delay(ms: number): void;
  /** Passed on so far, in both directions. */
  bytes(): number;
  close(): Promise<void>;
}

export async function startRelay(targetPort: () => number): Promise<Relay> {
  const sockets = new Set<Socket>();
  let mode: "pass" | "block" | "stall" = "pass";
  let connections = 0;
  let rate = Infinity;
  let delayMs = 0;
  let bytes = 0;

  function forward(from: Socket, to: Socket): void {
    sockets.add(from);
    const source = rate === Infinity ? from : from.pipe(slowedTo(rate));
    const lateMs = delayMs;
    source.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (lateMs > 0) setTimeout(() => to.write(chunk), lateMs);
      else to.write(chunk);
    });
    from.on("error", () => {});
    from.on("close", () => {
      sockets.delete(from);
      to.destroySoon();
    });
    if (mode === "stall") from.pause();
  }

  function cut(): void {
    for (const socket of sockets) socket.destroy();
  }

  const server = createServer({ noDelay: true }, (client) => {
    connections++;
    if (mode === "block") return void client.destroy();
    const upstream = connect({ host: "127.0.0.1", port: targetPort(), noDelay: true });
    forward(client, upstream);
    forward(upstream, client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    port: (server.address() as AddressInfo).port,
    connections: () => connections,
    cut,
    block() {
      mode = "block";
      cut();
    },
    stall() {
      mode = "stall";
      for (const socket of sockets) socket.pause();
    },
    restore() {
      mode = "pass";
      for (const socket of sockets) socket.resume();
    },
    throttle(bytesPerSecond) {
      rate = bytesPerSecond;
    },
    delay(ms) {
      delayMs = ms;
    },
    bytes: () => bytes,
    async close() {
      cut();
      await once(server.close(), "close");
    },
  };
}

function slowedTo(bytesPerSecond: number): Transform {
  return new Transform({
    transform: (chunk: Buffer, _encoding, done) =>
      void setTimeout(done, (1000 * chunk.length) / bytesPerSecond, null, chunk),
  });
}

/** A loopback port that was free a moment ago. */
export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
