import type { Duplex } from "node:stream";
import type { WebSocket } from "ws";
import type { ServerMessage } from "../../lib/protocol.ts";
import type { StoredEvent } from "../feed/ring.ts";
import type { Audience } from "../feed/vm-feed.ts";
import { frameEach, frameParts } from "./frames.ts";

/** A browser with this much unsent is dropped. It comes back with its cursor. */
const DROP_AT_BYTES = 8 * 1024 * 1024;
/** While every browser has this much unsent, a burst waits in its file. */
const PACE_AT_BYTES = 512 * 1024;
/** A browser that takes nothing for this long no longer holds up a burst. */
const PATIENCE_MS = 2000;
const PING_EVERY_MS = 30_000;
const CLOSING = Buffer.from("}");

interface Browser {
  webSocket: WebSocket;
  socket: Duplex;
  /** Its snapshot does not count against it while that is being sent. */
  snapshotBytes: number;
  isStalled: boolean;
  hasAnswered: boolean;
}

/** Sends the fleet's messages to every browser, and keeps any one of them from costing memory or time. */
export class Broadcast implements Audience {
  /** Browsers that were dropped for falling behind. */
  dropped = 0;
  readonly #browsers = new Set<Browser>();
  readonly #pinger = setInterval(() => this.#ping(), PING_EVERY_MS).unref();
  #batch: Buffer[][] = [];
  /** What comes before an event, for the loop that last had one. */
  #opening = { loopId: "", bytes: Buffer.alloc(0) };
  #wait: { over: Promise<void>; end(): void } | undefined;

  get size(): number {
    return this.#browsers.size;
  }

  /** `snapshot` covers all that has happened so far, and the browser gets all that happens from now on. */
  add(webSocket: WebSocket, socket: Duplex, snapshot: readonly Buffer[]): void {
    this.#flush();
    const browser: Browser = { webSocket, socket, snapshotBytes: 0, isStalled: false, hasAnswered: true };
    this.#browsers.add(browser);
    webSocket.on("error", () => webSocket.terminate()).on("close", () => this.#forget(browser));
    webSocket.on("pong", () => {
      browser.hasAnswered = true;
    });
    socket.on("drain", () => {
      browser.isStalled = false;
      this.#wait?.end();
    });
    socket.cork();
    for (const part of frameParts(snapshot)) socket.write(part);
    browser.snapshotBytes = socket.writableLength;
    socket.write("", () => {
      browser.snapshotBytes = 0;
    });
    socket.uncork();
  }

  event(event: StoredEvent): void {
    if (this.size === 0) return;
    const { loopId } = event;
    if (loopId !== this.#opening.loopId) {
      this.#opening = { loopId, bytes: Buffer.from(`{"type":"event","loopId":${JSON.stringify(loopId)},"event":`) };
    }
    this.#send([this.#opening.bytes, event.json(), CLOSING]);
  }

  message(message: ServerMessage): void {
    if (this.size > 0) this.#send([Buffer.from(JSON.stringify(message))]);
  }

  pace(): Promise<void> | undefined {
    this.#flush();
    const reading = [...this.#browsers].filter((browser) => !browser.isStalled);
    if (reading.length === 0 || reading.some(({ socket }) => socket.writableLength < PACE_AT_BYTES)) return undefined;
    if (!this.#wait) {
      let resolve: () => void;
      const timer = setTimeout(() => {
        for (const browser of reading) browser.isStalled = true;
        end();
      }, PATIENCE_MS);
      const end = (): void => {
        clearTimeout(timer);
        this.#wait = undefined;
        resolve();
      };
      const over = new Promise<void>((done) => {
        resolve = done;
      });
      this.#wait = { over, end };
    }
    return this.#wait.over;
  }

  close(): void {
    clearInterval(this.#pinger);
    for (const browser of this.#browsers) this.#forget(browser);
  }

  #send(parts: Buffer[]): void {
    if (this.#batch.push(parts) === 1) queueMicrotask(() => this.#flush());
  }

  #flush(): void {
    if (this.#batch.length === 0) return;
    const frames = frameEach(this.#batch);
    this.#batch = [];
    for (const browser of this.#browsers) {
      const { webSocket, socket, snapshotBytes } = browser;
      if (socket.writableLength > DROP_AT_BYTES + snapshotBytes) this.#drop(browser);
      else if (webSocket.readyState === webSocket.OPEN) socket.write(frames);
    }
  }

  /** Finds browsers that are gone or frozen while too little is sent to fill their buffers. */
  #ping(): void {
    for (const browser of this.#browsers) {
      if (!browser.hasAnswered) this.#drop(browser);
      else browser.webSocket.ping();
      browser.hasAnswered = false;
    }
  }

  #drop(browser: Browser): void {
    this.dropped++;
    this.#forget(browser);
  }

  #forget(browser: Browser): void {
    this.#browsers.delete(browser);
    browser.webSocket.terminate();
    this.#wait?.end();
  }
}
