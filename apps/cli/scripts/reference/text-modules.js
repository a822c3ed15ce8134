// A hook for Node's loader. The commands import these files as text, which otherwise only the build can do.
import { readFileSync } from "node:fs";

export function load(url, context, nextLoad) {
  if (!/\.(?:md|bash|zsh|fish)$/.test(url)) return nextLoad(url, context);
  const text = readFileSync(new URL(url), "utf8");
  return { format: "module", source: `export default ${JSON.stringify(text)};`, shortCircuit: true };
}
