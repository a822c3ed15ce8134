import { storePath } from "@ralph/core/state/store";
import { lockHolder, withLock } from "@ralph/core/system/lock";
import type { Workspace } from "@ralph/core/workspace";

/** Whoever holds this lock has the checkout, and is the only one to move its branch. */
export const checkoutLock = (workspace: Workspace): string => storePath(workspace, "checkout");

/** The `primary` run holds the checkout and looks after it; where none does, any run may. */
export function mayTouchCheckout({ workspace, primary }: { workspace: Workspace; primary: boolean }): boolean {
  return primary || lockHolder(checkoutLock(workspace)) === null;
}

/** For changes to a dead run's note, which its watchdog and the next run may want to make at once. */
export const withNotesLock = <T>(workspace: Workspace, action: () => T): Promise<T> =>
  withLock(storePath(workspace, "runs"), action);
