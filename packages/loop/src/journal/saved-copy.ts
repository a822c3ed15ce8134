import { basename } from "node:path";
import type { Ledger } from "@ralph/core/state/ledger";
import { storePath } from "@ralph/core/state/store";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { formatStamp } from "@ralph/core/system/format";
import { insideRoot } from "../git/own-files.ts";

let copiesKept = 0;

/** In the store, where neither an agent's tidying nor `ralph clean` reaches it. Gives a path to show. */
export function keepCopy({ workspace }: Ledger, file: string, text: string | Buffer): string {
  const path = storePath(
    workspace,
    "undone",
    `${formatStamp(Date.now())}-${process.pid}-${++copiesKept}-${basename(file)}`,
  );
  writeAtomic(path, text, { durable: false });
  return insideRoot(workspace.root, path) ?? path;
}
