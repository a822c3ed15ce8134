// The one place that knows which workplace goes with which delivery.

import { join } from "node:path";
import { sourceKey } from "@ralph/core/state/lane";
import { Ledger } from "@ralph/core/state/ledger";
import { type Delivery, directDelivery } from "../delivery/delivery.ts";
import { queuedDelivery } from "../delivery/queued-delivery.ts";
import type { Emit } from "../events.ts";
import { Checkout } from "../git/checkout.ts";
import { ownFilesOf } from "../git/own-files.ts";
import { commonDirOf } from "../git/repair.ts";
import { recoverIteration } from "../iteration/recover.ts";
import { Lane } from "../journal/lane.ts";
import type { WorktreeLane } from "../journal/worktree-lane.ts";
import { inPlace } from "../workplace/in-place.ts";
import { noFilesOutsideGit } from "../workplace/users-files.ts";
import type { Launcher, OpenLane, Workplace } from "../workplace/workplace.ts";
import { inWorktree, type Worktree } from "../workplace/worktree.ts";
import type { AnnouncedLoop } from "./listeners/announce.ts";
import type { Run } from "./run.ts";

/** A lane that is ready for iterations. */
export interface ActiveLane<Place extends Workplace = Workplace> {
  place: Place;
  delivery: Delivery;
  /** What it is listed as: the run's own loop, or one for a single task. */
  loop: AnnouncedLoop;
}

export function openInPlace(
  run: Run,
  { lane = Lane.inPlace(run.workspace, run.source), emit = run.loop.emit, usersFiles = noFilesOutsideGit() } = {},
): ActiveLane {
  const place = inPlace(openLane(run, lane, emit), run.guards, launcherOf(run, run.loop), usersFiles);
  return { place, delivery: directDelivery(place, run.gates), loop: run.loop };
}

export function openWorktree(run: Run, lane: WorktreeLane, loop = run.loop, emit = loop.emit): ActiveLane<Worktree> {
  const place = inWorktree({ ...openLane(run, lane, emit), spares: run.spares }, run.guards, launcherOf(run, loop));
  return { place, delivery: queuedDelivery(place, run.queue, run.lifetime), loop };
}

function openLane<L extends Lane>(run: Run, lane: L, emit: Emit): OpenLane<L> {
  const { workspace, config } = run;
  const { source } = lane.record;
  const own = ownFilesOf(workspace.root, config, source, run.guards.backups.settings);
  const ledger = sourceKey(source) === sourceKey(run.source) ? run.ledger : new Ledger(workspace, source);
  return { workspace, config, lane, ledger, emit, checkout: new Checkout(lane.dir, own, run.copies) };
}

function launcherOf(run: Run, { id, presence: { eventsFile } }: AnnouncedLoop): Launcher {
  const { workspace, config, exec, lifetime, envForCopy, commitStyle } = run;
  const count = config.parallel.max_gates;
  const gateSlots = count > 0 ? { folder: join(commonDirOf(workspace.root), "ralph"), count } : undefined;
  return { exec, signal: lifetime.signal, loopId: id, eventsFile, envForCopy, commitStyle, gateSlots };
}

/** Closes what a crash left open in the lane. A task that this blocks counts as it would have then. */
export async function recoverLane(run: Pick<Run, "lifetime" | "limits">, lane: ActiveLane): Promise<void> {
  const verdict = await recoverIteration(lane.place, lane.delivery);
  if (verdict) run.lifetime.end(run.limits.noteTaskEnd(verdict));
}
