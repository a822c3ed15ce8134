import type { IncomingHttpHeaders } from "node:http";
import { hostname, networkInterfaces } from "node:os";
import type { Settings } from "../config/settings.ts";

export const isLoopback = (host: string): boolean => /^(?:localhost|127(?:\.\d{1,3}){3}|\[?::1\]?)$/i.test(host);

export const inUrl = (host: string): string => (host.includes(":") && !host.startsWith("[") ? `[${host}]` : host);

const parse = (url: string): URL | null => (URL.canParse(url) ? new URL(url) : null);

/**
 * Why a request is refused, or null. With no accounts, these two headers are what keeps another site's
 * script out: `Host` against DNS rebinding, and `Origin` because WebSockets ignore the same-origin rule.
 */
export function refusalOf(
  headers: IncomingHttpHeaders,
  settings: Pick<Settings, "host" | "allowedHosts" | "frontendPort">,
): string | null {
  // ws also takes version 8 of the protocol, where the header has another name.
  const { host = "", origin = headers["sec-websocket-origin"]?.toString() } = headers;
  const allowed = settings.allowedHosts.map((name) => parse(`http://${name}`)?.hostname ?? inUrl(name));
  // Any port will do, since an SSH tunnel changes it.
  const asked = /^[\w.:[\]-]+$/.test(host) ? parse(`http://${host}`) : null;
  const name = asked?.hostname ?? "";
  if (!isLoopback(name) && !allowed.includes(name) && !ownNames(settings.host).includes(name)) {
    return 'The monitor does not answer to this host name. If it is yours, add it to "server.allowedHosts".';
  }
  if (origin === undefined) return null;
  const from = parse(origin);
  const isDevelopment = from && isLoopback(from.hostname) && from.port === String(settings.frontendPort);
  if (from && (from.host === asked?.host || allowed.includes(from.hostname) || isDevelopment)) return null;
  return "The monitor answers only its own page.";
}

function ownNames(listeningOn: string): string[] {
  if (isLoopback(listeningOn)) return [];
  const addresses = Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address));
  return [listeningOn, hostname(), `${hostname()}.local`, ...addresses].map((name) => inUrl(name).toLowerCase());
}
