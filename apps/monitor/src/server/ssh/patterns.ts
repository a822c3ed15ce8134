/**
 * OpenSSH's pattern lists: `*` is any text, `?` is one character, and a pattern that starts with `!` rules a name out.
 * Glob libraries give a meaning to `[`, which known_hosts puts around every host that has a port.
 */
export function matchesPatterns(patterns: readonly string[], name: string): boolean {
  const matching = patterns.filter((pattern) => {
    const literal = pattern.replace(/^!/, "").replace(/[\\^$.+|()[\]{}]/g, "\\$&");
    return new RegExp(`^${literal.replaceAll("?", ".").replace(/\*+/g, ".*")}$`).test(name);
  });
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith("!"));
}

/** For a list with commas, in which letter case does not count. */
export function matchesHostList(list: string, host: string): boolean {
  return matchesPatterns(list.toLowerCase().split(","), host.toLowerCase());
}
