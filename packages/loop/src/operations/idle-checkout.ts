import { RalphError } from "@ralph/core/errors";
import { refuseBesideForeignLoop } from "@ralph/core/loops/registry";
import { runNotes } from "@ralph/core/state/journal";
import { lockHolder, tryLock } from "@ralph/core/system/lock";
import { isAlive, nameProcess, type ProcessIdentity } from "@ralph/core/system/process-identity";
import type { Workspace } from "@ralph/core/workspace";
import { requireGit } from "../git/preflight.ts";
import { checkoutLock } from "../journal/locks.ts";

/** A run that works in the checkout, or that will merge into it. */
export function busyProcess(workspace: Workspace): ProcessIdentity | null {
  const owners = runNotes.all(workspace).map((note) => note.owner);
  return owners.find(isAlive) ?? lockHolder(checkoutLock(workspace));
}

/** Runs `action` with the checkout to itself. `otherwise` is what the user can do at once instead of waiting. */
export async function withIdleCheckout<T>(workspace: Workspace, action: () => Promise<T>, otherwise = ""): Promise<T> {
  requireGit(workspace);
  refuseBesideForeignLoop(workspace.projectRoot);
  const busy = busyProcess(workspace);
  const release = busy ? null : await tryLock(checkoutLock(workspace));
  if (!release) {
    const holder = nameProcess(busy ?? busyProcess(workspace));
    throw new RalphError(`A loop is running in ${workspace.root} (${holder}), and this would change its files.`, {
      hint: `Wait for it, or end it with ralph loops stop. ${otherwise}`.trim(),
    });
  }
  try {
    return await action();
  } finally {
    await release();
  }
}
