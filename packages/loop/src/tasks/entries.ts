import { RalphError } from "@ralph/core/errors";
import type { Entry } from "@ralph/core/state/entries";
import { listSome } from "@ralph/core/system/text";

/** The task that the user named. */
export function requireEntry(entries: readonly Entry[], id: string): Entry {
  const entry =
    entries.find(({ task }) => task.id === id) ??
    entries.find(({ task }) => task.id.toLowerCase() === id.toLowerCase());
  if (entry) return entry;
  const ids = entries.map(({ task }) => task.id);
  throw new RalphError(`There is no task ${id}.`, { hint: `The ids are: ${listSome(ids, 20) || "none"}` });
}
