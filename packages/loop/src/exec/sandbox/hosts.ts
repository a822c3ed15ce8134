export const LOOPBACK = /^(?:localhost|127\.0\.0\.1|\[?::1\]?)$/i;

const plain = (name: string): string =>
  LOOPBACK.test(name) ? "localhost" : name.toLowerCase().replace(/^\[|[\].]$/g, "");

/** An entry is a name, which may start with `*.` and end in a port. */
export function isListed(hosts: readonly string[], hostname: string, port?: number): boolean {
  const name = plain(hostname);
  return hosts.some((entry) => {
    const [, pattern = "", onlyPort] = /^(.*?)(?::(\d+))?$/.exec(entry) ?? [];
    const isNamed = pattern.startsWith("*.") ? name.endsWith(plain(pattern).slice(1)) : name === plain(pattern);
    return isNamed && (onlyPort === undefined || Number(onlyPort) === port);
  });
}
