import { vaultPath } from "@ralph/core/state/vault";
import { lockHolder } from "@ralph/core/system/lock";
import type { Workspace } from "@ralph/core/workspace";
import type { Run } from "./run.ts";

/** Whoever holds this lock has the checkout, and is the only one to move its branch. */
export const checkoutLock = (workspace: Workspace): string => vaultPath(workspace, "checkout");

/** A run that holds the checkout looks after it; where none does, any run may. */
export function mayTouchHome({ workspace, primary }: Pick<Run, "workspace" | "primary">): boolean {
  return primary || lockHolder(checkoutLock(workspace)) === null;
}
