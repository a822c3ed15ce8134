import { RalphError } from "@ralph/core/errors";
import { orRalphError } from "@ralph/core/system/problems";
import { readListText } from "@ralph/core/task-list/folder-text";
import { parseTaskList } from "@ralph/core/task-list/parse";
import { needsNoWork } from "@ralph/core/task-list/select";
import { suggestFor } from "@ralph/core/task-list/suggest";
import type { TaskList } from "@ralph/core/task-list/task";
import { trackerLabelOf } from "@ralph/core/task-list/tracker-file";
import { mayTouchCheckout } from "../journal/locks.ts";
import { whatWaits } from "./ending.ts";
import type { ActiveLane } from "./open-lane.ts";
import type { Run } from "./run.ts";
import { hasWork } from "./take.ts";

const POLL_MS = 250;

/** Waits, with nothing running, until a task can be taken. False where the run is to end first. */
export async function awaitWork(run: Run, base: ActiveLane): Promise<boolean> {
  const { config, ledger, lifetime, loop, skipped } = run;
  const { place } = base;
  let told = "";
  await lifetime.whileWaiting(async () => {
    while (!lifetime.isEnding()) {
      await takeInPersonsEdits(run);
      if (await run.queue.process(loop.emit)) await place.prepare();
      skipped.forgetOld(Date.now());
      if (hasWork(run, { own: place.lane })) return;
      const isDone = ledger.read().entries.every(({ task }) => needsNoWork(task));
      const { message, hint } =
        skipped.ending("Ralph tries again in a few minutes.") ?? whatWaits(ledger, suggestFor(ledger, config));
      const add = trackerLabelOf(run.source) === null ? "Add one with: ralph task add" : "Label one in the tracker.";
      const detail = isDone ? `no task is open. ${add}` : `${message}. ${hint}`;
      if (detail !== told) loop.emit({ type: "waiting", cause: "idle", untilMs: null, detail });
      told = detail;
      await lifetime.control.sleepUntil(Date.now() + POLL_MS);
    }
  });
  if (lifetime.isEnding()) return false;
  if (told) loop.emit({ type: "resumed" });
  place.checkout.remember(null);
  return true;
}

/** No agent is at work in the checkout, so the list's file is the user's, ticks and all. One that is half typed waits. */
async function takeInPersonsEdits(run: Run): Promise<void> {
  const { ledger } = run;
  const { list } = ledger.read();
  if (!list || list.dialect === "tracker" || !mayTouchCheckout(run)) return;
  const read = (): string | null => readListText(ledger.listPath());
  const parse = (): TaskList | RalphError =>
    orRalphError(() => parseTaskList(list.file, read() ?? "", ledger.source.kind === "list" ? ledger.source : list));
  const isEdit = (found: TaskList | RalphError): found is TaskList =>
    !(found instanceof RalphError) && found.tasks.length > 0 && found.text !== ledger.read().list?.text;
  if (read() === list.text || !isEdit(parse())) return;
  await ledger.update((draft) => {
    const edited = parse();
    if (isEdit(edited)) draft.trustList(edited);
  });
}
