import { HEARTBEAT_MS, type ServerMessage } from "../../lib/protocol.ts";

const RETRY_MS = 2000;
const MISSED_HEARTBEATS = 3;

interface LinkOptions {
  /** Asked anew for each attempt. */
  url(): string;
  onMessage(message: ServerMessage): void;
  onDown(): void;
}

/** Keeps a WebSocket to the monitor open until the returned function is called. */
export function keepLink({ url, onMessage, onDown }: LinkOptions): () => void {
  let socket: WebSocket | null = null;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let missed = 0;

  function connect(): void {
    missed = 0;
    socket = new WebSocket(url());
    socket.onclose = reconnect;
    socket.onmessage = ({ data }) => {
      missed = 0;
      onMessage(JSON.parse(data));
    };
  }

  function abandon(): void {
    if (!socket) return;
    socket.onclose = null;
    socket.onmessage = null;
    socket.close();
    socket = null;
  }

  function reconnect(): void {
    abandon();
    onDown();
    retry = setTimeout(connect, RETRY_MS);
  }

  // A link that dies in silence, as when a laptop sleeps, takes minutes to close by itself.
  const watchdog = setInterval(() => {
    if (socket && ++missed > MISSED_HEARTBEATS) reconnect();
  }, HEARTBEAT_MS);

  connect();
  return () => {
    clearInterval(watchdog);
    clearTimeout(retry);
    abandon();
  };
}
