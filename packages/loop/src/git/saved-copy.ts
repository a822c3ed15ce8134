import { basename } from "node:path";
import { storePath } from "@ralph/core/state/store";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { formatStamp } from "@ralph/core/system/format";
import { insideRoot } from "@ralph/core/system/paths";
import type { Workspace } from "@ralph/core/workspace";

let copiesKept = 0;

/** In the store, where neither an agent's tidying nor `ralph clean` reaches it. Gives a path to show. */
export function keepCopy(workspace: Workspace, file: string, text: string | Buffer): string {
  const name = `${formatStamp(Date.now())}-${process.pid}-${++copiesKept}-${basename(file)}`;
  const path = storePath(workspace, "undone", name);
  writeAtomic(path, text, { durable: false });
  return insideRoot(workspace.root, path) ?? path;
}
