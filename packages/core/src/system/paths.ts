import { isAbsolute, relative, resolve } from "node:path";

/** `file` from `root`, or null where it lies outside. */
export function insideRoot(root: string, file: string): string | null {
  const path = relative(root, resolve(root, file));
  return path === ".." || path.startsWith("../") || isAbsolute(path) ? null : path;
}
