import type { Dispatcher } from "@ralph/fleet";
import type { Briefs } from "./briefs.ts";
import type { Outbox } from "./outbox.ts";
import type { Job } from "./protocol.ts";
import type { Roster } from "./roster.ts";

/** A run's ties to its fleet. */
export interface Link {
  dispatcher: Dispatcher;
  outbox: Outbox;
  roster: Roster;
  briefs: Briefs;
  job: Omit<Job, "refs">;
}
