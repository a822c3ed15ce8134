import { RalphError } from "@ralph/core/errors";
import { acceptSettings, heldEdits } from "@ralph/core/state/held-settings";
import { nameProcess } from "@ralph/core/system/process-identity";
import type { Workspace } from "@ralph/core/workspace";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { withNotesLock } from "../journal/locks.ts";
import { busyProcess } from "./idle-checkout.ts";

export interface HeldEdit {
  file: string;
  /** From what runs read to what the file holds now. */
  diff: string;
}

export function listHeldEdits(workspace: Workspace): HeldEdit[] {
  return heldEdits(workspace).map(({ file, trusted, now }) => ({
    file,
    diff: createTwoFilesPatch(file, file, trusted ?? "", now ?? "", "in force", "held", {
      headerOptions: FILE_HEADERS_ONLY,
    }),
  }));
}

/** Only while no loop runs, and so no agent either, whatever it has done to its environment. */
export function acceptHeldEdits(workspace: Workspace): Promise<HeldEdit[]> {
  return withNotesLock(workspace, () => {
    const running = busyProcess(workspace);
    if (running) {
      throw new RalphError(`Settings cannot be accepted while a loop is running here (${nameProcess(running)}).`, {
        hint: "Let it end, or run: ralph loops stop",
      });
    }
    const edits = listHeldEdits(workspace);
    acceptSettings(workspace);
    return edits;
  });
}
