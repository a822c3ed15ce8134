/**
 * Matches the host list of a known_hosts line: `*` is any text, `?` is one character, and `!` rules a name out.
 * Glob libraries give a meaning to `[`, which known_hosts puts around every host that has a port.
 */
export function matchesHostList(list: string, host: string): boolean {
  const matching = list.split(",").filter((pattern) => {
    const literal = pattern.replace(/^!/, "").replace(/[\\^$.+|()[\]{}]/g, "\\$&");
    return new RegExp(`^${literal.replaceAll("?", ".").replace(/\*+/g, ".*")}$`, "i").test(host);
  });
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith("!"));
}
