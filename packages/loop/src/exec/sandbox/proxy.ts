// With a list of hosts, a command has no network of its own. It reaches those hosts through a proxy out here.
import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { shellQuote } from "@ralph/core/system/text";
import { RequestError, Server } from "proxy-chain";
import { getProxyForUrl } from "proxy-from-env";
import { isListed, LOOPBACK } from "./hosts.ts";

/** Runs inside, where it joins each port to a socket. Once they all listen it closes its output, whose number no socket may then get. */
const RELAY = `const [fs, net] = [require("fs"), require("net")];
const listening = JSON.parse(process.argv[1]).map(([port, path]) => new Promise((done) =>
  net.createServer({ allowHalfOpen: true }, (near) => {
    const far = net.connect({ path, allowHalfOpen: true });
    near.on("error", () => far.destroy()).pipe(far).on("error", () => near.destroy()).pipe(near);
  }).on("error", done).listen(port, "127.0.0.1", done)));
process.on("SIGINT", () => {});
Promise.all(listening).then(() => { fs.closeSync(1); fs.openSync("/dev/null", "w"); });`;

export interface Gateway {
  env: NodeJS.ProcessEnv;
  /** The ports of this machine's loopback that the command needs. */
  ports: number[];
  /** Shell code to run inside first. */
  prelude: string;
  /** The hosts that were asked for and are not listed. */
  refused: Set<string>;
  close(): Promise<void>;
}

/** `socketFolder` is for a sandbox with a loopback of its own. */
export async function openGateway(hosts: readonly string[], socketFolder: string | null): Promise<Gateway> {
  const refused = new Set<string>();
  const proxy = new Server({
    host: "127.0.0.1",
    port: 0,
    prepareRequestFunction({ hostname, port, isHttp }) {
      const address = port === 80 || port === 443 ? hostname : `${hostname}:${port}`;
      if (isListed(hosts, hostname, port)) {
        const onward = LOOPBACK.test(hostname) ? "" : getProxyForUrl(`${isHttp ? "http" : "https"}://${address}`);
        return { upstreamProxyUrl: onward || null };
      }
      refused.add(address);
      throw new RequestError(`Ralph's sandbox does not let ${address} be reached.`, 403);
    },
  });
  const local = hosts.flatMap((host) => /^(?:localhost|127\.0\.0\.1):(\d+)$/i.exec(host)?.[1] ?? []).map(Number);
  await proxy.listen();
  const ports = [...new Set([proxy.port, ...local])];
  const sockets = new Set<Socket>();
  // A database's client knows nothing of proxies, so each of these ports is there inside, under its own number.
  const routes = socketFolder ? ports.map((port) => [port, join(socketFolder, String(port))] as const) : [];
  const forwards = routes.map(([port, path]) =>
    createServer({ allowHalfOpen: true }, (near) => {
      const far = connect({ port, host: port === proxy.port ? "127.0.0.1" : "localhost", allowHalfOpen: true });
      sockets.add(near).add(far);
      near.on("error", () => far.destroy()).pipe(far);
      far.on("error", () => near.destroy()).pipe(near);
      near.on("close", () => sockets.delete(near) && sockets.delete(far));
    }).listen(path),
  );
  await Promise.all(forwards.map((server) => once(server, "listening")));

  const relay = [process.execPath, "-e", RELAY, JSON.stringify(routes)].map(shellQuote).join(" ");
  const url = `http://127.0.0.1:${proxy.port}`;
  // Otherwise loopback is the sandbox's own, for the servers that tests start.
  const direct = hosts.some((host) => LOOPBACK.test(host)) ? "" : "localhost,127.0.0.1,::1";
  const variables = { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: direct };
  const lowerCase = Object.entries(variables).map(([name, value]) => [name.toLowerCase(), value]);
  return {
    env: { ...variables, ...Object.fromEntries(lowerCase), NODE_USE_ENV_PROXY: "1" },
    ports,
    prelude: socketFolder ? `: "$(NODE_OPTIONS= ${relay} </dev/null 2>/dev/null &)"; ` : "",
    refused,
    async close() {
      for (const server of forwards) server.close();
      for (const socket of sockets) socket.destroy();
      await proxy.close(true);
    },
  };
}
