import { RalphError } from "@ralph/core/errors";
import { lockHolder, type Release, tryLock } from "@ralph/core/system/lock";
import { nameProcess } from "@ralph/core/system/process-identity";
import { type Emit, inform } from "../events.ts";
import { checkoutLock } from "../journal/locks.ts";
import type { RunRequest } from "./request.ts";

/** Null where another run has the checkout, and this one is to work in a worktree instead. */
export async function takeCheckout(request: RunRequest): Promise<Release | null> {
  const { workspace, config, control, exclusive, step } = request;
  const tell: Emit = (event) => request.listener(event, 0);
  const lock = checkoutLock(workspace);
  for (let told = false; ; told = true) {
    const release = await tryLock(lock);
    if (release) return release;
    const busy = `A loop is already running in ${workspace.root} (${nameProcess(lockHolder(lock))}).`;
    if (!exclusive) {
      if (step || !config.parallel.second_run)
        throw new RalphError(busy, {
          hint: "Wait for it with --exclusive, work beside it with --worktree, or end it with ralph loops stop.",
        });
      inform(tell, `${busy} This one gets a worktree.`);
      return null;
    }
    if (!told) inform(tell, `${busy} Waiting for it to end.`);
    await control.sleepUntil(Date.now() + 200);
    if (control.stopReason)
      throw new RalphError("Stopped while waiting for the checkout.", { hint: "Nothing was changed." });
    if (Date.now() >= (request.untilMs ?? Infinity))
      throw new RalphError(`${busy} It had not ended by the time given with --until.`, {
        hint: "Nothing was changed.",
      });
  }
}
