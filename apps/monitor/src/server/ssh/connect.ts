import { connect } from "node:net";
import type { Duplex } from "node:stream";
import { RalphError } from "@ralph/core/errors";
import ssh2, { type Client, type SFTPWrapper } from "ssh2";
import type { VmSettings } from "../config/settings.ts";
import type { Link, LinkOptions } from "../follow/link.ts";
import { gatherCredentials } from "./credentials.ts";
import { explainConnection, explainSftp } from "./explain.ts";
import { hostKeyAlgorithms, verifyHostKey } from "./known-hosts.ts";
import { askClockOffset } from "./remote-clock.ts";
import { type Hop, planRoute } from "./route.ts";
import { sftpFiles } from "./sftp-files.ts";
import { tailBell } from "./tail-bell.ts";

const ANSWER_TIMEOUT_MS = 15_000;
const KEEPALIVE_MS = 5000;
/** A link that is silent for so many keepalive intervals is dead. */
const SILENT_INTERVALS = 3;

/** Connects to a VM through its jump hosts and starts SFTP. Every failure is a `RalphError` with a remedy. */
export async function openSshLink(vm: VmSettings, options: LinkOptions): Promise<Link> {
  const route = await planRoute(vm, options);
  const { keepaliveMs = KEEPALIVE_MS } = options;
  const clients: Client[] = [];
  // Ours, because ssh2's destroy() does nothing after its end(), and a dead peer never closes its half.
  let socket: Duplex | undefined;
  const ending = new AbortController();
  const ended = ending.signal;
  const close = (): void => ending.abort(new RalphError("The connection was closed.", { hint: "" }));
  options.signal.addEventListener("abort", close, { signal: ended });
  ended.addEventListener("abort", () => {
    for (const client of clients.toReversed()) client.end();
    socket?.destroy();
  });
  if (options.signal.aborted) close();

  /** One step of setting up. It fails as soon as any hop does, because ssh2 would never call back. */
  function step<T>(hop: Hop, start: (done: (error: Error | undefined, value: T) => void) => void): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      ended.throwIfAborted();
      const timer = setTimeout(() => ending.abort(explainConnection(new Error("Timed out"), hop)), ANSWER_TIMEOUT_MS);
      const settle = (error: unknown, value?: T): void => {
        clearTimeout(timer);
        ended.removeEventListener("abort", onEnd);
        if (error) reject(error);
        else resolve(value as T);
      };
      const onEnd = (): void => settle(ended.reason);
      ended.addEventListener("abort", onEnd);
      start(settle);
    });
  }

  /** ssh2 counts only the answers to its keepalives, and on a slow link those wait behind a long log. */
  function watchForSilence(stream: Duplex, hop: Hop): void {
    const onSilence = (): void => ending.abort(explainConnection(new Error("Keepalive timeout"), hop));
    const timer = setTimeout(onSilence, SILENT_INTERVALS * keepaliveMs);
    stream.on("data", () => timer.refresh());
    ended.addEventListener("abort", () => clearTimeout(timer));
  }

  async function logIn(hop: Hop, via: Client | undefined): Promise<Client> {
    const credentials = gatherCredentials(hop);
    const tunnel = via && (await step<Duplex>(hop, (done) => via.forwardOut("127.0.0.1", 0, hop.host, hop.port, done)));
    const client = new ssh2.Client();
    clients.push(client);
    let agentFault: string | undefined;
    client.on("error", (error) => {
      // ssh2 goes on to the next method after a fault of the agent.
      if (error.level === "agent") agentFault = error.message;
      else if (error.level === "client-authentication" || /authentication failures/.test(error.message)) {
        ending.abort(credentials.refusal(agentFault));
      } else ending.abort(explainConnection(error, hop));
    });
    const onClosed = (): void => ending.abort(explainConnection(new Error("closed by the other side"), hop));
    client.on("end", onClosed).on("close", onClosed);
    return step<Client>(hop, (done) => {
      const serverHostKey = hostKeyAlgorithms(hop);
      socket ??= connect({ host: hop.host, port: hop.port, noDelay: true });
      const sock = tunnel ?? socket;
      client.once("ready", () => {
        if (!ended.aborted) watchForSilence(sock, hop);
        done(undefined, client);
      });
      client.connect({
        sock,
        username: hop.user,
        authHandler: credentials.nextMethod,
        readyTimeout: 0,
        keepaliveInterval: keepaliveMs,
        keepaliveCountMax: Infinity,
        algorithms: { serverHostKey },
        // Never async: ssh2 would take the promise for a yes.
        hostVerifier(key: Buffer): boolean {
          try {
            const news = verifyHostKey(hop, key);
            if (news) options.onNews(news);
            return true;
          } catch (error) {
            ending.abort(error);
            return false;
          }
        },
      });
    });
  }

  try {
    for (const hop of route) {
      await logIn(hop, clients.at(-1)).catch((error) => Promise.reject(explainConnection(error, hop)));
    }
    const [client, hop] = [clients.at(-1), route.at(-1)] as [Client, Hop];
    const starting = step<SFTPWrapper>(hop, (done) => client.sftp(done)).catch((error) =>
      Promise.reject(ended.reason ?? explainSftp(error, hop)),
    );
    // Second, since a server may allow one session only.
    const asking = askClockOffset(client).catch(() => 0);
    const sftp = await starting;
    sftp.on("error", (error: Error) => ending.abort(explainSftp(error, hop)));
    for (const event of ["end", "close"]) {
      sftp.on(event, () => ending.abort(explainConnection(new Error("SFTP ended"), hop)));
    }
    const clockOffsetMs = await asking;
    const files = sftpFiles(sftp, ended, clockOffsetMs);
    return { files, bell: tailBell(client, ended), ended, close, address: hop, clockOffsetMs };
  } catch (error) {
    ending.abort(error);
    throw error;
  }
}
