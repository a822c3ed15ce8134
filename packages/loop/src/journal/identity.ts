import { randomBytes } from "node:crypto";
import { storePath } from "@ralph/core/state/store";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { readTextIfPresent } from "@ralph/core/system/files";
import { withLock } from "@ralph/core/system/lock";
import type { Workspace } from "@ralph/core/workspace";

/** By this the checkout knows its own claims and refs, in later runs too. */
export function identityOf(workspace: Workspace): Promise<string> {
  const path = storePath(workspace, "identity");
  return withLock(path, () => {
    if (!readTextIfPresent(path)) writeAtomic(path, randomBytes(16).toString("hex"));
    return readTextIfPresent(path) ?? "";
  });
}
