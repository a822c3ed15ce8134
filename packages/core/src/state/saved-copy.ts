import { basename } from "node:path";
import { writeAtomic } from "../system/atomic-write.ts";
import { formatStamp } from "../system/format.ts";
import { insideRoot } from "../system/paths.ts";
import type { Workspace } from "../workspace.ts";
import { storePath } from "./store.ts";

let copiesKept = 0;

/** In the store, where neither an agent's tidying nor `ralph clean` reaches it. Gives a path to show. */
export function keepCopy(workspace: Workspace, file: string, text: string | Buffer): string {
  const name = `${formatStamp(Date.now())}-${process.pid}-${++copiesKept}-${basename(file)}`;
  const path = storePath(workspace, "undone", name);
  writeAtomic(path, text, { durable: false });
  return insideRoot(workspace.root, path) ?? path;
}
